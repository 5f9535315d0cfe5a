//! From answers to figures.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::evaluation::Answer;

const BINS: usize = 15;
const THRESHOLDS: [f64; 5] = [0.5, 0.7, 0.9, 0.95, 0.99];

/// Overall scores. All but accuracy are plain means over the classes that were tested or predicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    /// The share of rows answered rightly.
    pub accuracy: f64,
    /// The mean of the classes' precision.
    pub precision: f64,
    /// The mean of the classes' recall.
    pub recall: f64,
    /// The mean of the classes' F1.
    pub macro_f1: f64,
}

/// One class's scores; a share of nothing is 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClassScores {
    /// Its name.
    pub class: String,
    /// Of the rows answered with it, the share that are in it.
    pub precision: f64,
    /// Of its rows, the share answered with it.
    pub recall: f64,
    /// The harmonic mean of those two.
    pub f1: f64,
    /// Its scored rows; 0 means that it is untested.
    pub support: usize,
    /// The rows answered with it.
    pub predicted: usize,
}

/// A cell of the confusion matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// The rows' class.
    pub actual: usize,
    /// The model's answer.
    pub predicted: usize,
    /// The number of rows.
    pub count: usize,
}

/// The confusion matrix, less its empty cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Confusion(Vec<Cell>);

/// Answers of about the same probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    /// Their mean probability.
    pub confidence: f64,
    /// The share that were right.
    pub accuracy: f64,
    /// Their number.
    pub rows: usize,
}

/// The effect of answering only when sure enough.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threshold {
    /// The least probability that gets an answer.
    pub probability: f64,
    /// The share of rows that get one.
    pub coverage: f64,
    /// The share of those that are right.
    pub accuracy: f64,
}

pub(super) fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn accuracy<'a>(answers: impl Iterator<Item = &'a Answer> + Clone) -> f64 {
    share(answers.clone().filter(|answer| answer.is_right()).count(), answers.count())
}

impl Scores {
    pub(super) fn new(answers: &[Answer], classes: &[String]) -> Self {
        let mut classes = class_scores(answers, classes);
        classes.retain(|class| class.support + class.predicted > 0);
        let mean = |of: fn(&ClassScores) -> f64| {
            classes.iter().map(of).sum::<f64>() / classes.len().max(1) as f64
        };
        Self {
            accuracy: accuracy(answers.iter()),
            precision: mean(|class| class.precision),
            recall: mean(|class| class.recall),
            macro_f1: mean(|class| class.f1),
        }
    }

    /// The mean of several folds' scores, and their sample standard deviation.
    pub fn mean_and_spread(folds: &[Scores]) -> (Scores, Scores) {
        let summarise = |of: fn(&Scores) -> f64| {
            let mean = folds.iter().map(of).sum::<f64>() / folds.len().max(1) as f64;
            let squares: f64 = folds.iter().map(|fold| (of(fold) - mean).powi(2)).sum();
            (mean, (squares / (folds.len().max(2) - 1) as f64).sqrt())
        };
        let (a, p) = (summarise(|s| s.accuracy), summarise(|s| s.precision));
        let (r, f) = (summarise(|s| s.recall), summarise(|s| s.macro_f1));
        (
            Scores { accuracy: a.0, precision: p.0, recall: r.0, macro_f1: f.0 },
            Scores { accuracy: a.1, precision: p.1, recall: r.1, macro_f1: f.1 },
        )
    }
}

pub(super) fn class_scores(answers: &[Answer], classes: &[String]) -> Vec<ClassScores> {
    let mut tallies = vec![(0, 0, 0); classes.len()];
    for answer in answers {
        tallies[answer.actual].0 += usize::from(answer.is_right());
        tallies[answer.actual].1 += 1;
        if let Some(predicted) = answer.predicted {
            tallies[predicted].2 += 1;
        }
    }
    let scores = |(class, (right, support, predicted)): (&String, _)| ClassScores {
        class: class.clone(),
        precision: share(right, predicted),
        recall: share(right, support),
        f1: share(2 * right, support + predicted),
        support,
        predicted,
    };
    classes.iter().zip(tallies).map(scores).collect()
}

