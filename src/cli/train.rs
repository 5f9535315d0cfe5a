//! `bayeslens train`: fits on all rows and saves the model.

use std::fs;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bayeslens::{Lab, ModelFile};
use clap::Args;
use serde_json::json;

use super::data::Data;
use super::eval;
use super::failure::usage;
use super::report::Output;
use crate::display::counted;

/// Fit on all rows and save the model
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens train reviews.csv -o reviews.model
  bayeslens train tickets/ --model nbsvm -o tickets.model")]
pub struct Train {
    /// The file to save the model in
    #[arg(short = 'o', long = "output", value_name = "MODEL")]
    path: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

impl Train {
    pub fn run(self) -> Result<()> {
        let path = &self.path;
        self.data.source().refuse_overwrite(path).and_then(|()| check(path)).map_err(usage)?;
        let (mut experiment, trained) = eval::evaluate(&self.data, &self.output)?;
        let file = ManuallyDrop::new(ModelFile {
            model: experiment.run(Lab::fit_all)?,
            evaluation: trained.evaluation.clone(),
            source: trained.rows.data().name().to_owned(),
        });
        let seconds = experiment.progress.seconds();
        file.save(path)?;

        let rows = file.model.class_rows().iter().map(|&rows| rows as usize).sum();
        let (name, features) = (path.display().to_string(), file.model.vocabulary());
        self.output.print(
            || {
                let mut json = eval::json(&experiment, &trained, &seconds);
                json["model"] = json!({ "file": name, "rows": rows, "features": features });
                json
            },
            |report| {
                eval::setup(report, &experiment, &trained);
                eval::headline(report, &trained.evaluation);
                eval::times(report, &seconds);
                report.heading(&format!("Saved {name}"));
                let (rows, features) = (counted(rows, "row"), counted(features, "feature"));
                report.fact("Fitted", &format!("these settings on {rows}; {features}"));
                report.fact("Next", &format!("bayeslens predict {name} FILE"));
            },
        )
    }
}

/// Refuses, before any training, a path that cannot be written or holds something else of value.
fn check(path: &Path) -> Result<()> {
    let name = path.display();
    ensure!(path != "-", "a model is saved in a file: give -o a name such as my.model");
    ensure!(!path.is_dir(), "{name} is a folder: give -o a file name");
    let folder = path.parent().filter(|folder| *folder != "");
    ensure!(folder.is_none_or(Path::is_dir), "{name} is in a folder that does not exist");
    let has_contents = fs::metadata(path).is_ok_and(|file| file.len() > 0);
    ensure!(
        !has_contents || ModelFile::is_model(path),
        "{name} is not a model, so it will not be overwritten: give -o another name"
    );
    Ok(())
}
