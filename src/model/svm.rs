//! NBSVM, after Wang and Manning (2012): a linear SVM for each class against the rest, on
//! features scaled by their Naive Bayes log-count ratios. The scaling is folded into the weights.

use std::array;

use rayon::prelude::*;

use super::{Counts, Linear};
use crate::corpus::{Entry, Features, Jagged, Shards, Weigher};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// The price of a margin error, against small weights.
const COST: f32 = 0.4;
const MAX_PASSES: usize = 30;
/// A pass whose mean violation of the optimum is below this ends the search.
const TOLERANCE: f64 = 0.06;
/// A row this far outside the margin of every class is not visited again.
const SETTLED: f32 = 0.3;
/// Weights below this are dropped: most of them, and too small to change an answer.
const NEGLIGIBLE: f32 = 1e-3;
/// Classes are fitted this many at a time, so that one read of a row serves them all.
const BLOCK: usize = 8;

/// The training rows, weighed once for any number of fits.
pub struct Svm<'a> {
    vectors: Shards<Entry>,
    alpha: f32,
    progress: &'a Progress,
}

/// Rows to fit, as `(class, row of the matrix)`, and their counts.
struct Problem<'a> {
    rows: &'a [(u32, u32)],
    counts: &'a Counts,
    /// By class: the sum, over its rows, of the number of features in each.
    sizes: Vec<f64>,
}

/// The SVMs of consecutive classes.
struct Block {
    biases: Vec<f32>,
    /// `(feature, class, weight)`.
    weights: Vec<(u32, u32, f32)>,
}

/// A feature in each of `N` classes. The two are always read together, so they sit together.
struct Column<const N: usize, Alignment> {
    weights: [f32; N],
    /// `1 + r²`, where r is the log-count ratio.
    squared_scales: [f32; N],
    _alignment: [Alignment; 0],
}

/// Keeps a column of [`BLOCK`] classes from lying across two cache lines.
#[repr(align(64))]
struct CacheLine;

/// A row's state in each of `N` classes.
struct Dual<'a, const N: usize> {
    class: u32,
    vector: &'a [Entry],
    multipliers: [f32; N],
    /// One over the objective's curvature along each multiplier; zero until first needed.
    steps: [f32; N],
}

impl<'a> Svm<'a> {
    pub fn new(features: &Features, weigher: &Weigher, alpha: f64, progress: &'a Progress) -> Self {
        let vectors = features.matrix.map(|vector| weigher.weigh(vector));
        Self { vectors, alpha: alpha.max(1e-10) as f32, progress }
    }

    /// Fits the given `(class, row of the matrix)` pairs, of which `counts` are the counts.
    /// Advances the progress by one for each class.
    pub fn fit(&self, rows: &[(u32, u32)], counts: &Counts) -> Result<Linear, Cancelled> {
        let (classes, features) = (counts.sizes.rows.len(), counts.features.len());
        let mut problem = Problem { rows, counts, sizes: vec![0.0; classes] };
        for &(class, row) in rows {
            problem.sizes[class as usize] += self.vectors.get(row as usize).len() as f64;
        }
        let blocks = if classes == 2 {
            vec![self.solve::<1, ()>(&problem, 0)?.mirrored()]
        } else {
            let firsts = (0..classes).into_par_iter().step_by(BLOCK);
            firsts
                .map(|first| self.solve::<BLOCK, CacheLine>(&problem, first))
                .collect::<Result<_, _>>()?
        };
        let biases = blocks.iter().flat_map(|block| &block.biases);
        let base =
            |(&bias, &rows): (&f32, &u32)| if rows > 0 { bias.into() } else { f64::NEG_INFINITY };
        let weights = blocks.iter().flat_map(|block| &block.weights);
        let weights = weights.map(|&(feature, class, weight)| (feature, (class, weight.into())));
        let base = biases.zip(&counts.sizes.rows).map(base).collect();
        Ok(Linear::new(base, Jagged::group(features, weights)))
    }

    /// Zero weights, and scales from how many rows hold each feature in and out of each class.
    fn columns<const N: usize, A>(&self, problem: &Problem, first: usize) -> Vec<Column<N, A>> {
        let (alpha, features) = (self.alpha, &problem.counts.features);
        let all: f64 = problem.sizes.iter().sum();
        let smoothing = f64::from(alpha) * features.len() as f64;
        let size_ratios: [f32; N] = array::from_fn(|lane| {
            let own = problem.sizes.get(first + lane).copied().unwrap_or(0.0);
            ((all - own + smoothing) / (own + smoothing)).ln() as f32
        });
        let column = |counts| {
            let total = Counts::rows_in(counts) as f32;
            let ratio = |own: f32| ((own + alpha) / (total - own + alpha)).ln();
            let mut ratios = [ratio(0.0); N];
            for count in counts {
                if let Some(own) = ratios.get_mut((count.class as usize).wrapping_sub(first)) {
                    *own = ratio(count.rows as f32);
                }
            }
            let squared_scales = array::from_fn(|l| 1.0 + (ratios[l] + size_ratios[l]).powi(2));
            Column { weights: [0.0; N], squared_scales, _alignment: [] }
        };
        features.iter().map(column).collect()
    }

