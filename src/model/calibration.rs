//! Makes percentages mean something. Naive Bayes counts related words as if they were separate
//! evidence, so its scores are too far apart; a fitted factor shrinks them, and keeps their order.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::scores::{highest, leader, rivals};

const TERMS: usize = 5;
const MAX_STEPS: usize = 25;
/// Pulls every coefficient towards its starting value as hard as about one row would.
const RIDGE: f64 = 1.0;
/// Above -1, a wider lead always gives a higher percentage.
const MIN_LEAD_POWER: f64 = -0.8;

/// The factor is `exp(a + b·L + c·L² + d·(1 - L)·M + e·L·M)`. L is the log of the number of features
/// in the text, scaled to run from 0 to 1, and M the log of the leader's margin over the runner-up.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    coefficients: [f64; TERMS],

    /// The curve is held level past the longest text that it was fitted on.
    longest: f64,
    typical_lead: f64,
}

/// The scores of a text that the model had not seen.
pub struct Trial {
    /// How far each other possible class is behind the leader.
    gaps: Vec<f32>,
    lead: f64,
    length: usize,
    right: bool,
    weight: f64,
}

impl Trial {
    /// None if fewer than two classes are possible, when no factor changes anything.
    pub fn new(scores: &[f64], length: usize, label: u32, weight: f64) -> Option<Self> {
        let (leader, lead) = lead(scores)?;
        let others =
            scores.iter().enumerate().filter(|&(class, s)| class != leader && s.is_finite());
        let gaps = others.map(|(_, score)| (scores[leader] - score) as f32).collect();
        (length > 0).then_some(Self { gaps, lead, length, right: leader == label as usize, weight })
    }
}

/// The leader, and its margin over the runner-up.
fn lead(scores: &[f64]) -> Option<(usize, f64)> {
    let leader = leader(scores)?;
    let second = highest(&scores[..leader]).max(highest(&scores[leader + 1..]));
    second.is_finite().then(|| (leader, scores[leader] - second))
}

/// The loss at some coefficients, with its gradient and expected curvature.
#[derive(Default)]
struct Slope {
    loss: f64,
    gradient: [f64; TERMS],
    curvature: [[f64; TERMS]; TERMS],
}

impl Calibration {
    /// Fits the leader's percentage to whether it was right, by Fisher scoring on the log loss.
    pub fn fit(trials: &[Trial]) -> Option<Self> {
        let median = |value: fn(&Trial) -> f64| {
            let mut values: Vec<f64> = trials.iter().map(value).filter(|&v| v > 0.0).collect();
            let middle = values.len().checked_sub(1)? / 2;
            Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
        };
        let typical_lead = median(|trial| trial.lead)?;
        let start = [(2.0 / typical_lead).ln(), 0.0, 0.0, 0.0, 0.0];
        let mut best = Self {
            coefficients: start,
            longest: trials.iter().map(|trial| trial.length).max()?.max(2) as f64,
            typical_lead,
        };
        let mut slope = best.slope(trials, start);
        let mut stride = 1.0;
        for _ in 0..MAX_STEPS {
            let step = solve(slope.curvature, slope.gradient);
            let promised: f64 = step.iter().zip(slope.gradient).map(|(s, g)| s * g).sum();
            // A fraction of one row's loss is far below the noise of the fit.
            if stride * promised < 0.2 {
                break;
            }
            let mut next = best.clone();
            next.coefficients.iter_mut().zip(step).for_each(|(c, step)| *c -= stride * step);
            next.coefficients[3..].iter_mut().for_each(|power| *power = power.max(MIN_LEAD_POWER));
            let next_slope = next.slope(trials, start);
            if next_slope.loss < slope.loss {
                (best, slope, stride) = (next, next_slope, 1.0);
            } else {
                stride /= 3.0;
            }
        }
        Some(best)
    }

