//! What became of every row that was read.

use crate::counting::counted;

/// The rows read, used and skipped. `read` is always `used` plus the skipped counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// Data rows in the input. Headers, titles and wholly empty rows are not among them.
    pub read: usize,
    /// Rows in the dataset.
    pub used: usize,
    /// The other rows, by reason.
    pub skipped: Vec<Skip>,
    /// Whatever else was mended or decided on the way, a sentence each.
    pub notices: Vec<String>,
}

/// The rows that were skipped for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skip {
    /// A short phrase, such as "no text".
    pub reason: String,
    /// How many rows.
    pub count: usize,
    /// The file that holds the first of them.
    pub file: String,
    /// The line on which the first of them starts.
    pub line: usize,
}

impl Account {
    /// How many rows were skipped, for any reason.
    pub fn skipped_rows(&self) -> usize {
        self.skipped.iter().map(|skip| skip.count).sum()
    }
}

impl std::fmt::Display for Skip {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Skip { reason, count, file, line } = self;
        write!(f, "{}: {reason} (first: {file}, line {line})", counted(*count, "row"))
    }
}

/// Counts one more row under `reason`.
pub(super) fn tally(tallies: &mut Vec<Skip>, reason: &str, file: &str, line: usize) {
    match tallies.iter_mut().find(|skip| skip.reason == reason) {
        Some(skip) => skip.count += 1,
        None => tallies.push(Skip { reason: reason.into(), count: 1, file: file.into(), line }),
    }
}
