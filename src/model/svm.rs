//! NBSVM, after Wang and Manning (2012): a linear SVM for each class against the rest, on
//! features scaled by their Naive Bayes log-count ratios. The scaling is folded into the weights.

use std::array;

use multiversion::multiversion;
use rayon::prelude::*;

use super::{Counts, Linear};
use crate::corpus::{Entry, Features, Jagged, Shards, Weigher, fetch};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// The price of a margin error, against small weights.
const COST: f32 = 0.4;
const MAX_PASSES: usize = 30;
const SLACK: f32 = 0.5 / COST;
/// A pass whose mean violation of the optimum is below this ends the search.
const TOLERANCE: f64 = 0.06;
/// A row this far outside the margin of every class is not visited again.
const SETTLED: f32 = 0.3;
/// Weights below this are dropped: most of them, and too small to change an answer.
const NEGLIGIBLE: f32 = 1e-3;
/// Classes are fitted this many at a time, so that one read of a row serves them all. More would
/// save reads, but lose as much on weights that no longer stay in the cache.
const BLOCK: usize = 8;
/// A row is fetched this many rows before its turn.
const AHEAD: usize = 2;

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
    /// Its own class, counted from the first.
    lane: u32,
    vector: &'a [Entry],
    multipliers: [f32; N],
    /// One over the objective's curvature along each multiplier; zero until first needed.
    steps: [f32; N],
}

/// How far the rows of a pass were from the optimum, in the classes where they were not at it.
#[derive(Default)]
struct Violations {
    total: f64,
    count: f64,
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
        Ok(Linear::new(base, Jagged::group(features, weights)))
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

    /// Dual coordinate descent on the squared hinge loss (Hsieh and others, 2008), for the `N`
    /// classes from `first`.
    fn solve<const N: usize, A>(
        &self,
        problem: &Problem,
        first: usize,
    ) -> Result<Block, Cancelled> {
        let lanes = N.min(problem.size_ratios.len() - first);
        let mut columns = problem.columns::<N, A>(first);
        // A spare lane starts so far from its margin that no row ever moves it.
        let mut biases = array::from_fn(|lane| if lane < lanes { 0.0 } else { -2.0 });
        let dual = |&(class, row): &(u32, u32)| {
            let vector = self.vectors.get(row as usize);
            let lane = class.wrapping_sub(first as u32);
            Dual { lane, vector, multipliers: [0.0; N], steps: [0.0; N] }
        };
        let mut duals: Vec<Dual<N>> = problem.rows.iter().map(dual).collect();
        let mut order: Vec<u32> = (0..duals.len() as u32).collect();
        let mut shuffler = Shuffler::new(0);
        for pass in 0..MAX_PASSES {
            shuffler.shuffle(&mut order);
            let (mut violations, mut unsettled) =
                (Violations::default(), Vec::with_capacity(order.len()));
            for (turn, &row) in order.iter().enumerate() {
                self.progress.check()?;
                order.get(turn + 2 * AHEAD).inspect(|&&row| {
                    let dual = &duals[row as usize];
                    fetch(&dual.multipliers);
                    fetch(&dual.steps);
                    fetch(std::slice::from_ref(&dual.vector))
                });
                order.get(turn + AHEAD).inspect(|&&row| fetch(duals[row as usize].vector));
                let settled =
                    visit(&mut duals[row as usize], &mut columns, &mut biases, &mut violations);
                unsettled.extend((pass == 0 || !settled).then_some(row));
            }
            if violations.total <= TOLERANCE * violations.count {
                break;
            }
            order = unsettled;
        }
        self.progress.advance(lanes)?;
        Ok(Block::new(first as u32, &biases[..lanes], &columns))
    }
}

impl Problem<'_> {
    /// Zero weights, and the scales of the `N` classes from `first`.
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
    fn new<const N: usize, A>(first: u32, biases: &[f32], columns: &[Column<N, A>]) -> Self {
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

/// Takes one row's step in every lane. Returns whether the row is settled.
#[multiversion(targets("x86_64+avx2"))]
fn visit<const N: usize, A>(
    dual: &mut Dual<N>,
    columns: &mut [Column<N, A>],
    biases: &mut [f32; N],
    violations: &mut Violations,
) -> bool {
    let Dual { lane: own, vector, multipliers, steps } = dual;
    let sign = |lane: usize| if lane as u32 == *own { 1.0 } else { -1.0 };
    let mut gradients = [0.0; N];
    add_outputs(vector, columns, &mut gradients);
    let (mut active, mut settled) = (0u32, true);
    for lane in 0..N {
        let gradient =
            sign(lane) * (gradients[lane] + biases[lane]) - 1.0 + SLACK * multipliers[lane];
        let is_active = (multipliers[lane] > 0.0) | (gradient < 0.0);
        gradients[lane] = if is_active { gradient } else { 0.0 };
        active += u32::from(is_active);
        settled &= !is_active & (gradient > SETTLED);
    }
    if active == 0 {
        return settled;
    }
    violations.total += f64::from(gradients.iter().map(|gradient| gradient.abs()).sum::<f32>());
    violations.count += f64::from(active);
    if steps[0] == 0.0 {
        add_norms(vector, columns, steps);
        steps.iter_mut().for_each(|step| *step = (*step + 1.0 + SLACK).recip());
    }
    let mut changes = [0.0; N];
    for lane in 0..N {
        let multiplier = (multipliers[lane] - gradients[lane] * steps[lane]).max(0.0);
        changes[lane] = sign(lane) * (multiplier - multipliers[lane]);
        multipliers[lane] = multiplier;
        biases[lane] += changes[lane];
    }
    step(vector, &changes, columns);
    false
}

// Each of these loops is a function of its own, or it would not be vectorised.

#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn add_outputs<const N: usize, A>(vector: &[Entry], columns: &[Column<N, A>], out: &mut [f32; N]) {
    let mut sums = [0.0; N];
    for &Entry { feature, value } in vector {
        let weights = &columns[feature as usize].weights;
        for lane in 0..N {
            sums[lane] += value * weights[lane];
        }
    }
    *out = sums;
}

#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn add_norms<const N: usize, A>(vector: &[Entry], columns: &[Column<N, A>], out: &mut [f32; N]) {
    let mut sums = [0.0; N];
    for &Entry { feature, value } in vector {
        let scales = &columns[feature as usize].squared_scales;
        for lane in 0..N {
            sums[lane] += value * value * scales[lane];
        }
    }
    *out = sums;
}

/// Moves each lane's weights along a vector.
#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn step<const N: usize, A>(vector: &[Entry], changes: &[f32; N], columns: &mut [Column<N, A>]) {
    for &Entry { feature, value } in vector {
        let Column { weights, squared_scales, .. } = &mut columns[feature as usize];
        for lane in 0..N {
            weights[lane] += changes[lane] * value * squared_scales[lane];
        }
    }
}
