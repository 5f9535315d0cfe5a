//! Every row that the lab knows, under one numbering: the data's, then the test file's, then
//! those that the user taught. Corrections lie over the data, which never changes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::data::{Dataset, Origin, SheetWriter, write_atomically};

/// A change that the user makes to the data.
#[derive(Clone, Debug, PartialEq)]
pub enum Correction {
    /// Gives a row another class.
    Relabel {
        /// The row's number in [`Rows`].
        row: usize,
        /// Its new class.
        class: String,
    },
    /// Adds a training row.
    Teach {
        /// Its text, by column; missing columns are empty.
        texts: Vec<String>,
        /// Its class.
        class: String,
    },
}

/// The rows behind a trained model, with the user's corrections.
#[derive(Clone)]
pub struct Rows {
    data: Arc<Dataset>,
    test: Option<Arc<Dataset>>,
    pub(super) taught: Vec<Vec<String>>,
    /// The class of every relabelled or taught row.
    pub(super) corrected: BTreeMap<usize, String>,
}

impl Rows {
    pub(super) fn new(data: Arc<Dataset>, test: Option<Arc<Dataset>>) -> Self {
        Self { data, test, taught: Vec::new(), corrected: BTreeMap::new() }
    }

    pub(super) fn with(&self, corrections: &[Correction]) -> Self {
        let mut rows = Self::new(Arc::clone(&self.data), self.test.clone());
        for correction in corrections {
            let (row, class) = match correction {
                Correction::Relabel { row, class } => (*row, class),
                Correction::Teach { texts, class } => {
                    rows.taught.push(texts.clone());
                    (rows.count() - 1, class)
                }
            };
            if rows.label_as_read(row) == Some(class) {
                rows.corrected.remove(&row);
            } else if row < rows.count() {
                rows.corrected.insert(row, class.clone());
            }
        }
        rows
    }

    pub(super) fn forget_text(&mut self) {
        let datasets = [&mut self.data].into_iter().chain(&mut self.test);
        datasets.filter_map(Arc::get_mut).for_each(Dataset::forget_text);
    }

    /// The data that the model trains on.
    pub fn data(&self) -> &Arc<Dataset> {
        &self.data
    }

    /// The separate test file, if there is one.
    pub fn test(&self) -> Option<&Arc<Dataset>> {
        self.test.as_ref()
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        self.test_rows().end + self.taught.len()
    }

    pub(super) fn test_rows(&self) -> Range<usize> {
        self.data.len()..self.data.len() + self.test.as_ref().map_or(0, |test| test.len())
    }

    pub(super) fn taught_rows(&self) -> Range<usize> {
        self.test_rows().end..self.count()
    }

    /// The dataset that a row was read from, and its number there.
    fn source(&self, row: usize) -> Option<(&Dataset, usize)> {
        match row.checked_sub(self.data.len()) {
            None => Some((&self.data, row)),
            Some(row) => {
                self.test.as_deref().filter(|test| row < test.len()).map(|test| (test, row))
            }
        }
    }

    pub(super) fn text(&self, row: usize, column: usize) -> &str {
        match self.source(row) {
            Some((dataset, row)) => dataset.text(row, column),
            None => self.taught[row - self.test_rows().end].get(column).map_or("", String::as_str),
        }
    }

    /// A row's text, by column.
    pub fn texts(&self, row: usize) -> Vec<&str> {
        (0..self.data.text_columns().len()).map(|column| self.text(row, column)).collect()
    }

    fn label_as_read(&self, row: usize) -> Option<&String> {
        self.source(row).map(|(dataset, row)| &dataset.classes()[dataset.labels()[row] as usize])
    }

    /// A row's class, after corrections.
    pub fn label(&self, row: usize) -> &str {
        self.corrected.get(&row).or_else(|| self.label_as_read(row)).map_or("", String::as_str)
    }

    /// Where a row was read; none for a taught row.
    pub fn origin(&self, row: usize) -> Option<Origin<'_>> {
        self.source(row).map(|(dataset, row)| dataset.origin(row))
    }

    /// The files that [`Self::save`] writes: `path`, and a second if test rows were relabelled.
    pub fn save_paths(&self, path: &Path) -> Vec<PathBuf> {
        let test_edited = self.corrected.range(self.test_rows()).next().is_some();
        let test_path = test_edited.then(|| path.with_extension("test.csv"));
        [path.to_owned()].into_iter().chain(test_path).collect()
    }

    /// Writes the corrected rows as CSV, each with its origin, and returns the files written.
    pub fn save(&self, path: &Path) -> Result<Vec<PathBuf>> {
        let paths = self.save_paths(path);
        let parts = [(0..self.data.len()).chain(self.taught_rows()), self.test_rows().chain(0..0)];
        for (path, rows) in paths.iter().zip(parts) {
            write_atomically(path, |file| {
                // Without a byte-order mark, Excel reads UTF-8 as the local code page.
                file.write_all("\u{feff}".as_bytes())?;
                let mut sheet = SheetWriter::new(file);
                let columns = self.data.text_columns().iter().map(String::as_str);
                let header = [self.data.label_column()].into_iter().chain(columns);
                sheet.write_row(header.chain(["origin_file", "origin_line"]))?;
                for row in rows {
                    let origin = self.origin(row);
                    let file = origin.as_ref().map_or("taught", |origin| origin.file);
                    let line =
                        origin.as_ref().map_or(String::new(), |origin| origin.line.to_string());
                    let cells = [self.label(row)].into_iter().chain(self.texts(row));
                    sheet.write_row(cells.chain([file, &line]))?;
                }
                Ok(sheet.flush()?)
            })?;
        }
        Ok(paths)
    }
}