    /// What the scores of a text with `length` features are multiplied by.
    pub fn scale(&self, scores: &[f64], length: usize) -> f64 {
        lead(scores).map_or(1.0, |(_, lead)| self.scale_at(self.terms(length, lead)))
    }

    fn terms(&self, length: usize, lead: f64) -> [f64; TERMS] {
        let length = (length as f64).clamp(1.0, self.longest).log(self.longest);
        let lead = (0.03 + lead / self.typical_lead).ln();
        // Centred and stretched, so that the ridge holds each term about as hard.
        let spread = 4.0 * length - 2.0;
        [1.0, spread, spread * spread, (1.0 - length) * lead, length * lead]
    }

    fn scale_at(&self, terms: [f64; TERMS]) -> f64 {
        terms.iter().zip(self.coefficients).map(|(term, c)| term * c).sum::<f64>().exp()
    }

    fn slope(&self, trials: &[Trial], start: [f64; TERMS]) -> Slope {
        // Even a faultless record leaves room for one mistake (Laplace's rule of succession).
        let doubt = 1.0 / (trials.len() + 2) as f64;
        let measure = |trial: &Trial| {
            let terms = self.terms(trial.length, trial.lead);
            let scale = self.scale_at(terms);
            let (others, gap) = rivals(&trial.gaps, trial.lead, scale);
            let odds = scale * trial.lead - others.ln();
            let odds_slope = scale * gap / others;
            let probability = 1.0 / (1.0 + (-odds).exp());
            let target = if trial.right { 1.0 - doubt } else { doubt };
            let loss = odds.max(0.0) + (-odds.abs()).exp().ln_1p() - target * odds;
            let gradient = (probability - target) * odds_slope;
            let curvature = probability * (1.0 - probability) * odds_slope * odds_slope;
            (terms, [loss, gradient, curvature].map(|value| value * trial.weight))
        };
        let measured: Vec<_> = trials.par_iter().with_min_len(256).map(measure).collect();
        let mut slope = Slope::default();
        for (terms, [loss, gradient, curvature]) in measured {
            slope.loss += loss;
            for (i, term) in terms.iter().enumerate() {
                slope.gradient[i] += gradient * term;
                for (sum, other) in slope.curvature[i].iter_mut().zip(terms) {
                    *sum += curvature * term * other;
                }
            }
        }
        for (i, (coefficient, start)) in self.coefficients.iter().zip(start).enumerate() {
            slope.loss += RIDGE * (coefficient - start).powi(2) / 2.0;
            slope.gradient[i] += RIDGE * (coefficient - start);
            slope.curvature[i][i] += RIDGE;
        }
        slope
    }
}

/// Gauss-Jordan elimination; the matrix is positive definite, so it needs no pivoting.
fn solve(mut matrix: [[f64; TERMS]; TERMS], mut values: [f64; TERMS]) -> [f64; TERMS] {
    for pivot in 0..TERMS {
        let (pivot_row, pivot_value) = (matrix[pivot], values[pivot]);
        for row in (0..TERMS).filter(|&row| row != pivot) {
            let factor = matrix[row][pivot] / pivot_row[pivot];
            matrix[row].iter_mut().zip(pivot_row).for_each(|(cell, p)| *cell -= factor * p);
            values[row] -= factor * pivot_value;
        }
    }
    std::array::from_fn(|row| values[row] / matrix[row][row])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_lead_that_is_right_four_times_in_five_becomes_eighty_percent() {
        let trial = |row: u32| Trial::new(&[0.0, -50.0], 10, u32::from(row.is_multiple_of(5)), 1.0);
        let trials: Vec<_> = (0..1000).filter_map(trial).collect();
        let scale = Calibration::fit(&trials).unwrap().scale(&[0.0, -50.0], 10);
        let probability = 1.0 / (1.0 + (-50.0 * scale).exp());
        assert!((probability - 0.8).abs() < 0.01, "{probability}");
    }
}
