//! Everything that decides what a model learns from its training rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::corpus::{Recipe, Weighting};
use crate::text::WordRules;

/// The kind of model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variant {
    /// A text is a draw of words from its class.
    Multinomial,
    /// A text belongs to the class whose *other* classes explain it worst. It has no prior.
    Complement,
    /// Every word of the vocabulary is either in a text or not.
    Bernoulli,
    /// A linear SVM on features scaled by their Naive Bayes ratios.
    Nbsvm,
}

/// How likely each class is before any word is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prior {
    /// Its share of the training rows.
    Learned,
    /// The same for all.
    Uniform,
}

/// The settings of one model. The default is the textbook model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// Which words are dropped, and how the others are reduced.
    pub words: WordRules,
    /// How many times a text column counts, by its name; once if it is not here.
    pub weights: BTreeMap<String, f32>,
    /// The longest run of words that is a feature.
    pub ngrams: usize,
    /// Whether a text's first and last words are features of their own too.
    pub edges: bool,
    /// Whether runs of letters inside words are features too.
    pub pieces: bool,
    /// Features seen less often in the training rows are dropped.
    pub min_count: u32,
    /// The kind of model.
    pub variant: Variant,
    /// How repeated words count. Bernoulli only ever counts a word once.
    pub weighting: Weighting,
    /// Whether each class's counts are scaled to the same total before smoothing.
    pub balance: bool,
    /// The count added to every feature in every class.
    pub alpha: f64,
    /// How likely each class is before any word is read.
    pub prior: Prior,
    /// Whether probabilities are fitted to how often the model is right.
    pub calibrate: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            words: WordRules::default(),
            weights: BTreeMap::new(),
            ngrams: 1,
            edges: false,
            pieces: false,
            min_count: 1,
            variant: Variant::Multinomial,
            weighting: Weighting::Counts,
            balance: false,
            alpha: 1.0,
            prior: Prior::Learned,
            calibrate: false,
        }
    }
}

impl Settings {
    /// How many times a text column counts.
    pub fn weight(&self, column: &str) -> f32 {
        self.weights.get(column).copied().unwrap_or(1.0)
    }

    /// The weighting that the variant really uses.
    pub fn effective_weighting(&self) -> Weighting {
        if self.variant == Variant::Bernoulli { Weighting::Binary } else { self.weighting }
    }

    pub(crate) fn recipe(&self, columns: &[String]) -> Recipe {
        Recipe {
            words: self.words.clone(),
            weights: columns.iter().map(|column| self.weight(column)).collect(),
            ngrams: self.ngrams,
            edges: self.edges,
            pieces: self.pieces,
            min_count: self.min_count,
        }
    }
}
