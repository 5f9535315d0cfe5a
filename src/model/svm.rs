//! NBSVM, after Wang and Manning (2012): a linear SVM for each class against the rest, on
//! features scaled by their Naive Bayes log-count ratios. The scaling is folded into the weights.

use std::array;

use rayon::prelude::*;

use super::{Counts, Linear};
use crate::corpus::{Entry, Features, Jagged, Shards, Weigher};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// The price of a margin error, against small weights.
const COST: f32 = 0.5;
const MAX_PASSES: usize = 30;
/// A pass whose typical violation of the optimum is below this ends the search.
const TOLERANCE: f32 = 0.03;
/// Weights below this are dropped: most of them, and too small to change an answer.
const NEGLIGIBLE: f32 = 1e-3;
/// Classes are fitted this many at a time, so that one read of a row serves them all.
const BLOCK: usize = 8;

pub fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().map_or(default, |v| v.parse().unwrap())
}

/// The training rows, weighed once for any number of fits.
pub struct Svm<'a> {
    vectors: Shards<Entry>,
    alpha: f64,
    progress: &'a Progress,
}

impl<'a> Svm<'a> {
    pub fn new(features: &Features, weigher: &Weigher, alpha: f64, progress: &'a Progress) -> Self {
        Self {
            vectors: features.matrix.map(|vector| weigher.weigh(vector)),
            alpha: alpha.max(1e-10),
            progress,
        }
    }

    /// Fits the given `(class, row of the matrix)` pairs, of which `counts` are the counts.
    /// Advances the progress by one for each class.
    pub fn fit(&self, rows: &[(u32, u32)], counts: &Counts) -> Result<Linear, Cancelled> {
        let Self { ref vectors, alpha, progress } = *self;
        let problem = Problem { vectors, rows, counts, alpha, progress };
        let (classes, features) = (counts.sizes.rows.len(), counts.features.len());
        let blocks = if classes == 2 {
            // The second class's SVM is the first one's mirror image.
            vec![problem.solve::<1>(0)?.mirrored()]
        } else {
            let firsts = (0..classes).into_par_iter().step_by(BLOCK);
            firsts.map(|first| problem.solve::<BLOCK>(first)).collect::<Result<_, _>>()?
        };
        let biases = blocks.iter().flat_map(|block| &block.biases);
        let base =
            |(&bias, &rows): (&f32, &u32)| if rows > 0 { bias.into() } else { f64::NEG_INFINITY };
        let weights = blocks.iter().flat_map(|block| &block.weights);
        Ok(Linear {
            base: biases.zip(&counts.sizes.rows).map(base).collect(),
            class_parts: vec![0.0; classes],
            feature_parts: vec![0.0; features],
            corrections: Jagged::group(
                features,
                weights.map(|&(f, class, w)| (f, (class, w.into()))),
            ),
        })
    }
}

struct Problem<'a> {
    vectors: &'a Shards<Entry>,
    rows: &'a [(u32, u32)],
    counts: &'a Counts,
    alpha: f64,
    progress: &'a Progress,
}

/// The SVMs of consecutive classes.
struct Block {
    biases: Vec<f32>,
    /// `(feature, class, weight)`.
    weights: Vec<(u32, u32, f32)>,
}

impl Block {
    fn mirrored(self) -> Self {
        let both =
            |(feature, _, weight): (u32, u32, f32)| [(feature, 0, weight), (feature, 1, -weight)];
        let weights = self.weights.into_iter().flat_map(both).collect();
        Self { biases: vec![self.biases[0], -self.biases[0]], weights }
    }
}

/// A row's state in each of `N` classes.
struct Dual<const N: usize> {
    class: u32,
    row: u32,
    multipliers: [f32; N],
    /// One over the objective's curvature along each multiplier; zero until first needed.
    steps: [f32; N],
}

