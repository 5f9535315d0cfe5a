//! From how often a feature occurs in a text to how much it counts.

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
        // Pieces are scaled apart, or their sheer number would drown the words.
        let part = |entry: &Entry| usize::from(entry.feature >= self.first_piece);
        let mut squares = [0.0f64; 2];
        for entry in vector.iter_mut() {
            // A count under 1 comes from a column that weighs less than 1.
            let damped = if entry.value <= 1.0 { entry.value } else { 1.0 + entry.value.ln() };
            entry.value = damped * self.idf[entry.feature as usize];
            squares[part(entry)] += f64::from(entry.value).powi(2);
        }
        let scales = squares.map(|sum| sum.sqrt().recip() as f32);
        vector.iter_mut().for_each(|entry| entry.value *= scales[part(entry)]);
    }
}
