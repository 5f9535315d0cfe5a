//! From how often a feature occurs in a text to how much it counts.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Entry, FeatureSpace};

/// How much a feature that occurs several times in a text counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Weighting {
    /// Once for each occurrence.
    Counts,
    /// Once.
    Binary,
    /// `1 + ln(count)` times its rarity, with each text scaled to length 1.
    Tfidf,
}

/// A weighting, with what it learned from the training rows.
#[derive(Debug)]
pub struct Weigher {
    weighting: Weighting,
    /// Inverse document frequency by feature; empty unless tf-idf.
    idf: Vec<f32>,
    first_piece: u32,
}

impl Weigher {
    /// `rows_with` gives, for each feature, how many of the `rows` training rows hold it.
    pub fn new<I: Iterator<Item = u32>>(
        weighting: Weighting,
        space: &FeatureSpace,
        rows: usize,
        rows_with: impl FnOnce() -> I,
    ) -> Self {
        let idf = |with: u32| 1.0 + ((1.0 + rows as f32) / (1.0 + with as f32)).ln();
        let idf = match weighting {
            Weighting::Tfidf => rows_with().map(idf).collect(),
            Weighting::Counts | Weighting::Binary => Vec::new(),
        };
        Self { weighting, idf, first_piece: space.first_piece() }
    }

    /// Turns a text's counts into its feature values.
    pub fn weigh(&self, vector: &mut [Entry]) {
        match self.weighting {
            Weighting::Counts => {}
            Weighting::Binary => vector.iter_mut().for_each(|entry| entry.value = 1.0),
            Weighting::Tfidf => self.tfidf(vector),
        }
    }

    /// Replaces `vector` with the weighed form of `counts`.
    pub fn weigh_into(&self, counts: &[Entry], vector: &mut Vec<Entry>) {
        vector.clear();
        vector.extend_from_slice(counts);
        self.weigh(vector);
    }

    fn tfidf(&self, vector: &mut [Entry]) {
        let whole_counts = &*WHOLE_COUNTS;
        // Pieces are scaled apart, or their sheer number would drown the words.
        let is_piece = |entry: &Entry| entry.feature >= self.first_piece;
        let (mut words, mut pieces) = (0.0, 0.0);
        for entry in vector.iter_mut() {
            let whole = entry.value as u8;
            let is_whole = f32::from(whole) == entry.value;
            let damped =
                if is_whole { whole_counts[usize::from(whole)] } else { damp(entry.value) };
            entry.value = damped * self.idf[entry.feature as usize];
            let square = f64::from(entry.value).powi(2);
            if is_piece(entry) { pieces += square } else { words += square }
        }
        let scales = [words, pieces].map(|sum: f64| sum.sqrt().recip() as f32);
        vector.iter_mut().for_each(|entry| entry.value *= scales[usize::from(is_piece(entry))]);
    }
}

/// A count under 1 comes from a column that weighs less than 1.
fn damp(count: f32) -> f32 {
    if count <= 1.0 { count } else { 1.0 + count.ln() }
}

/// [`damp`] of nearly every count that occurs.
static WHOLE_COUNTS: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|count| damp(count as f32)));
