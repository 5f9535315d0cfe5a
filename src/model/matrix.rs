//! The inner loop of scoring: adding up the rows of a sparse matrix of weights.

use multiversion::multiversion;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::corpus::{Entry, Jagged, LINE, fetch};

/// A feature is common if it has a weight in one class in this many.
const COMMON_ONE_IN: usize = 4;
const RARE: u32 = u32::MAX;
/// Common features are added this many classes at a time: their scores fit in registers, and their
/// weights stay in the cache from one text to the next.
const TILE: usize = 32;
/// A long list is fetched this many lists before it is added.
const AHEAD: usize = 2;

/// A text's feature values, on their way to being its scores.
#[derive(Default)]
pub struct Sum {
    pub vector: Vec<Entry>,
    /// By class.
    pub scores: Vec<f64>,
    /// Each holds a row of the tiles in place of its feature.
    common: Vec<Entry>,
    rare: Vec<Entry>,
}

impl From<Vec<Entry>> for Sum {
    fn from(vector: Vec<Entry>) -> Self {
        Self { vector, ..Self::default() }
    }
}

/// Weights by feature and class, of which most are zero.
#[derive(Debug)]
pub struct Matrix {
    /// By feature: `(class, weight)`, in class order.
    pub lists: Jagged<(u32, f64)>,
    common: Common,
}

/// The common features again, as full rows, which add up several times as fast as lists do.
#[derive(Debug)]
struct Common {
    /// By feature: its row, or [`RARE`]. Empty if each has its own, which saves a look-up.
    rows: Vec<u32>,
    /// For each [`TILE`] of classes, their part of every row; from `start`, where a line begins.
    weights: Vec<f64>,
    start: usize,
    count: usize,
}

impl Common {
    fn new(lists: &Jagged<(u32, f64)>, classes: usize) -> Self {
        const WEIGHTS_PER_TASK: usize = 1 << 16;
        let (mut rows, mut features) = (vec![RARE; lists.len()], Vec::new());
        for (feature, list) in lists.iter().enumerate() {
            if list.len().max(1) * COMMON_ONE_IN >= classes {
                rows[feature] = features.len() as u32;
                features.push(feature as u32);
            }
        }
        let count = features.len();
        let mut weights = vec![0.0; count * classes + LINE];
        let start = weights.as_ptr().align_offset(LINE).min(LINE);
        // A task fills a few rows in every tile, so that it reads each list from end to end.
        let height = (WEIGHTS_PER_TASK / classes).max(1);
        let mut tasks: Vec<_> = features.chunks(height).map(|some| (some, Vec::new())).collect();
        for tile in weights[start..][..count * classes].chunks_mut(TILE * count.max(1)) {
            let width = tile.len() / count;
            for (part, (_, parts)) in tile.chunks_mut(height * width).zip(&mut tasks) {
                parts.push((part, width));
            }
        }
        tasks.into_par_iter().for_each(|(features, mut parts)| {
            for (row, &feature) in features.iter().enumerate() {
                for &(class, weight) in lists.get(feature as usize) {
                    let (part, width) = &mut parts[class as usize / TILE];
                    part[row * *width + class as usize % TILE] = weight;
                }
            }
        });
        Self { rows: if count == rows.len() { Vec::new() } else { rows }, weights, start, count }
    }