impl Confusion {
    pub(super) fn new(answers: &[Answer]) -> Self {
        let mut pairs: Vec<_> =
            answers.iter().filter_map(|a| Some((a.actual, a.predicted?))).collect();
        pairs.sort_unstable();
        let cell = |run: &[(usize, usize)]| Cell {
            actual: run[0].0,
            predicted: run[0].1,
            count: run.len(),
        };
        Self(pairs.chunk_by(|a, b| a == b).map(cell).collect())
    }

    /// The cells that are not empty, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// The number of rows of class `actual` that were answered with `predicted`.
    pub fn count(&self, actual: usize, predicted: usize) -> usize {
        let found =
            self.0.binary_search_by_key(&(actual, predicted), |cell| (cell.actual, cell.predicted));
        found.map_or(0, |at| self.0[at].count)
    }

    /// The cells off the diagonal, fullest first.
    pub fn worst(&self) -> Vec<Cell> {
        let mut cells: Vec<_> =
            self.0.iter().copied().filter(|c| c.actual != c.predicted).collect();
        cells.sort_by_key(|cell| Reverse(cell.count));
        cells
    }
}

pub(super) fn reliability(answers: &[Answer]) -> Vec<Bin> {
    let mut bins = [(0.0, 0, 0); BINS];
    for answer in answers {
        let (sum, right, rows) =
            &mut bins[((answer.probability * BINS as f64) as usize).min(BINS - 1)];
        *sum += answer.probability;
        *right += usize::from(answer.is_right());
        *rows += 1;
    }
    let bin = |(sum, right, rows)| Bin {
        confidence: sum / rows as f64,
        accuracy: share(right, rows),
        rows,
    };
    bins.into_iter().filter(|&(_, _, rows)| rows > 0).map(bin).collect()
}

pub(super) fn calibration_error(bins: &[Bin]) -> f64 {
    let gaps = bins.iter().map(|bin| bin.rows as f64 * (bin.confidence - bin.accuracy).abs());
    gaps.sum::<f64>() / bins.iter().map(|bin| bin.rows).sum::<usize>().max(1) as f64
}

pub(super) fn thresholds(answers: &[Answer]) -> Vec<Threshold> {
    let at = |probability: f64| {
        let sure =
            answers.iter().filter(|answer| answer.known && answer.probability >= probability);
        let coverage = share(sure.clone().count(), answers.len());
        Threshold { probability, coverage, accuracy: accuracy(sure) }
    };
    THRESHOLDS.map(at).to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answers() -> Vec<Answer> {
        let rows = [
            (0, Some(0), 0.9),
            (0, Some(0), 0.9),
            (0, Some(1), 0.9),
            (1, Some(1), 0.62),
            (1, None, 0.0),
        ];
        let answer = |(actual, predicted, probability)| Answer {
            row: 0,
            actual,
            predicted,
            probability,
            known: true,
        };
        rows.map(answer).to_vec()
    }

    #[test]
    fn means_leave_out_a_class_that_was_neither_tested_nor_predicted() {
        let scores = Scores::new(&answers(), &["a", "b", "c"].map(String::from));
        // a: precision 1, recall 2/3, F1 4/5. b: 1/2 for all three.
        assert_eq!((scores.accuracy, scores.precision), (0.6, 0.75));
        assert!((scores.recall - 7.0 / 12.0).abs() + (scores.macro_f1 - 0.65).abs() < 1e-12);
    }

    #[test]
    fn calibration_error_weighs_each_bin_by_its_rows() {
        let expected = (3.0 * (0.9 - 2.0 / 3.0) + (1.0 - 0.62)) / 5.0;
        assert!((calibration_error(&reliability(&answers())) - expected).abs() < 1e-12);
        let at_seventy = thresholds(&answers())[1];
        assert_eq!((at_seventy.coverage, at_seventy.accuracy), (0.6, 2.0 / 3.0));
    }
}
