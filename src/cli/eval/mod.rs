//! `bayeslens eval`: trains, then reports on held-out rows.

mod json;
mod matrix;
mod sections;

use anyhow::Result;
use bayeslens::{Lab, Method, Trained};
use clap::Args;

use super::data::Data;
use super::experiment::{Experiment, note_idle_settings};
use super::failure::note;
use super::report::Output;

pub use json::json;
pub use sections::{headline, score_columns, setup, shares, times};

/// Train, then report on held-out rows
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens eval reviews.csv
  bayeslens eval train.csv --test test.csv --label genre --text title:5 --text summary
  bayeslens eval reviews.csv --plain --model bernoulli --folds 5 --json")]
pub struct Eval {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let (experiment, trained) = evaluate(&self.data, &self.output)?;
        let evaluation = &trained.evaluation;
        let seconds = experiment.progress.seconds();
        self.output.print(
            || json(&experiment, &trained, &seconds),
            |report| {
                setup(report, &experiment, &trained);
                headline(report, evaluation);
                sections::folds(report, evaluation);
                sections::classes(report, &trained);
                matrix::confusion(report, evaluation);
                sections::calibration(report, &trained);
                times(report, &seconds);
            },
        )
    }
}

/// Reads, trains and scores, and passes on what the user should know about each.
pub fn evaluate(data: &Data, output: &Output) -> Result<(Experiment, Trained)> {
    let open = if output.json { Experiment::open } else { Experiment::open_for_report };
    let mut experiment = open(data)?.without_text()?;
    let trained = experiment.run(Lab::train)?;
    note_idle_settings(trained.model.settings(), &trained.options);
    let wants_folds = trained.options.get("folds").is_some_and(|folds| folds != "off");
    if wants_folds && trained.evaluation.method == Method::TestFile {
        note("the scores are those of the test file; leave --test out to cross-validate");
    }
    trained.evaluation.notices().iter().for_each(|notice| note(notice));
    Ok((experiment, trained))
}