    fn split(&self, Sum { vector, common, rare, .. }: &mut Sum) {
        common.clone_from(vector);
        rare.clear();
        if self.rows.is_empty() {
            return;
        }
        // Each entry is written to both lists and kept in one, so that there is no branch.
        rare.extend_from_slice(vector);
        let mut commons = 0;
        for (at, &entry) in vector.iter().enumerate() {
            let row = self.rows[entry.feature as usize];
            common[commons] = Entry { feature: row, ..entry };
            rare[at - commons] = entry;
            commons += usize::from(row != RARE);
        }
        common.truncate(commons);
        rare.truncate(vector.len() - commons);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn add_tiles(table: &Common, base: &[f64], sums: &mut [Sum]) {
    // Texts that will use most of the next tile each fetch a share of it beforehand.
    let uses: usize = sums.iter().map(|sum| sum.common.len()).sum();
    let share = if uses > 4 * table.count { (TILE * table.count).div_ceil(sums.len()) } else { 0 };
    let mut rest = &table.weights[table.start..];
    for (base, first) in base.chunks(TILE).zip((0..).step_by(TILE)) {
        let tile = rest.split_off(..table.count * base.len()).expect("each tile is there");
        let texts = sums.iter_mut().enumerate().map(|(turn, Sum { common, scores, .. })| {
            fetch(rest.get(turn * share..(turn + 1) * share).unwrap_or_default());
            (&common[..], &mut scores[first..][..base.len()])
        });
        match base.len() {
            2 => {
                for (entries, scores) in texts {
                    add_in_registers::<2>(tile, entries, base, scores)
                }
            }
            TILE => {
                for (entries, scores) in texts {
                    add_in_registers::<TILE>(tile, entries, base, scores)
                }
            }
            _ => {
                for (entries, scores) in texts {
                    add_in_groups(tile, entries, base, scores)
                }
            }
        }
    }
}

#[inline(always)]
fn add_in_registers<const WIDTH: usize>(
    tile: &[f64],
    entries: &[Entry],
    base: &[f64],
    scores: &mut [f64],
) {
    let (rows, mut sums) = (tile.as_chunks::<WIDTH>().0, base.as_chunks::<WIDTH>().0[0]);
    if WIDTH < TILE {
        entries.iter().for_each(|entry| prefetch_index(rows, entry.feature as usize));
    }
    for entry in entries {
        let (row, value) = (&rows[entry.feature as usize], f64::from(entry.value));
        for class in 0..WIDTH {
            sums[class] += value * row[class];
        }
    }
    scores.copy_from_slice(&sums);
}

#[inline(always)]
fn add_in_groups(tile: &[f64], entries: &[Entry], base: &[f64], scores: &mut [f64]) {
    scores.copy_from_slice(base);
    for entry in entries {
        prefetch_index(tile, entry.feature as usize * scores.len());
    }
    let (groups, rest) = entries.as_chunks::<4>();
    for group in groups {
        add_rows(tile, group, scores);
    }
    for &entry in rest {
        add_rows(tile, &[entry], scores);
    }
}

/// Adds `N` rows in one pass over the scores.
#[inline(always)]
fn add_rows<const N: usize>(tile: &[f64], entries: &[Entry; N], scores: &mut [f64]) {
    let width = scores.len();
    let mut rows = [&tile[..0]; N];
    for (row, entry) in rows.iter_mut().zip(entries) {
        *row = &tile[entry.feature as usize * width..][..width];
    }
    for (class, score) in scores.iter_mut().enumerate() {
        // One by one, so that where a group starts cannot break an exact tie.
        for (row, entry) in rows.iter().zip(entries) {
            *score += f64::from(entry.value) * row[class];
        }
    }
}

impl Matrix {
    pub fn new(lists: Jagged<(u32, f64)>, classes: usize) -> Self {
        Self { common: Common::new(&lists, classes), lists }
    }

    /// Sets each text's scores to `base` plus its common features' weights, times their values.
    pub fn start(&self, base: &[f64], sums: &mut [Sum]) {
        for sum in sums.iter_mut() {
            self.common.split(sum);
            sum.scores.resize(base.len(), 0.0);
        }
        sums[0].rare.iter().for_each(|entry| self.lists.prefetch(entry.feature as usize));
        add_tiles(&self.common, base, sums);
    }

    /// Adds the rest of a text's features.
    pub fn finish(&self, Sum { rare, scores, .. }: &mut Sum) {
        let list = |entry: &Entry| self.lists.get(entry.feature as usize);
        let scores = &mut scores[..];
        let is_wide = scores.len() > 8 * TILE;
        if is_wide {
            fetch(scores);
            rare.iter().for_each(|entry| self.lists.prefetch(entry.feature as usize));
        }
        for (at, entry) in rare.iter().enumerate() {
            if let Some(later) = rare.get(at + AHEAD).filter(|_| is_wide).map(list) {
                fetch(later);
            }
            let value = f64::from(entry.value);
            for &(class, weight) in list(entry) {
                scores[class as usize] += value * weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_and_rare_features_add_up_over_any_number_of_tiles() {
        for classes in [2, 9, 32, 33, 70, 300] {
            let holds =
                |feature: u32, class: u32| (class + feature).is_multiple_of(1 + feature % 9);
            let weight = |f, class| if holds(f, class) { f64::from(f * 1000 + class) } else { 0.0 };
            let pairs = (0..99).flat_map(|feature| {
                let held = (0..classes).filter(move |&class| holds(feature, class));
                held.map(move |class| (feature, (class, weight(feature, class))))
            });
            let matrix = Matrix::new(Jagged::group(99, pairs), classes as usize);
            let text = |n: u32| (n..99).step_by(1 + n as usize % 3);
            let sum = |n| {
                Sum::from(text(n).map(|feature| Entry { feature, value: 2.0 }).collect::<Vec<_>>())
            };
            let mut sums: Vec<_> = (0..100).map(sum).collect();
            matrix.start(&(0..classes).map(f64::from).collect::<Vec<_>>(), &mut sums);
            for (n, sum) in (0..).zip(&mut sums) {
                matrix.finish(sum);
                let expected = |k| f64::from(k) + text(n).map(|f| 2.0 * weight(f, k)).sum::<f64>();
                assert_eq!(sum.scores, (0..classes).map(expected).collect::<Vec<_>>());
            }
        }
    }
}
