//! Several alphas side by side. These are plain arrays, and not a SIMD type, so that the compiler
//! can give each kind of processor the widest instructions that it has, with the same results.

use std::array;
use std::ops::{Add, Mul, Sub};

use super::formula::Real;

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

    #[inline(always)]
    pub fn ln(self) -> Self {
        Self(array::from_fn(|lane| quick_ln(self.0[lane])))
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

/// The natural log of a positive number, to about a millionth: tuning takes little else.
#[inline(always)]
fn quick_ln(x: f32) -> f32 {
    // x = m·2^e with m within a factor √2 of 1, and ln m = 2·atanh((m - 1) / (m + 1)).
    const HALF_ROOT_TWO: i32 = 0x3f35_04f3;
    let bits = x.to_bits() as i32 - HALF_ROOT_TWO;
    let (e, m) = ((bits >> 23) as f32, f32::from_bits(((bits & 0x7f_ffff) + HALF_ROOT_TWO) as u32));
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    e * std::f32::consts::LN_2 + s * (2.0 + square * (0.666_556 + square * 0.412_02))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_log_is_close_to_the_true_one() {
        for step in -2300..2300 {
            let x = (step as f32 / 100.0).exp();
            let error = f64::from(super::quick_ln(x)) - f64::from(x).ln();
            assert!(error.abs() < 3e-6, "ln({x}) is off by {error}");
        }
    }
}
