//! The options that say which data to read and how to learn from it, the same in every command.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bayeslens::data::{Columns, Input, Join, Quote, ReadOptions, Source};
use bayeslens::{ModelFile, Options};
use clap::{Args, ValueEnum};

use super::failure::usage;
use super::settings::{MODEL_HEADING, Named};
use crate::builtin;

#[derive(Args)]
pub struct Data {
    /// Files or folders of labelled texts, read as one dataset; - is standard input
    #[arg(value_name = "DATA")]
    pub paths: Vec<PathBuf>,
    /// Uses built-in data in place of DATA
    #[arg(long, value_name = "NAME", conflicts_with = "paths", help_heading = "Data")]
    demo: Option<Demo>,
    #[command(flatten)]
    how: How,
}

#[derive(Clone, Copy, ValueEnum)]
enum Demo {
    Shop,
    Lesson,
}

#[derive(Args, Default, PartialEq)]
struct How {
    /// The column that holds the classes, by its name or its number from 1
    #[arg(long, value_name = "COL", help_heading = "Data")]
    label: Option<String>,
    /// A column that holds text, and how many times it counts; repeat it for more
    #[arg(long, value_name = "COL[:WEIGHT]", help_heading = "Data")]
    text: Vec<String>,
    /// Adds the columns of another file to each row
    #[arg(long, value_name = "FILE", requires = "on", help_heading = "Data")]
    join: Option<PathBuf>,
    /// The column that ties the rows of --join to those of DATA
    #[arg(long, value_name = "COL", requires = "join", help_heading = "Data")]
    on: Option<String>,
    /// Leaves out the rows of a class; repeat it for more
    #[arg(long, value_name = "CLASS", allow_negative_numbers = true, help_heading = "Data")]
    exclude: Vec<String>,
    /// Keeps labels apart that differ only in letter case or width
    #[arg(long, help_heading = "Data")]
    exact_labels: bool,
    #[command(flatten)]
    format: Format,
    /// Scores on this file, and trains on all of DATA
    #[arg(long, value_name = "FILE", help_heading = "Split")]
    test: Option<PathBuf>,
    /// Gives the textbook model: no tuning and no calibration
    #[arg(long, help_heading = MODEL_HEADING)]
    plain: bool,
    #[command(flatten)]
    settings: Named,
}

/// How a file is written, for when it cannot be found out.
#[derive(Args, Default, PartialEq)]
pub struct Format {
    /// The character between cells, or "tab"
    #[arg(long, value_name = "CHAR", value_parser = delimiter, help_heading = "Data")]
    delimiter: Option<u8>,
    /// Whether quotes enclose cells: yes, no, only within a line, or single quotes do
    #[arg(long, value_name = "on|off|line|single", help_heading = "Data")]
    quote: Option<Quote>,
    /// Whether the first row names the columns
    #[arg(long, value_name = "on|off", value_parser = ["on", "off"], help_heading = "Data")]
    #[arg(hide_possible_values = true)]
    header: Option<String>,
    /// The encoding of files that are not Unicode, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Data")]
    encoding: Option<String>,
    /// The sheet of a workbook, by its name or its number from 1
    #[arg(long, value_name = "SHEET", help_heading = "Data")]
    sheet: Option<String>,
}

impl Format {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            delimiter: self.delimiter,
            quote: self.quote,
            header: self.header.as_deref().map(|header| header == "on"),
            encoding: self.encoding.clone(),
            sheet: self.sheet.clone(),
        }
    }
}

impl Data {
    /// The saved model that was given in place of data, if one was.
    pub fn model_path(&self) -> Result<Option<&Path>> {
        let Some(path) = self.paths.iter().find(|path| ModelFile::is_model(path)) else {
            return Ok(None);
        };
        if self.paths.len() > 1 || self.how != How::default() {
            return Err(usage(format!(
                "{} is a model, whose data and settings were fixed when it was trained: give it \
                 alone, or give the data in its place",
                path.display()
            )));
        }
        Ok(Some(path))
    }

    pub fn is_given(&self) -> bool {
        !self.paths.is_empty() || self.demo.is_some()
    }

    /// The data, which is the shop demo if none was given.
    pub fn source(&self) -> Source {
        let inputs = match self.demo {
            Some(Demo::Lesson) => vec![builtin::lesson()],
            _ if self.paths.is_empty() => vec![builtin::demo()],
            _ => self.paths.iter().map(|path| input(path)).collect(),
        };
        let join = self.how.join.as_deref().zip(self.how.on.clone());
        let join = join.map(|(path, on)| Join { input: input(path), on });
        Source { inputs, read: self.how.format.read_options(), join }
    }

    pub fn test(&self) -> Option<Input> {
        self.how.test.as_deref().map(input)
    }

    pub fn columns(&self) -> Columns {
        Columns {
            label: self.how.label.clone(),
            text: self.how.text.iter().map(|text| column_and_weight(text).0.to_owned()).collect(),
            exact_labels: self.how.exact_labels,
        }
    }

    /// The options, with each weight of `--text` under the name at its place in `text_columns`.
    pub fn options(&self, text_columns: &[String]) -> Result<Options> {
        let mut options = Options::default();
        options.plain = self.how.plain;
        options.exclude.clone_from(&self.how.exclude);
        self.how.settings.apply(&mut options)?;
        for (text, column) in self.how.text.iter().zip(text_columns) {
            if let (_, Some(weight)) = column_and_weight(text) {
                options.set(&format!("weight.{column}"), weight).map_err(usage)?;
            }
        }
        Ok(options)
    }
}

pub fn input(path: &Path) -> Input {
    if path == "-" { Input::Stdin } else { Input::Path(path.to_owned()) }
}

/// A colon that is not followed by a number is part of the column's name.
fn column_and_weight(text: &str) -> (&str, Option<&str>) {
    match text.rsplit_once(':') {
        Some((column, weight)) if weight.parse::<f64>().is_ok() => (column, Some(weight)),
        _ => (text, None),
    }
}

fn delimiter(typed: &str) -> Result<u8, &'static str> {
    match typed.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if !matches!(byte, b'\n' | b'\r') => Ok(byte),
        _ => Err("give one ASCII character, such as ';', or tab"),
    }
}

fn encoding(typed: &str) -> Result<String, &'static str> {
    let known = encoding_rs::Encoding::for_label_no_replacement(typed.as_bytes());
    known.map(|_| typed.to_owned()).ok_or("give a name such as windows-1252, shift_jis or utf-16")
}