    /// Dual coordinate descent on the squared hinge loss (Hsieh and others, 2008), for the `N`
    /// classes from `first`.
    fn solve<const N: usize, A>(
        &self,
        problem: &Problem,
        first: usize,
    ) -> Result<Block, Cancelled> {
        const SLACK: f32 = 0.5 / COST;
        let lanes = N.min(problem.sizes.len() - first);
        let mut columns = self.columns::<N, A>(problem, first);
        let mut biases = [0.0f32; N];
        let dual = |&(class, row): &(u32, u32)| {
            let vector = self.vectors.get(row as usize);
            Dual { class, vector, multipliers: [0.0; N], steps: [0.0; N] }
        };
        let mut duals: Vec<Dual<N>> = problem.rows.iter().map(dual).collect();
        let mut shuffler = Shuffler::new(0);
        for pass in 0..MAX_PASSES {
            shuffler.shuffle(&mut duals);
            let (mut violation, mut support) = (0.0, 0.0);
            duals.retain_mut(|dual| {
                if self.progress.is_cancelled() {
                    return false;
                }
                let outputs =
                    sum_over(dual.vector, &columns, |value, column| (value, &column.weights));
                let (mut changes, mut settled) = ([0.0; N], pass > 0);
                for lane in 0..lanes {
                    let sign = if dual.class as usize == first + lane { 1.0 } else { -1.0 };
                    let multiplier = dual.multipliers[lane];
                    let gradient = sign * (outputs[lane] + biases[lane]) - 1.0 + SLACK * multiplier;
                    settled &= multiplier == 0.0 && gradient > SETTLED;
                    if multiplier == 0.0 && gradient >= 0.0 {
                        continue;
                    }
                    if dual.steps[lane] == 0.0 {
                        let norms =
                            sum_over(dual.vector, &columns, |v, c| (v * v, &c.squared_scales));
                        dual.steps = norms.map(|norm| (norm + 1.0 + SLACK).recip());
                    }
                    dual.multipliers[lane] = (multiplier - gradient * dual.steps[lane]).max(0.0);
                    changes[lane] = sign * (dual.multipliers[lane] - multiplier);
                    violation += f64::from(gradient.abs());
                    support += 1.0;
                }
                if changes != [0.0; N] {
                    step(dual.vector, changes, &mut columns);
                    biases = array::from_fn(|lane| biases[lane] + changes[lane]);
                }
                !settled
            });
            if violation <= TOLERANCE * support {
                break;
            }
        }
        self.progress.advance(lanes)?;
        Ok(Block::new(first as u32, &biases[..lanes], &columns))
    }
}

impl Block {
    fn new<const N: usize, A>(first: u32, biases: &[f32], columns: &[Column<N, A>]) -> Self {
        let mut weights = Vec::new();
        for (feature, column) in (0..).zip(columns) {
            let by_class = (first..).zip(column.weights).take(biases.len());
            let kept = by_class.filter(|(_, weight)| weight.abs() > NEGLIGIBLE);
            weights.extend(kept.map(|(class, weight)| (feature, class, weight)));
        }
        Self { biases: biases.to_vec(), weights }
    }

    /// Of two classes, the second's SVM is the first one's mirror image.
    fn mirrored(self) -> Self {
        let both =
            |(feature, _, weight): (u32, u32, f32)| [(feature, 0, weight), (feature, 1, -weight)];
        let weights = self.weights.into_iter().flat_map(both).collect();
        Self { biases: vec![self.biases[0], -self.biases[0]], weights }
    }
}

/// The sum over a vector, in each lane, of the product that `factors` gives.
#[inline(never)]
fn sum_over<const N: usize, A>(
    vector: &[Entry],
    columns: &[Column<N, A>],
    factors: impl Fn(f32, &Column<N, A>) -> (f32, &[f32; N]),
) -> [f32; N] {
    vector.iter().fold([0.0; N], |sums, entry| {
        let (factor, lanes) = factors(entry.value, &columns[entry.feature as usize]);
        array::from_fn(|lane| sums[lane] + factor * lanes[lane])
    })
}

/// Moves each lane's weights along a vector. Kept apart, like [`sum_over`], so that it vectorises.
#[inline(never)]
fn step<const N: usize, A>(vector: &[Entry], changes: [f32; N], columns: &mut [Column<N, A>]) {
    for &Entry { feature, value } in vector {
        let Column { weights, squared_scales, .. } = &mut columns[feature as usize];
        *weights = array::from_fn(|l| weights[l] + changes[l] * value * squared_scales[l]);
    }
}
