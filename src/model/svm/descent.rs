//! Dual coordinate descent on the squared hinge loss (Hsieh and others, 2008), for `N` classes side
//! by side, so that one read of a row serves them all.

use std::{array, slice};

use multiversion::multiversion;

use crate::corpus::{Entry, fetch};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// The price of a margin error, against small weights.
const COST: f32 = 0.4;
const SLACK: f32 = 0.5 / COST;
const MAX_PASSES: usize = 30;
/// A pass whose mean violation of the optimum is below this ends the search.
const TOLERANCE: f64 = 0.06;
/// A row this far outside the margin of every class is not visited again.
const SETTLED: f32 = 0.3;
/// A row is fetched this many rows before its turn.
const AHEAD: usize = 2;

/// A feature in each of `N` classes. The two are always read together, so they sit together.
pub struct Column<const N: usize, Alignment> {
    pub weights: [f32; N],
    pub squared_scales: [f32; N],
    pub _alignment: [Alignment; 0],
}

/// A row's state in each of `N` classes.
struct Dual<'a, const N: usize> {
    /// The lane of its own class, which may be none of them.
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

/// Fits the first `lanes` weights of each column to `(lane of its class, vector)` rows, and returns
/// the biases.
pub fn descend<'a, const N: usize, A>(
    rows: impl Iterator<Item = (u32, &'a [Entry])>,
    lanes: usize,
    columns: &mut [Column<N, A>],
    progress: &Progress,
) -> Result<Vec<f32>, Cancelled> {
    // A spare lane starts so far from its margin that no row ever moves it.
    let mut biases = array::from_fn(|lane| if lane < lanes { 0.0 } else { -2.0 });
    let dual = |(lane, vector)| Dual { lane, vector, multipliers: [0.0; N], steps: [0.0; N] };
    let mut duals: Vec<Dual<N>> = rows.map(dual).collect();
    let mut order: Vec<u32> = (0..duals.len() as u32).collect();
    let mut shuffler = Shuffler::new(0);
    for pass in 0..MAX_PASSES {
        shuffler.shuffle(&mut order);
        let (mut violations, mut unsettled) = (Violations::default(), Vec::new());
        for (turn, &row) in order.iter().enumerate() {
            progress.check()?;
            let ahead = |turns: usize| order.get(turn + turns).map(|&row| &duals[row as usize]);
            if let Some(dual) = ahead(2 * AHEAD) {
                fetch(slice::from_ref(&dual.vector));
                fetch(&dual.multipliers);
                fetch(&dual.steps);
            }
            ahead(AHEAD).inspect(|dual| fetch(dual.vector));
            let settled = visit(&mut duals[row as usize], columns, &mut biases, &mut violations);
            unsettled.extend((pass == 0 || !settled).then_some(row));
        }
        if violations.total <= TOLERANCE * violations.count {
            break;
        }
        order = unsettled;
    }
    Ok(biases[..lanes].to_vec())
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
    let (outputs, mut gradients) = (outputs(vector, columns), [0.0; N]);

    let (mut active, mut settled) = (0u32, true);
    for lane in 0..N {
        let gradient =
            sign(lane) * (outputs[lane] + biases[lane]) - 1.0 + SLACK * multipliers[lane];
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
        *steps = norms(vector, columns).map(|norm| (norm + 1.0 + SLACK).recip());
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

// These loops are kept apart from their caller, where they would not be vectorised.

#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn outputs<const N: usize, A>(vector: &[Entry], columns: &[Column<N, A>]) -> [f32; N] {
    sum_over(vector, columns, |value, column| (value, &column.weights))
}

#[multiversion(targets("x86_64+avx2"))]
#[inline(never)]
fn norms<const N: usize, A>(vector: &[Entry], columns: &[Column<N, A>]) -> [f32; N] {
    sum_over(vector, columns, |value, column| (value * value, &column.squared_scales))
}

/// The sum over a vector, in each lane, of the product that `factors` gives.
#[inline(always)]
fn sum_over<const N: usize, A>(
    vector: &[Entry],
    columns: &[Column<N, A>],
    factors: impl Fn(f32, &Column<N, A>) -> (f32, &[f32; N]),
) -> [f32; N] {
    let mut sums = [0.0; N];
    for entry in vector {
        let (factor, lanes) = factors(entry.value, &columns[entry.feature as usize]);
        for lane in 0..N {
            sums[lane] += factor * lanes[lane];
        }
    }
    sums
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
