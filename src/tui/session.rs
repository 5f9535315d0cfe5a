//! What has been opened and what has been trained on it. Both are immutable once made, and are
//! shared between the screen and the jobs.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use bayeslens::data::{Columns, Dataset, Input, Source, Table};
use bayeslens::{
    Cell, Correction, Evaluation, Lab, Model, Options, Rank, Settings, Stage, Trained,
};

use super::classes::Classes;

/// How many of the worst confusions are kept for listing.
const WORST: usize = 60;

/// Files as they were read, kept so that other columns can be chosen without reading again.
pub struct Tables {
    pub source: Source,
    pub test_input: Option<Input>,
    pub table: Arc<Table>,
    pub test: Option<Arc<Table>>,
    pub reading_seconds: f64,
}

/// Labelled rows, and the engine's caches for them.
pub struct Data {
    pub tables: Arc<Tables>,
    pub columns: Columns,
    pub dataset: Arc<Dataset>,
    pub test: Option<Arc<Dataset>>,
    pub lab: Mutex<Lab>,
}

/// Everything that decides a result.
#[derive(Clone)]
pub struct Experiment {
    pub data: Arc<Data>,
    pub options: Options,
    pub corrections: Vec<Correction>,
    /// Names this list of corrections; 0 for none.
    pub revision: u64,
}

impl Experiment {
    /// Waits for the lab, which a cancelled job gives up promptly, and brings it up to date.
    pub fn with_lab<T>(&self, work: impl FnOnce(&mut Lab) -> Result<T>) -> Result<T> {
        let mut lab = self.data.lab.lock().unwrap_or_else(PoisonError::into_inner);
        lab.correct(&self.corrections);
        work(&mut lab)
    }
}

/// How far a model has been scored.
pub enum Scoring {
    Pending,
    Done(Box<Trained>),
    /// As a model file remembers it, without the rows.
    Saved(Box<Evaluation>),
}

/// The one result that the screen shows.
pub struct Shown {
    pub model: Arc<Model>,
    pub scoring: Scoring,
    /// The model's classes, then any that only the test rows have.
    pub classes: Classes,
    pub options: Options,
    pub revision: u64,
    pub seconds: Vec<(Stage, f64)>,
    /// The largest cells off the matrix's diagonal.
    pub worst: Vec<Cell>,
}

impl Shown {
    /// Does the sorting that the views will need, so that no key has to wait for it.
    pub fn new(model: Arc<Model>, scoring: Scoring) -> Self {
        for class in 0..model.classes().len() {
            model.top_words(class, Rank::Confident, 1);
        }
        let (classes, options, seconds, worst) = Default::default();
        let mut shown = Self { model, scoring, classes, options, revision: 0, seconds, worst };
        let mut names = shown.model.classes().to_vec();
        if let Some(evaluation) = shown.evaluation() {
            names = evaluation.classes.iter().map(|scores| scores.class.clone()).collect();
            shown.worst = evaluation.confusion.worst().into_iter().take(WORST).collect();
        }
        shown.classes = Classes::new(names);
        shown
    }

    pub fn trained(&self) -> Option<&Trained> {
        match &self.scoring {
            Scoring::Done(trained) => Some(trained),
            _ => None,
        }
    }

    pub fn evaluation(&self) -> Option<&Evaluation> {
        match &self.scoring {
            Scoring::Pending => None,
            Scoring::Done(trained) => Some(&trained.evaluation),
            Scoring::Saved(evaluation) => Some(evaluation),
        }
    }

    /// Whether this is the textbook model, which can be checked by hand.
    pub fn is_plain(&self) -> bool {
        let settings = self.model.settings();
        let mut textbook = Settings { weights: settings.weights.clone(), ..Settings::default() };
        textbook.words.language = settings.words.language;
        *settings == textbook
    }
}
