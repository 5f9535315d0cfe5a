//! NBSVM, after Wang and Manning (2012): a linear SVM for each class against the rest, on
//! features scaled by their Naive Bayes log-count ratios. The scaling is folded into the weights.

mod descent;

use std::array;

use rayon::prelude::*;

use super::formula::MIN_ALPHA;
use super::{Counts, Linear};
use crate::corpus::{Entry, Features, Jagged, Shards, Weigher};
use crate::progress::{Cancelled, Progress};
use descent::{Column, descend};

/// Weights below this are dropped: most of them, and too small to change an answer.
const NEGLIGIBLE: f32 = 1e-3;
/// Classes are fitted this many at a time. More would save reads of the rows, but lose nearly as
/// much on weights that no longer stay in the cache.
const BLOCK: usize = 8;

/// The training rows, weighed once for any number of fits.
pub struct Svm<'a> {
    vectors: Shards<Entry>,
    alpha: f32,
    progress: &'a Progress,
}

/// Rows to fit, as `(class, row of the matrix)`, and the log-count ratios that they give. A ratio
/// compares a feature's share of the rows in a class with its share out of it.
struct Problem<'a> {
    rows: &'a [(u32, u32)],
    /// By class: the part of its ratios that comes from its size.
    size_ratios: Vec<f32>,
    /// By feature: the rest of its ratio in a class that lacks it.
    unseen: Vec<f32>,
    /// By block of classes: `(feature, class, rest of the ratio)` where the class has the feature.
    seen: Jagged<(u32, u32, f32)>,
}

/// The SVMs of consecutive classes.
struct Block {
    biases: Vec<f32>,
    /// `(feature, class, weight)`.
    weights: Vec<(u32, u32, f32)>,
}

/// Keeps a column of [`BLOCK`] classes from lying across two cache lines.
#[repr(align(64))]
struct CacheLine;

impl<'a> Svm<'a> {
    pub fn new(features: &Features, weigher: &Weigher, alpha: f64, progress: &'a Progress) -> Self {
        let vectors = features.matrix.map(|vector| weigher.weigh(vector));
        Self { vectors, alpha: alpha.max(MIN_ALPHA) as f32, progress }
    }

    /// Fits the given `(class, row of the matrix)` pairs, of which `counts` are the counts.
    /// Advances the progress by one for each class.
    pub fn fit(&self, rows: &[(u32, u32)], counts: &Counts) -> Result<Linear, Cancelled> {
        let (classes, features) = (counts.sizes.rows.len(), counts.features.len());
        let problem = self.problem(rows, counts);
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
        let weights = Jagged::group(features, weights);
        drop((problem, blocks));
        Ok(Linear::new(base, weights))
    }

    fn problem<'r>(&self, rows: &'r [(u32, u32)], counts: &Counts) -> Problem<'r> {
        let (alpha, features) = (self.alpha, &counts.features);
        // A class's size is the sum, over its rows, of the number of features in each.
        let mut sizes = vec![0.0; counts.sizes.rows.len()];
        for &(class, row) in rows {
            sizes[class as usize] += self.vectors.get(row as usize).len() as f64;
        }
        let (all, smoothing) =
            (sizes.iter().sum::<f64>(), f64::from(alpha) * features.len() as f64);
        let size_ratio = |own: &f64| ((all - own + smoothing) / (own + smoothing)).ln() as f32;
        let (ratios, unseen) = features.map(|counts, ratios| {
            let total = Counts::rows_in(counts) as f32;
            let ratio = |own: f32| ((own + alpha) / (total - own + alpha)).ln();
            for (count, place) in counts.iter().zip(ratios) {
                *place = (count.class, ratio(count.rows as f32));
            }
            ratio(0.0)
        });
        let seen = ratios.iter().zip(0..).flat_map(|(ratios, feature)| {
            ratios
                .iter()
                .map(move |&(class, ratio)| (class / BLOCK as u32, (feature, class, ratio)))
        });
        let seen = Jagged::group(sizes.len().div_ceil(BLOCK), seen);
        Problem { rows, size_ratios: sizes.iter().map(size_ratio).collect(), unseen, seen }
    }

    /// Fits the `N` classes from `first`.
    fn solve<const N: usize, A>(
        &self,
        problem: &Problem,
        first: usize,
    ) -> Result<Block, Cancelled> {
        let lanes = N.min(problem.size_ratios.len() - first);
        let mut columns = problem.columns::<N, A>(first);
        let row = |&(class, row): &(u32, u32)| {
            (class.wrapping_sub(first as u32), self.vectors.get(row as usize))
        };
        let biases = descend(problem.rows.iter().map(row), lanes, &mut columns, self.progress)?;
        self.progress.advance(lanes)?;
        Ok(Block::new(first as u32, biases, &columns))
    }
}

impl Problem<'_> {
    /// Zero weights, and the squared scales `1 + ratio²`, of the `N` classes from `first`.
    fn columns<const N: usize, A>(&self, first: usize) -> Vec<Column<N, A>> {
        let sizes: [f32; N] =
            array::from_fn(|lane| self.size_ratios.get(first + lane).copied().unwrap_or(0.0));
        let squared_scale = |rest: f32, size: f32| 1.0 + (rest + size).powi(2);
        let column = |&rest| {
            let squared_scales = array::from_fn(|lane| squared_scale(rest, sizes[lane]));
            Column { weights: [0.0; N], squared_scales, _alignment: [] }
        };
        let mut columns: Vec<_> = self.unseen.iter().map(column).collect();
        for &(feature, class, rest) in self.seen.get(first / BLOCK) {
            let lane = class as usize - first;
            if lane < N {
                columns[feature as usize].squared_scales[lane] = squared_scale(rest, sizes[lane]);
            }
        }
        columns
    }
}

impl Block {
    fn new<const N: usize, A>(first: u32, biases: Vec<f32>, columns: &[Column<N, A>]) -> Self {
        let (mut weights, mut kept) = (Vec::new(), 0);
        for (feature, column) in (0..).zip(columns) {
            if weights.len() < kept + N {
                weights.resize(kept + 512 * N, (0, 0, 0.0));
            }
            // Each is written and then kept or not, so that there is no branch. Spare lanes are zero.
            for (class, weight) in (first..).zip(column.weights) {
                weights[kept] = (feature, class, weight);
                kept += usize::from(weight.abs() > NEGLIGIBLE);
            }
        }
        weights.truncate(kept);
        weights.shrink_to_fit();
        Self { biases, weights }
    }

    /// Of two classes, the second's SVM is the first one's mirror image.
    fn mirrored(self) -> Self {
        let both =
            |(feature, _, weight): (u32, u32, f32)| [(feature, 0, weight), (feature, 1, -weight)];
        let weights = self.weights.into_iter().flat_map(both).collect();
        Self { biases: vec![self.biases[0], -self.biases[0]], weights }
    }
}
