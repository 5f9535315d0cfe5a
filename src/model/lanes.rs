//! Several alphas side by side. These are plain arrays, and not a SIMD type, so that the compiler
//! can give each kind of processor the widest instructions that it has, with the same results.

use std::array;
use std::ops::{Add, Mul, Sub};

use super::formula::{MIN_ALPHA, Real, Smoothing};

/// How many alphas are scored side by side.
pub const LANES: usize = 8;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        Self(array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }
}

macro_rules! by_lane {
    ($($operation:ident::$method:ident),*) => {$(
        impl $operation for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f32::$method)
            }
        }
    )*};
}
by_lane!(Add::add, Sub::sub, Mul::mul);

impl Real for Lanes {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self([value as f32; LANES])
    }
}

/// Counts from `2^-24` to `2^40` are cut into sixteen spans for each doubling, so that a count's
/// leading bits name its span, and the rest say how far into the span it is.
const SPANS: usize = 64 * 16;
const SPAN_SHIFT: u32 = 48;
const PLACE_BITS: u32 = 24;
const SMALLEST: f64 = 1.0 / (1 << 24) as f64;

/// `ln(count + alpha)` at several alphas, to five decimals: tuning takes little else. It is looked
/// up, as a parabola through the ends and the middle of each span.
pub struct Alphas {
    pub values: [f64; LANES],
    parabolas: Box<[[Lanes; 3]; SPANS]>,
}

impl Alphas {
    pub fn new(alphas: [f64; LANES]) -> Self {
        let mut parabolas = Box::new([[Lanes::of(0.0); 3]; SPANS]);
        let width = f64::from(1 << PLACE_BITS);
        for (lane, alpha) in alphas.map(|alpha| alpha.max(MIN_ALPHA)).into_iter().enumerate() {
            let ln = |half: u64| {
                (f64::from_bits(SMALLEST.to_bits() + (half << (SPAN_SHIFT - 1))) + alpha).ln()
            };
            // The first span stands for zero too.
            let mut start = alpha.ln();
            for (span, [level, slope, bend]) in (0..).zip(parabolas.iter_mut()) {
                let (middle, end) = (ln(2 * span + 1), ln(2 * span + 2));
                level.0[lane] = start as f32;
                slope.0[lane] = ((4.0 * middle - 3.0 * start - end) / width) as f32;
                bend.0[lane] = (2.0 * (start - 2.0 * middle + end) / (width * width)) as f32;
                start = end;
            }
        }
        Self { values: alphas, parabolas }
    }
}

impl Smoothing for &Alphas {
    type Value = Lanes;

    #[inline(always)]
    fn ln(self, count: f64) -> Lanes {
        let bits =
            (count.to_bits() as i64).max(SMALLEST.to_bits() as i64) - SMALLEST.to_bits() as i64;
        let [level, slope, bend] = self.parabolas[(bits >> SPAN_SHIFT) as usize % SPANS];
        let place = (bits >> (SPAN_SHIFT - PLACE_BITS)) & ((1 << PLACE_BITS) - 1);
        let place = Lanes([place as f32; LANES]);
        level + place * (slope + place * bend)
    }

    /// Less `ln(outcomes)`, which all classes share.
    #[inline(always)]
    fn ln_total(self, size: f64, outcomes: f64) -> Lanes {
        self.ln(size / outcomes.max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_looked_up_log_is_close_to_the_true_one() {
        let alphas = [1.0, 0.3, 0.1, 0.03, 3.0, 0.01, 100.0, 1e-6];
        let table = Alphas::new(alphas);
        for count in (-1600..2700).map(|step| (f64::from(step) / 100.0).exp()).chain([0.0]) {
            for (alpha, found) in alphas.into_iter().zip(table.ln(count).0) {
                let error = f64::from(found) - (count + alpha).ln();
                assert!(error.abs() < 1e-5, "ln({count} + {alpha}) is off by {error}");
            }
        }
    }
}
