//! `bayeslens predict`: one answer for every row of the input, in order, as it goes.

mod answers;
mod pipeline;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::Result;
use bayeslens::ModelFile;
use bayeslens::data::{Input, RowStream};
use clap::Args;

use super::data::{Format, input};
use super::failure::note;
use super::report::{Output, print};
use answers::{Answers, Form};

/// Classify new texts with a saved model
#[derive(Args)]
#[command(after_help = "Examples:
  echo 'arrived broken' | bayeslens predict reviews.model --top 3
  bayeslens predict reviews.model new.csv --unsure 0.9 > sorted.csv
  bayeslens predict reviews.model --json < lines.txt")]
pub struct Predict {
    /// A file that `bayeslens train` saved
    model: PathBuf,
    /// A table, written back as CSV with the answers added; with none, one text a line is read
    /// from standard input
    file: Option<PathBuf>,
    /// How many classes to give for each text [default: 1, and all with --json]
    #[arg(long, value_name = "N", value_parser = super::count)]
    top: Option<usize>,
    /// Withholds an answer whose probability is below P, from 0 to 1
    #[arg(long, value_name = "P", value_parser = probability)]
    unsure: Option<f64>,
    #[command(flatten)]
    output: Output,
    /// A column of FILE that holds text, if not named as in training; repeat it for more
    #[arg(long, value_name = "COL", requires = "file", help_heading = "Data")]
    text: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let model = ModelFile::load(&self.model)?.model;
        let read = self.format.read_options();
        let (stream, form) = match &self.file {
            Some(file) => {
                let columns = if self.text.is_empty() { model.columns() } else { &self.text };
                let form =
                    if io::stdout().is_terminal() { Form::TableOnScreen } else { Form::Table };
                (RowStream::open(&input(file), &read, columns)?, form)
            }
            None => {
                if io::stdin().is_terminal() {
                    note("type one text a line; Ctrl-C ends");
                }
                (RowStream::lines(&Input::Stdin, &read)?, Form::Lines)
            }
        };
        let (form, usual_top) = if self.output.json { (Form::Json, usize::MAX) } else { (form, 1) };
        let top = self.top.unwrap_or(usual_top).min(model.classes().len());
        let unsure = self.unsure.unwrap_or(0.0);
        let answers = ManuallyDrop::new(Answers { model, form, top, unsure });
        if stream.has_header() && form != Form::Json {
            print(&answers.header(stream.header())?)?;
        }
        let is_file = self.file.is_some_and(|file| file.is_file());
        pipeline::run(stream, is_file, &answers)?.iter().for_each(|notice| note(notice));
        Ok(())
    }
}

fn probability(typed: &str) -> Result<f64, &'static str> {
    let probability = typed.parse().ok().filter(|p| (0.0..=1.0).contains(p));
    probability.ok_or("give a probability from 0 to 1, such as 0.9")
}
