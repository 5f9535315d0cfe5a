//! The inner loop of scoring: adding up the rows of a sparse matrix of weights.

use std::sync::OnceLock;

use prefetch_index::prefetch_index;

use crate::corpus::{Entry, Jagged};

/// A feature is common if it has a weight in one class in this many.
const COMMON_ONE_IN: usize = 4;
const RARE: u32 = u32::MAX;

/// Weights by feature and class, of which most are zero.
#[derive(Debug)]
pub struct Matrix {
    /// By feature: `(class, weight)`.
    pub lists: Jagged<(u32, f64)>,
    common: OnceLock<Common>,
}

/// The common features again, as full rows, which add up several times as fast as lists do.
#[derive(Debug)]
struct Common {
    /// By feature: its row, or [`RARE`]. Empty if each has its own, which saves a look-up.
    rows: Vec<u32>,
    weights: Vec<f64>,
}

impl Common {
    fn new(lists: &Jagged<(u32, f64)>, classes: usize) -> Self {
        let mut count = 0;
        let row = |list: &[_]| {
            let is_common = list.len().max(1) * COMMON_ONE_IN >= classes;
            count += u32::from(is_common);
            if is_common { count - 1 } else { RARE }
        };
        let rows: Vec<u32> = lists.iter().map(row).collect();
        let mut weights = vec![0.0; count as usize * classes];
        for (list, &row) in lists.iter().zip(&rows).filter(|&(_, &row)| row != RARE) {
            let row = &mut weights[row as usize * classes..];
            list.iter().for_each(|&(class, weight)| row[class as usize] = weight);
        }
        Self { rows: if count as usize == rows.len() { Vec::new() } else { rows }, weights }
    }

    /// Each entry holds a row in place of its feature.
    #[inline]
    fn add(&self, entries: &[Entry], scores: &mut [f64]) {
        match scores {
            // Where the compiler knows that there are two, it keeps them in a register.
            [first, second] => {
                let mut pair = [*first, *second];
                self.add_rows(entries, &mut pair);
                [*first, *second] = pair;
            }
            _ => self.add_rows(entries, scores),
        }
    }

    #[inline(always)]
    fn add_rows(&self, entries: &[Entry], scores: &mut [f64]) {
        for entry in entries {
            prefetch_index(&self.weights, entry.feature as usize * scores.len());
        }
        let (groups, rest) = entries.as_chunks::<4>();
        for group in groups {
            self.add_group(group, scores);
        }
        for &entry in rest {
            self.add_group(&[entry], scores);
        }
    }

    /// Adds `N` rows in one pass over the scores.
    #[inline(always)]
    fn add_group<const N: usize>(&self, entries: &[Entry; N], scores: &mut [f64]) {
        let classes = scores.len();
        let row = |entry: &Entry| &self.weights[entry.feature as usize * classes..][..classes];
        let rows: [_; N] = std::array::from_fn(|n| row(&entries[n]));
        for (class, score) in scores.iter_mut().enumerate() {
            let terms = (0..N).map(|n| f64::from(entries[n].value) * rows[n][class]);
            // One by one, so that where a group starts cannot break an exact tie.
            *score = terms.fold(*score, |score, term| score + term);
        }
    }
}

impl From<Jagged<(u32, f64)>> for Matrix {
    fn from(lists: Jagged<(u32, f64)>) -> Self {
        Self { lists, common: OnceLock::new() }
    }
}

impl Matrix {
    /// Adds each feature's weights, times its value, to `scores`.
    pub fn add(&self, vector: &[Entry], scores: &mut [f64]) {
        let table = self.common.get_or_init(|| Common::new(&self.lists, scores.len()));
        if table.rows.is_empty() {
            return table.add(vector, scores);
        }
        // Each entry is written to both lists and kept in one, so that there is no branch.
        let (mut common, mut rare, mut commons) = (vector.to_vec(), vector.to_vec(), 0);
        for (at, &entry) in vector.iter().enumerate() {
            let row = table.rows[entry.feature as usize];
            common[commons] = Entry { feature: row, ..entry };
            rare[at - commons] = entry;
            commons += usize::from(row != RARE);
        }
        let rare = &rare[..vector.len() - commons];
        rare.iter().for_each(|entry| self.lists.prefetch(entry.feature as usize));
        table.add(&common[..commons], scores);
        for entry in rare {
            for &(class, weight) in self.lists.get(entry.feature as usize) {
                scores[class as usize] += f64::from(entry.value) * weight;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_and_rare_features_add_up() {
        let (classes, features) = (9, 199);
        let weight = |feature: u32, class: u32| f64::from((class < feature % 10) as u32 * feature);
        let pairs = (0..features).flat_map(|feature| {
            (0..feature % 10).map(move |class| (feature, (class, weight(feature, class))))
        });
        let matrix = Matrix::from(Jagged::group(features as usize, pairs));
        let vector: Vec<_> = (0..features).map(|feature| Entry { feature, value: 2.0 }).collect();
        let mut scores = vec![1.0; classes as usize];
        matrix.add(&vector, &mut scores);
        let expected = |class| 1.0 + (0..features).map(|f| 2.0 * weight(f, class)).sum::<f64>();
        assert_eq!(scores, (0..classes).map(expected).collect::<Vec<_>>());
    }
}
