//! A trained classifier: counts, the weights made from them, and everything one can ask of it.

mod calibration;
mod counts;
mod explain;
mod formula;
mod lanes;
mod leave_out;
mod matrix;
mod predict;
mod scores;
mod settings;
mod stored;
mod svm;
mod weights;
mod words;

use std::sync::Arc;

use crate::corpus::{FeatureSpace, Weigher};
use crate::text::Reducer;
use weights::Weights;
use words::WordLists;

pub(crate) use calibration::{Calibration, Trial};
pub(crate) use counts::Counts;
pub use explain::{Contrast, Evidence, Explanation, Fraction, Status, Step, Token};
pub(crate) use lanes::{Alphas, LANES};
pub(crate) use leave_out::{LeaveOut, Remainder};
pub(crate) use matrix::Sum;
pub use predict::{Prediction, Predictor, Verdict};
pub(crate) use scores::leader;
pub use settings::{Prior, Settings, Variant};
pub(crate) use stored::Stored;
pub(crate) use svm::Svm;
pub(crate) use weights::Linear;
pub use words::{ClassUse, Rank, WordDetail, WordScore};

/// The names that a model has from its data.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Names {
    pub label_column: String,
    pub columns: Vec<String>,
    pub classes: Vec<String>,
}

/// What training learned, short of smoothing. Models that differ only in alpha or prior share it.
#[derive(Debug)]
pub(crate) struct Learned {
    pub space: Arc<FeatureSpace>,
    pub weigher: Weigher,
    pub counts: Counts,
    word_lists: WordLists,
}

impl Learned {
    pub fn new(space: Arc<FeatureSpace>, weigher: Weigher, counts: Counts) -> Self {
        Self { space, weigher, counts, word_lists: WordLists::default() }
    }
}

/// A trained classifier. It never changes, and can be shared between threads.
pub struct Model {
    names: Arc<Names>,
    settings: Settings,
    learned: Arc<Learned>,
    weights: Weights,
    calibration: Option<Calibration>,
    priors: Vec<f64>,
    reducer: Reducer,
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Model").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Model {
    /// Weights come from the counts, unless an SVM has `fitted` them.
    pub(crate) fn new(
        names: Arc<Names>,
        settings: Settings,
        learned: Arc<Learned>,
        fitted: Option<Linear>,
    ) -> Self {
        let counts = &learned.counts;
        let weights = fitted.map_or_else(|| Weights::of_counts(counts, &settings), Weights::from);
        let priors = formula::priors(settings.prior, &counts.sizes.rows);
        let reducer = Reducer::new(&settings.words);
        Self { names, settings, learned, weights, calibration: None, priors, reducer }
    }

    pub(crate) fn calibrated(self, calibration: Option<Calibration>) -> Self {
        Self { calibration, ..self }
    }

    /// The class names. Everywhere else a class is its position in this list.
    pub fn classes(&self) -> &[String] {
        &self.names.classes
    }

    /// The number of training rows in each class.
    pub fn class_rows(&self) -> &[u32] {
        &self.learned.counts.sizes.rows
    }

    /// Each class's probability before any word is read.
    pub fn priors(&self) -> &[f64] {
        &self.priors
    }

    /// The settings that it was trained with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The names of the text columns that it was trained on.
    pub fn columns(&self) -> &[String] {
        &self.names.columns
    }

    /// The name of the column that held the classes.
    pub fn label_column(&self) -> &str {
        &self.names.label_column
    }

    /// The number of features that it knows: words, phrases and pieces.
    pub fn vocabulary(&self) -> usize {
        self.learned.space.len()
    }
}
