//! `bayeslens audit`: the rows whose label the rest of the data most disputes.

use anyhow::Result;
use bayeslens::{Lab, Rows, Suspect};
use clap::Args;
use serde_json::{Value, json};

use super::data::Data;
use super::experiment::Experiment;
use super::report::{Output, Report};
use super::table::{Table, figures, text};
use crate::display::{clip, counted, percent};

/// List the rows whose label the rest of the data most disputes
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens audit tickets.csv
  bayeslens audit tickets.csv --top 200 --json")]
pub struct Audit {
    /// How many rows to list
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = super::count)]
    top: usize,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

impl Audit {
    pub fn run(self) -> Result<()> {
        let mut experiment = Experiment::open(&self.data)?;
        let suspects = experiment.run(Lab::audit)?;
        let classes = experiment.run(Lab::classes)?;
        let found = Findings { rows: experiment.lab.rows(), classes: &classes };
        let shown = &suspects[..suspects.len().min(self.top)];
        self.output.print(
            || shown.iter().map(|suspect| found.json(suspect)).collect(),
            |report| found.write(report, shown, suspects.len()),
        )
    }
}

struct Findings<'a> {
    rows: &'a Rows,
    classes: &'a [String],
}

impl Findings<'_> {
    fn json(&self, suspect: &Suspect) -> Value {
        let origin = self.rows.data().origin(suspect.row);
        json!({
            "row": origin.row,
            "file": origin.file,
            "line": origin.line,
            "label": self.classes[suspect.label],
            "suggested": self.classes[suspect.suggested],
            "probability": suspect.probability,
            "label_probability": suspect.label_probability,
            "text": self.text(suspect),
        })
    }

    fn write(&self, report: &mut Report, shown: &[Suspect], disputed: usize) {
        let data = self.rows.data();
        if shown.is_empty() {
            return report.heading(&format!("No label in {} is disputed", data.name()));
        }
        report.heading(&format!("Most disputed labels in {}", data.name()));
        let has_one_file = data.origin(0).file == data.origin(data.len() - 1).file;
        let place = if has_one_file { figures("line") } else { text("file") };
        let mut table = Table::new([place, text("label"), text("suggested"), figures("P")]);
        for suspect in shown {
            let origin = data.origin(suspect.row);
            let file = if has_one_file { String::new() } else { format!("{}:", origin.file) };
            table.row([
                &format!("{file}{}", origin.line),
                &self.classes[suspect.label],
                &self.classes[suspect.suggested],
                &percent(suspect.probability),
            ]);
        }
        // Each text gets a line of its own, as it is what the user has to judge by.
        let mut lines = table.lines(report.room());
        let quote = |suspect| clip(&format!("      {}", self.text(suspect)), report.room());
        let rows = lines.split_off(1).into_iter().zip(shown);
        lines.extend(rows.flat_map(|(row, suspect)| [String::new(), row, quote(suspect)]));
        report.block(&lines);
        report.gap();
        report.remark(&format!(
            "Each row was classified by a model of all the others, which disputes {}; --top {} lists \
             them all. The app can relabel them.",
            counted(disputed, "row"),
            disputed,
        ));
    }

    fn text(&self, suspect: &Suspect) -> String {
        let mut texts = self.rows.texts(suspect.row);
        texts.retain(|text| !text.is_empty());
        texts.join(" ")
    }
}
