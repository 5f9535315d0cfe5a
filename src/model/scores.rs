//! From a text's scores to its leader and its probabilities. With thousands of classes these
//! loops rival the scoring itself, so they are written for the compiler to vectorise.

use std::array;
use std::f64::consts::{LN_2, LOG2_E};

use multiversion::multiversion;

/// How many partial results a pass over the scores keeps side by side.
const WIDTH: usize = 8;

/// Combines values in an order that is the same on every processor.
#[inline(always)]
fn reduce<T>(
    items: &[T],
    value: impl Fn(&T) -> f64,
    neutral: f64,
    combine: impl Fn(f64, f64) -> f64,
) -> f64 {
    let (groups, rest) = items.as_chunks::<WIDTH>();
    let partial = groups.iter().fold([neutral; WIDTH], |partial, group| {
        array::from_fn(|lane| combine(partial[lane], value(&group[lane])))
    });
    let partial = if groups.is_empty() { &[][..] } else { &partial };
    partial.iter().copied().chain(rest.iter().map(value)).fold(neutral, combine)
}

#[inline(always)]
pub fn total<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    reduce(items, value, 0.0, |total, value| total + value)
}

#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    total(values, |&value| value)
}

/// Minus infinity if there is no score.
#[inline(always)]
pub fn highest(scores: &[f64]) -> f64 {
    reduce(
        scores,
        |&score| score,
        f64::NEG_INFINITY,
        |best, score| if score > best { score } else { best },
    )
}

/// The class with the highest score, the first of equals; none if all are ruled out.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn leader(scores: &[f64]) -> Option<usize> {
    let best = Some(highest(scores)).filter(|&best| best > f64::NEG_INFINITY)?;
    let lacks =
        |group: &&[f64; WIDTH]| group.iter().fold(true, |all, &score| all & (score != best));
    let skipped = WIDTH * scores.as_chunks().0.iter().take_while(lacks).count();
    (skipped..scores.len()).find(|&class| scores[class] == best)
}

/// Each `exp(scale · score)` as a share of their total; all zero if every class is ruled out.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn probabilities(scores: &[f64], scale: f64) -> Vec<f64> {
    let (best, mut shares) = (highest(scores), vec![0.0; scores.len()]);
    if best > f64::NEG_INFINITY {
        for (share, score) in shares.iter_mut().zip(scores) {
            *share = exp(scale * (score - best));
        }
        let total = sum(&shares);
        shares.iter_mut().for_each(|share| *share /= total);
    }
    shares
}

/// For classes that are `gaps` behind the leader, the nearest by `lead`: the sum of their shares,
/// and of their shares times their gaps. The runner-up's share is 1, so that neither can underflow.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn rivals(gaps: &[f32], lead: f64, scale: f64) -> (f64, f64) {
    const BATCH: usize = 64;
    let (mut total, mut weighted, mut shares) = (0.0, 0.0, [0.0; BATCH]);
    for gaps in gaps.chunks(BATCH) {
        let shares = &mut shares[..gaps.len()];
        for (share, &gap) in shares.iter_mut().zip(gaps) {
            *share = exp(scale * f64::from(lead as f32 - gap));
        }
        total += sum(shares);
        shares.iter_mut().zip(gaps).for_each(|(share, &gap)| *share *= f64::from(gap));
        weighted += sum(shares);
    }
    (total, weighted)
}

/// `f64::exp` of a number that is not above zero, with no call or branch; zero below 1e-299.
#[inline(always)]
fn exp(x: f64) -> f64 {
    /// Adding this rounds to a whole number, and leaves it in the low bits.
    const ROUND: f64 = (3u64 << 51) as f64;
    /// ln 2 in two parts, the first short enough to be multiplied exactly.
    const HIGH: f64 = f64::from_bits(LN_2.to_bits() >> 16 << 16);
    const LOW: f64 = (LN_2 - HIGH) + 2.319_046_813_846_3e-17;
    const SERIES: [f64; 13] = {
        let (mut terms, mut power) = ([1.0; 13], 1);
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    // e^x = 2^n · e^rest, where the rest is small enough for a short Taylor series.
    let rounded = x * LOG2_E + ROUND;
    let n = rounded - ROUND;
    let rest = x - n * HIGH - n * LOW;
    let (square, fourth) = (rest * rest, (rest * rest) * (rest * rest));
    // Four short chains of steps run side by side, where one long one would stall.
    let chain = |n: usize| SERIES[n] + fourth * (SERIES[n + 4] + fourth * SERIES[n + 8]);
    let [a, b, c, d] = [chain(1), chain(2), chain(3), chain(4)];
    let series = 1.0 + rest * ((a + rest * b) + square * (c + rest * d));
    let power = f64::from_bits((rounded.to_bits() << 52).wrapping_add(1f64.to_bits()));
    if x > -690.0 { series * power } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponential_is_the_standard_one_to_fifteen_digits() {
        for x in (0..689_000).map(|step| -f64::from(step) / 999.7) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-15, "exp({x}) is {}", exp(x));
        }
        assert_eq!([0.0, -691.0, -1e300, f64::NEG_INFINITY].map(exp), [1.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn rivals_that_halve_at_each_step_make_a_geometric_series() {
        let gaps: Vec<f32> = (1..200u8).rev().map(f32::from).collect();
        let (total, weighted) = rivals(&gaps, 1.0, LN_2);
        assert!((total - 2.0).abs() < 1e-12 && (weighted - 4.0).abs() < 1e-12);
    }

    #[test]
    fn the_first_of_equal_scores_leads_wherever_it_is() {
        for first in 0..30 {
            let scores: Vec<_> = (0..30).map(|class| f64::from(class.min(first))).collect();
            assert_eq!(leader(&scores), Some(first as usize));
        }
        assert_eq!(leader(&[f64::NEG_INFINITY; 9]), None);
    }
}
