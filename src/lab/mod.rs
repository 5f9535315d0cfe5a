//! Experiments on a dataset: splits, tuning, scores, sweeps and the audit. Both front ends train
//! through [`Lab`].

mod audit;
mod cache;
mod evaluation;
mod metrics;
mod model_file;
mod options;
mod pipeline;
mod plan;
mod race;
mod rows;
mod run;
mod sample;
mod setting;
mod split;
mod sweep;
mod trained;
mod trials;
mod tune;

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::corpus::Corpus;
use crate::data::Dataset;
use crate::model::Model;
use crate::progress::Progress;
use cache::Cache;
use pipeline::Pipeline;
use plan::{Plan, Request};
use run::{Choices, Run};

pub use audit::Suspect;
pub use evaluation::{Answer, Evaluation, Method, RowCounts};
pub use metrics::{Bin, Cell, ClassScores, Confusion, Scores, Threshold};
pub use model_file::ModelFile;
pub use options::Options;
pub use race::Tuning;
pub use rows::{Correction, Rows};
pub use setting::{Group, Scale, Setting};
pub use sweep::{Axis, Point, Sweep};
pub use trained::Trained;

/// Trains and scores models on one dataset.
///
/// It remembers the result of each stage, so that a change of options redoes only the stages that
/// it touches. The result is always that of a fresh lab.
pub struct Lab {
    rows: Arc<Rows>,
    pipeline: Option<Pipeline>,
    plans: Cache<Request, Plan>,
    choices: Choices,
}

impl Lab {
    /// A lab that scores on `test` if there is one, or else on rows held out of `data`.
    pub fn new(data: Arc<Dataset>, test: Option<Arc<Dataset>>) -> Self {
        Self::of(Rows::new(data, test), None)
    }

    /// For the commands, which neither show nor correct rows: reads the words now and frees the
    /// text, which is a third of the memory.
    #[doc(hidden)]
    pub fn without_text(mut self, progress: &Progress) -> Result<Self> {
        self.pipeline = Some(read(&self.rows, progress)?);
        if let Some(rows) = Arc::get_mut(&mut self.rows) {
            rows.forget_text();
        }
        Ok(self)
    }

    fn of(rows: Rows, pipeline: Option<Pipeline>) -> Self {
        Self { rows: Arc::new(rows), pipeline, plans: Cache::new(2), choices: Cache::new(16) }
    }

    /// The rows, with any corrections.
    pub fn rows(&self) -> &Arc<Rows> {
        &self.rows
    }

    /// Replaces all earlier corrections with these, so a shorter list is an undo.
    pub fn correct(&mut self, corrections: &[Correction]) {
        let rows = self.rows.with(corrections);
        if rows.taught != self.rows.taught {
            *self = Self::of(rows, None);
        } else if rows.corrected != self.rows.corrected {
            *self = Self::of(rows, self.pipeline.take());
        }
    }

    /// Trains a model, and scores it on rows that it has not seen.
    pub fn train(&mut self, options: &Options, progress: &Progress) -> Result<Trained> {
        let rows = Arc::clone(&self.rows);
        let run = self.start(options, progress)?;
        let train = &run.plan.train;
        let (choice, model) = (run.choose(train)?, run.model(train)?);
        let features = run.pipeline.features(train, model.settings(), progress)?;
        let (evaluation, answers) = run.evaluate()?;
        Ok(Trained {
            model,
            evaluation,
            answers,
            rows,
            tuning: choice.tuning,
            options: options.clone(),
            tiny: run.plan.tiny,
            features,
            training_rows: Arc::clone(&train.rows),
        })
    }

    /// The model that [`Self::train`] scores, without scoring it.
    pub fn model(&mut self, options: &Options, progress: &Progress) -> Result<Arc<Model>> {
        let run = self.start(options, progress)?;
        Ok(run.model(&run.plan.train)?)
    }

    /// The settings that [`Self::train`] chooses, fitted to all rows but a test file's.
    pub fn fit_all(&mut self, options: &Options, progress: &Progress) -> Result<Arc<Model>> {
        let run = self.start(options, progress)?;
        Ok(run.model(&run.plan.all)?)
    }

    /// The classes of any model trained with these options.
    pub fn classes(&mut self, options: &Options, progress: &Progress) -> Result<Vec<String>> {
        Ok(self.start(options, progress)?.plan.train.names.classes.clone())
    }

    fn start<'a>(&'a mut self, options: &'a Options, progress: &'a Progress) -> Result<Run<'a>> {
        let rows = &self.rows;
        let columns = rows.data().text_columns();
        for column in options.settings.weights.keys() {
            ensure!(columns.contains(column), "\"{column}\" has a weight but is not a text column");
        }
        ensure!(
            columns.iter().any(|column| options.weight(column) > 0.0),
            "every text column has weight 0: give one of them a weight"
        );
        let pipeline = match &mut self.pipeline {
            Some(pipeline) => pipeline,
            empty => empty.insert(read(rows, progress)?),
        };
        let request = Request::new(options);
        let plan =
            self.plans.get(request.clone(), || Plan::new(rows, &pipeline.corpus, &request))?;
        Ok(Run { pipeline, choices: &self.choices, plan, options, progress })
    }
}

fn read(rows: &Rows, progress: &Progress) -> Result<Pipeline> {
    let (columns, text) = (rows.data().text_columns().len(), |row, column| rows.text(row, column));
    Ok(Pipeline::new(Corpus::new(rows.count(), columns, text, progress)?))
}