impl Problem<'_> {
    /// Each feature's squared scale, `1 + r²`, in the `N` classes from `first`.
    fn squared_scales<const N: usize>(&self, first: usize) -> Vec<[f32; N]> {
        let sizes = &self.counts.sizes;
        let (all, smoothing) =
            (sizes.mass.iter().sum::<f64>(), self.alpha * sizes.vocabulary as f64);
        let size_ratios: [f64; N] = array::from_fn(|lane| {
            let own = sizes.mass.get(first + lane).copied().unwrap_or(0.0);
            (all - own + smoothing) / (own + smoothing)
        });
        let (k0, k1, pw) = (knob("K0", 1.0), knob("K1", 1.0), knob("PW", 2.0));
        let scales = self.counts.features.iter().map(|counts| {
            let (mut own, mut total) = ([0.0; N], 0.0);
            for count in counts {
                total += count.mass;
                if let Some(own) = own.get_mut((count.class as usize).wrapping_sub(first)) {
                    *own = count.mass;
                }
            }
            array::from_fn(|lane| {
                let ratio = (own[lane] + self.alpha) / (total - own[lane] + self.alpha);
                k0 + k1 * ((ratio * size_ratios[lane]) as f32).ln().abs().powf(pw)
            })
        });
        scales.collect()
    }

    /// Dual coordinate descent on the squared hinge loss (Hsieh and others, 2008).
    fn solve<const N: usize>(&self, first: usize) -> Result<Block, Cancelled> {
        let lanes = N.min(self.counts.sizes.rows.len() - first);
        let scales = self.squared_scales::<N>(first);
        let mut weights = vec![[0.0f32; N]; scales.len()];
        let mut biases = [0.0f32; N];
        let dual = |&(class, row)| Dual { class, row, multipliers: [0.0; N], steps: [0.0; N] };
        let mut duals: Vec<Dual<N>> = self.rows.iter().map(dual).collect();
        let mut shuffler = Shuffler::new(0);
        let slack = 0.5 / knob("COST", COST);
        let (tol, shr) = (knob("TOL", TOLERANCE), knob("SHR", 0.3));
        for pass in 0..MAX_PASSES {
            shuffler.shuffle(&mut duals);
            let (mut violation, mut support) = (0.0, 0);
            self.progress.check()?;
            duals.retain_mut(|dual| {
                let vector = self.vectors.get(dual.row as usize);
                let outputs = sum_over(vector, &weights, |value| value);
                let mut changes = [0.0; N];
                let mut settled = pass > 0;
                for lane in 0..lanes {
                    let sign = if dual.class as usize == first + lane { 1.0 } else { -1.0 };
                    let multiplier = dual.multipliers[lane];
                    let gradient = sign * (outputs[lane] + biases[lane]) - 1.0 + slack * multiplier;
                    settled &= multiplier == 0.0 && gradient > shr;
                    if multiplier == 0.0 && gradient >= 0.0 {
                        continue;
                    }
                    if dual.steps[lane] == 0.0 {
                        let norms = sum_over(vector, &scales, |value| value * value);
                        dual.steps = norms.map(|norm| (norm + 1.0 + slack).recip());
                    }
                    dual.multipliers[lane] = (multiplier - gradient * dual.steps[lane]).max(0.0);
                    changes[lane] = sign * (dual.multipliers[lane] - multiplier);
                    violation += f64::from(gradient.abs());
                    support += 1;
                }
                if changes != [0.0; N] {
                    for entry in vector {
                        let (at, value) = (entry.feature as usize, entry.value);
                        let (old, scale) = (weights[at], scales[at]);
                        weights[at] = array::from_fn(|l| old[l] + changes[l] * value * scale[l]);
                    }
                    biases = array::from_fn(|lane| biases[lane] + changes[lane]);
                }
                !settled
            });
            if violation <= f64::from(tol) * f64::from(support) {
                if knob("V", 0.0) > 0.0 {
                    eprintln!("passes {} active {}", pass + 1, duals.len());
                }
                break;
            }
        }
        self.progress.advance(lanes)?;
        let mut block = Block { biases: biases[..lanes].to_vec(), weights: Vec::new() };
        let neg = knob("NEG", NEGLIGIBLE);
        for (feature, weights) in (0..).zip(&weights) {
            let kept = (first as u32..).zip(&weights[..lanes]).filter(|(_, w)| w.abs() > neg);
            block.weights.extend(kept.map(|(class, &weight)| (feature, class, weight)));
        }
        Ok(block)
    }
}

/// The sum of `factor(value) × table[feature]` over a vector, in each lane.
#[inline]
fn sum_over<const N: usize>(
    vector: &[Entry],
    table: &[[f32; N]],
    factor: impl Fn(f32) -> f32,
) -> [f32; N] {
    vector.iter().fold([0.0; N], |sums, entry| {
        let (row, factor) = (&table[entry.feature as usize], factor(entry.value));
        array::from_fn(|lane| sums[lane] + factor * row[lane])
    })
}
