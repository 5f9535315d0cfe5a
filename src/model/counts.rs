//! What training counted: the model, before any smoothing. Only non-zero counts are stored.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::corpus::{Features, Jagged, Weigher};
use crate::progress::{Cancelled, Progress};

/// A class's rows are scattered, so each is fetched this many rows before it is counted.
const AHEAD: usize = 4;

/// How much of one feature one class holds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Count {
    pub class: u32,
    /// The rows that hold the feature.
    pub rows: u32,
    /// The sum of its weighted values.
    pub mass: f64,
}

/// The sizes of the classes and of the vocabulary.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sizes {
    /// By class.
    pub rows: Vec<u32>,
    /// By class, over all features.
    pub mass: Vec<f64>,
    pub vocabulary: usize,
}

/// Counts by feature, each list in class order.
#[derive(Debug, Serialize, Deserialize)]
pub struct Counts {
    pub sizes: Sizes,
    pub features: Jagged<Count>,
}

impl Counts {
    /// Counts the given `(class, row of the matrix)` pairs. One thread sums each class in row
    /// order, so the result does not depend on the number of threads.
    pub fn new(
        features: &Features,
        weigher: &Weigher,
        classes: usize,
        rows: impl Iterator<Item = (u32, u32)> + Clone,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let vocabulary = features.space.len();
        let by_class = Jagged::group(classes, rows);
        let count_class = |sums: &mut Vec<(u32, f64)>, class: usize| {
            let (mut seen, mut found, mut vector) = (Vec::new(), 0, Vec::new());
            let rows = by_class.get(class);
            for (at, &row) in rows.iter().enumerate() {
                progress.check()?;
                rows.get(at + AHEAD).inspect(|&&row| features.matrix.prefetch(row as usize));
                weigher.weigh_into(features.matrix.get(row as usize), &mut vector);
                // Two loops, so that the first can wait for many sums at once.
                seen.resize(seen.len().max(found + vector.len()), 0);
                for entry in &vector {
                    let (rows, mass) = &mut sums[entry.feature as usize];
                    *rows += 1;
                    *mass += f64::from(entry.value);
                }
                for entry in &vector {
                    seen[found] = entry.feature;
                    found += usize::from(sums[entry.feature as usize].0 == 1);
                }
            }
            seen.truncate(found);
            let take = |feature: u32| {
                let (rows, mass) = std::mem::take(&mut sums[feature as usize]);
                (feature, rows, mass)
            };
            Ok(seen.into_iter().map(take).collect())
        };
        let lists: Vec<Vec<(u32, u32, f64)>> = (0..classes)
            .into_par_iter()
            .with_min_len(classes.div_ceil(2 * rayon::current_num_threads()))
            .map_init(|| vec![(0, 0.0); vocabulary], count_class)
            .collect::<Result<_, _>>()?;
        let sizes = Sizes {
            rows: by_class.iter().map(|rows| rows.len() as u32).collect(),
            mass: lists.iter().map(|list| list.iter().map(|&(_, _, mass)| mass).sum()).collect(),
            vocabulary,
        };
        let counts = lists.iter().zip(0..).flat_map(|(list, class)| {
            list.iter().map(move |&(feature, rows, mass)| (feature, Count { class, rows, mass }))
        });
        Ok(Self { sizes, features: Jagged::group(vocabulary, counts) })
    }

    /// The counts of the same rows with binary weighting.
    pub fn binary(&self) -> Self {
        let (features, _) = self.features.map(|counts, binary| {
            for (count, binary) in counts.iter().zip(binary) {
                *binary = Count { mass: count.rows.into(), ..*count };
            }
        });
        let mut mass = vec![0.0; self.sizes.mass.len()];
        features.items.iter().for_each(|count: &Count| mass[count.class as usize] += count.mass);
        Self { sizes: Sizes { mass, ..self.sizes.clone() }, features }
    }

    #[inline]
    pub fn of(&self, feature: u32) -> &[Count] {
        self.features.get(feature as usize)
    }

    /// A feature's count in one class, which may be zero.
    pub fn find(&self, feature: u32, class: usize) -> Count {
        let counts = self.of(feature);
        let found = counts.binary_search_by_key(&class, |count| count.class as usize);
        found.map_or(Count { class: class as u32, ..Count::default() }, |at| counts[at])
    }

    /// The training rows that hold a feature.
    pub fn rows_with(&self, feature: u32) -> u32 {
        Self::rows_in(self.of(feature))
    }

    pub fn rows_in(counts: &[Count]) -> u32 {
        counts.iter().fold(0, |rows, count| rows.saturating_add(count.rows))
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self, classes: usize, vocabulary: usize) -> bool {
        let sound = |count: &Count| (count.class as usize) < classes && count.mass.is_finite();
        self.features.is_sound()
            && (self.features.len(), self.sizes.vocabulary) == (vocabulary, vocabulary)
            && (self.sizes.rows.len(), self.sizes.mass.len()) == (classes, classes)
            && self.features.items.iter().all(sound)
    }
}
