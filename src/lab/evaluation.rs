//! How well a model did on rows that it had not seen.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::metrics::{Bin, ClassScores, Confusion, Scores, Threshold};
use crate::counting::counted;

/// How rows were held out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// A share of each class.
    Split,
    /// A separate file.
    TestFile,
    /// Each of this many folds in turn.
    Folds(usize),
    /// Each distinct text in turn.
    LeaveOneOut,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Method::Split => f.write_str("held-out rows"),
            Method::TestFile => f.write_str("the test file"),
            Method::Folds(folds) => write!(f, "{folds}-fold cross-validation"),
            Method::LeaveOneOut => f.write_str("leave-one-out"),
        }
    }
}

/// Where the usable rows went. With folds or leave-one-out, a row is both trained on and tested.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowCounts {
    /// In an excluded class.
    pub excluded: usize,
    /// Trained on.
    pub train: usize,
    /// Kept for sweeps.
    pub validation: usize,
    /// Scored.
    pub test: usize,
    /// Copies of an earlier row of the data.
    pub repeated: usize,
    /// Scored, though a training row has the same words.
    pub overlap: usize,
    /// Scored as the priors' guess, having no known word.
    pub no_known_word: usize,
    /// Scored against a label that the user changed.
    pub edited: usize,
}

/// The model's answer for one held-out row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer {
    /// The row's number in [`Rows`](crate::Rows).
    pub row: usize,
    /// Its class, among the evaluation's.
    pub actual: usize,
    /// The model's choice; none if every class scored zero.
    pub predicted: Option<usize>,
    /// The probability of that choice.
    pub probability: f64,
    /// False if the row has no known word, so that the choice is the priors' guess.
    pub known: bool,
}

impl Answer {
    /// Whether the model chose the row's class.
    pub fn is_right(&self) -> bool {
        self.predicted == Some(self.actual)
    }
}

/// Scores on held-out rows. Shares are from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// How rows were held out.
    pub method: Method,
    /// Where the rows went.
    pub counts: RowCounts,
    /// Over all scored rows.
    pub scores: Scores,
    /// The accuracy of always answering the largest training class.
    pub baseline: f64,
    /// The model's classes, then any that only the test file has.
    pub classes: Vec<ClassScores>,
    /// How many of those the model has.
    pub trained_classes: usize,
    /// Which class was taken for which.
    pub confusion: Confusion,
    /// Each fold's scores; empty unless cross-validated.
    pub folds: Vec<Scores>,
    /// The mean gap between the leader's probability and how often it was right, over 15 bins.
    pub calibration_error: f64,
    /// Those bins, but for the empty ones.
    pub reliability: Vec<Bin>,
    /// What answering only above a few probabilities would give.
    pub thresholds: Vec<Threshold>,
}

impl Evaluation {
    /// What a reader of the scores should know, a sentence each.
    pub fn notices(&self) -> Vec<String> {
        let RowCounts { test, repeated, overlap, no_known_word, edited, .. } = self.counts;
        let (trained, foreign) = self.classes.split_at(self.trained_classes);
        let untested: Vec<_> = trained.iter().filter(|class| class.support == 0).collect();
        let foreign: Vec<_> = foreign.iter().filter(|class| class.support > 0).collect();
        let foreign_rows = foreign.iter().map(|class| class.support).sum();
        let all_zero = test - self.confusion.cells().iter().map(|cell| cell.count).sum::<usize>();
        let together =
            if self.method == Method::TestFile { "" } else { "; copies stay on one side" };
        let repeat = subject(repeated, "row", ["repeats", "repeat"]);
        let tested = |count, verb, rest: &str| {
            (count, format!("{} {rest}", subject(count, "test row", verb)))
        };
        let have = ["has", "have"];
        let lacking = format!("a class that training lacks ({}): counted as wrong", list(&foreign));
        let notices = [
            (repeated, format!("{repeat} an earlier text{together}")),
            tested(overlap, ["overlaps", "overlap"], "with the training rows"),
            tested(no_known_word, have, "no known word: scored as the priors' guess"),
            tested(all_zero, ["scores", "score"], "zero in every class: counted as wrong"),
            tested(foreign_rows, have, &lacking),
            (untested.len(), format!("untested, with no held-out row: {}", list(&untested))),
            tested(edited, have, "an edited label"),
        ];
        notices.into_iter().filter(|(count, _)| *count > 0).map(|(_, notice)| notice).collect()
    }

    /// Whether a value read from a file can be indexed safely, beside a model of `classes` classes.
    pub(super) fn is_sound(&self, classes: usize) -> bool {
        let cells = self.confusion.cells();
        let scored = cells.iter().try_fold(0usize, |sum, cell| sum.checked_add(cell.count));
        self.trained_classes == classes
            && classes <= self.classes.len()
            && cells.iter().all(|cell| cell.actual < self.classes.len() && cell.predicted < classes)
            && scored.is_some_and(|scored| scored <= self.counts.test)
    }
}

/// "1 row has", "2 rows have".
fn subject(count: usize, noun: &str, [one, many]: [&str; 2]) -> String {
    format!("{} {}", counted(count, noun), if count == 1 { one } else { many })
}

fn list(classes: &[&ClassScores]) -> String {
    const SHOWN: usize = 5;
    let names: Vec<_> = classes.iter().take(SHOWN).map(|class| class.class.as_str()).collect();
    match classes.len().saturating_sub(SHOWN) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
