//! Where the data is, and what the user said about how to read it.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use same_file::Handle;

use super::format::files_under;

/// One file, folder or stream.
#[derive(Clone, Debug)]
pub enum Input {
    /// A file, or a folder with a folder for each class.
    Path(PathBuf),
    /// A file's contents, already in memory.
    Bytes {
        /// What messages call it.
        name: String,
        /// The contents, in any format that a file may have.
        bytes: Arc<[u8]>,
    },
    /// Standard input.
    Stdin,
}

impl Input {
    /// What messages call this input: for a file, its path as given.
    pub fn name(&self) -> String {
        match self {
            Input::Path(path) => path.display().to_string(),
            Input::Bytes { name, .. } => name.clone(),
            Input::Stdin => "standard input".into(),
        }
    }

    /// Its size as stored, or 0 if that is unknown.
    pub(super) fn size(&self) -> usize {
        match self {
            Input::Path(path) => path
                .metadata()
                .ok()
                .filter(|m| m.is_file())
                .map_or(0, |m| usize::try_from(m.len()).unwrap_or(usize::MAX)),
            Input::Bytes { bytes, .. } => bytes.len(),
            Input::Stdin => 0,
        }
    }

    fn holds(&self, file: &Handle) -> bool {
        // Only regular files are opened: opening a pipe could block.
        let is_same =
            |path: &Path| path.is_file() && Handle::from_path(path).is_ok_and(|h| h == *file);
        match self {
            Input::Path(path) if path.is_dir() => {
                files_under(path).is_ok_and(|files| files.iter().any(|path| is_same(path)))
            }
            Input::Path(path) => is_same(path),
            Input::Bytes { .. } => false,
            Input::Stdin => Handle::stdin().is_ok_and(|stdin| stdin == *file),
        }
    }
}

/// What quotes mean in delimited text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    /// A pair of double quotes encloses one cell, however many lines lie between them.
    Double,
    /// The same, with single quotes.
    Single,
    /// Double quotes enclose a cell only within one line.
    Line,
    /// Quotes are ordinary characters.
    Off,
}

impl Quote {
    /// The value of `--quote` that means this.
    pub fn name(self) -> &'static str {
        match self {
            Quote::Double => "on",
            Quote::Single => "single",
            Quote::Line => "line",
            Quote::Off => "off",
        }
    }
}

impl std::fmt::Display for Quote {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Quote {
    type Err = anyhow::Error;

    fn from_str(value: &str) -> Result<Self> {
        Ok(match value.to_lowercase().as_str() {
            "on" | "double" | "\"" => Quote::Double,
            "single" | "'" => Quote::Single,
            "line" => Quote::Line,
            "off" | "none" | "" => Quote::Off,
            _ => bail!("use on, off, line or single"),
        })
    }
}

/// How to read the inputs. Whatever is `None` is found out from each file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The byte between cells.
    pub delimiter: Option<u8>,
    /// What quotes mean.
    pub quote: Option<Quote>,
    /// Whether the table starts with its column names.
    pub header: Option<bool>,
    /// An encoding's name, such as `windows-1252`. Unset means UTF-8, or UTF-16 with a BOM.
    pub encoding: Option<String>,
    /// The workbook sheet to read: a name, or a number from 1.
    pub sheet: Option<String>,
}

/// A second table, whose columns are added to the rows that share its key.
#[derive(Clone, Debug)]
pub struct Join {
    /// The second table.
    pub input: Input,
    /// The key column, which both tables have.
    pub on: String,
}

/// Everything that is read to make one table.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// The inputs, whose rows follow one another.
    pub inputs: Vec<Input>,
    /// How to read them.
    pub read: ReadOptions,
    /// More columns for their rows.
    pub join: Option<Join>,
}

impl From<Input> for Source {
    fn from(input: Input) -> Self {
        Source { inputs: vec![input], ..Source::default() }
    }
}

impl Source {
    /// Fails if writing to `path` would replace a file that this source reads, under any name.
    pub fn refuse_overwrite(&self, path: &Path) -> Result<()> {
        let Some(Ok(file)) = path.is_file().then(|| Handle::from_path(path)) else {
            return Ok(());
        };
        ensure!(
            !self.all_inputs().any(|input| input.holds(&file)),
            "{} is one of the input files, and would be overwritten. Choose another name",
            path.display()
        );
        Ok(())
    }

    /// The inputs, then the joined one.
    pub(super) fn all_inputs(&self) -> impl Iterator<Item = &Input> {
        self.inputs.iter().chain(self.join.iter().map(|join| &join.input))
    }
}
