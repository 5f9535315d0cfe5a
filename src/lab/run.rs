//! One request to the lab, with its rows planned: from options to settings, and on to scores.

use std::sync::Arc;

use anyhow::Result;

use super::Options;
use super::cache::Cache;
use super::evaluation::{Answer, Evaluation, Method, RowCounts};
use super::metrics::{self, Confusion, Scores};
use super::pipeline::Pipeline;
use super::plan::{Examples, Plan};
use super::tune::{Choice, tune};
use crate::model::{Model, Settings, leader};
use crate::progress::{Cancelled, Progress};

pub type Choices = Cache<(Examples, Options), Choice>;

pub struct Run<'a> {
    pub pipeline: &'a Pipeline,
    pub choices: &'a Choices,
    pub plan: Arc<Plan>,
    pub options: &'a Options,
    pub progress: &'a Progress,
}

impl Run<'_> {
    fn is_plain(&self) -> bool {
        self.options.plain || self.plan.tiny
    }

    /// The settings that `options` names, and untuned values for the rest.
    pub fn textbook(&self, options: &Options) -> Settings {
        let mut settings = options.settings.clone();
        if !options.is_named("language") {
            settings.words.language = self.plan.language;
        }
        if !options.is_named("calibrate") {
            settings.calibrate = !self.is_plain();
        }
        settings
    }

    /// The settings for a model of `examples`, chosen by looking at no other row.
    pub fn choose(&self, examples: &Examples) -> Result<Arc<Choice>, Cancelled> {
        let settings = self.textbook(self.options);
        if self.is_plain() || self.options.is_pinned() {
            return Ok(Arc::new(Choice { settings, tuning: None }));
        }
        self.choices.get((examples.clone(), self.options.clone()), || {
            tune(self.pipeline, examples, self.options, &settings, self.progress)
        })
    }

    /// The settings chosen on the training rows, fitted to `examples`.
    pub fn model(&self, examples: &Examples) -> Result<Arc<Model>, Cancelled> {
        self.pipeline.model(examples, &self.choose(&self.plan.train)?.settings, self.progress)
    }

    /// Scores the held-out rows. Each fold is tuned afresh, so that none has a say in its own test.
    pub fn evaluate(&self) -> Result<(Evaluation, Vec<Answer>)> {
        let plan = &*self.plan;
        let answer = |examples: &Examples, held_out: &[u32]| {
            let settings = &self.choose(examples)?.settings;
            self.pipeline.answers(examples, settings, held_out, &plan.labels, self.progress)
        };
        let in_folds = |count| -> Result<Vec<Vec<Answer>>> {
            let folds = plan.folds(&self.pipeline.corpus, count)?;
            folds.map(|(examples, held_out)| Ok(answer(&examples, &held_out)?)).collect()
        };
        let mut folds = Vec::new();
        let mut answers = match plan.method {
            Method::Split | Method::TestFile => answer(&plan.train, &plan.test)?,
            Method::LeaveOneOut => in_folds(None)?.concat(),
            Method::Folds(count) => {
                let answers = in_folds(Some(count))?;
                folds.extend(answers.iter().map(|fold| Scores::new(fold, &plan.classes)));
                answers.concat()
            }
        };
        answers.sort_by_key(|answer| answer.row);
        Ok((self.summarise(&answers, folds), answers))
    }

    fn summarise(&self, answers: &[Answer], folds: Vec<Scores>) -> Evaluation {
        let plan = &*self.plan;
        let classes = metrics::class_scores(answers, &plan.classes);
        let mut sizes = vec![0.0; plan.train.names.classes.len()];
        plan.train.labels.iter().for_each(|&label| sizes[label as usize] += 1.0);
        let majority = leader(&sizes).map_or(0, |class| classes[class].support);
        let reliability = metrics::reliability(answers);
        let no_known_word = answers.iter().filter(|answer| !answer.known).count();
        Evaluation {
            method: plan.method,
            counts: RowCounts { test: answers.len(), no_known_word, ..plan.counts },
            scores: Scores::new(answers, &plan.classes),
            baseline: metrics::share(majority, answers.len()),
            classes,
            trained_classes: sizes.len(),
            confusion: Confusion::new(answers),
            folds,
            calibration_error: metrics::calibration_error(&reliability),
            reliability,
            thresholds: metrics::thresholds(answers),
        }
    }
}
