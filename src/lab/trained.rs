//! One whole result of training: what a screen or a report shows.

use std::sync::Arc;

use super::{Answer, Evaluation, Options, Rows, Tuning};
use crate::corpus::Features;
use crate::model::Model;

/// A model with its scores. It never changes, and can be sent between threads.
#[derive(Clone)]
pub struct Trained {
    /// The model that was scored; with folds or leave-one-out, the same on all rows.
    pub model: Arc<Model>,
    /// How it did on held-out rows.
    pub evaluation: Evaluation,
    /// Its answer for each of them, in row order.
    pub answers: Vec<Answer>,
    /// The rows, with any corrections.
    pub rows: Arc<Rows>,
    /// What tuning gained, if there was any.
    pub tuning: Option<Tuning>,
    /// What it was asked for with.
    pub options: Options,
    /// Whether the data has too few distinct texts to tune on, and so is plain by default.
    pub tiny: bool,
    pub(super) features: Arc<Features>,
    pub(super) training_rows: Arc<[u32]>,
}

impl Trained {
    /// Whether settings that were not named have their textbook values.
    pub fn is_plain(&self) -> bool {
        self.options.plain || self.tiny
    }

    /// The value that any [`Setting`](crate::Setting) had.
    pub fn value(&self, name: &str) -> String {
        self.model.settings().value(name).unwrap_or_else(|| self.options.value(name))
    }

    /// Options that give this same model without tuning. Change one of them, and only it moves.
    pub fn pinned(&self) -> Options {
        match self.is_plain() {
            true => self.options.clone(),
            false => self.options.pinned_to(self.model.settings()),
        }
    }

    /// The first training rows that hold a feature.
    pub fn rows_with(&self, feature: u32, limit: usize) -> Vec<usize> {
        let holds = |&(position, _): &(usize, &u32)| {
            self.features.matrix.get(position).iter().any(|entry| entry.feature == feature)
        };
        let rows = self.training_rows.iter().enumerate().filter(holds);
        rows.map(|(_, &row)| row as usize).take(limit).collect()
    }
}
