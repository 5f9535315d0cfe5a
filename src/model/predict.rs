//! From a text to a ranking of the classes.

use std::slice;

use super::scores::{leader, probabilities};
use super::{Model, Sum};
use crate::corpus::{Entry, Reader};

/// The most scores that a thread holds at once: 8 MB of them.
const BLOCK_SCORES: usize = 1 << 20;

/// Whether a text has a winner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// This class is the likeliest.
    Winner(usize),
    /// The model knows none of the words; the ranking holds the priors.
    NoKnownWord,
    /// With no smoothing, every class lacks one of the words; all probabilities are zero.
    AllZero,
}

/// A model's answer for one text.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The winner, or why there is none.
    pub verdict: Verdict,
    /// The classes with their probabilities, likeliest first; equals keep their class order. All are
    /// there, unless [`Predictor::predict_top`] was asked for fewer.
    pub ranking: Vec<(usize, f64)>,
}

impl Prediction {
    /// The winning class, if there is one.
    pub fn winner(&self) -> Option<usize> {
        match self.verdict {
            Verdict::Winner(class) => Some(class),
            Verdict::NoKnownWord | Verdict::AllZero => None,
        }
    }
}

/// A text's features, its scores, and the calibration factor for them.
pub(crate) struct Scored<'a> {
    pub vector: &'a [Entry],
    pub scores: &'a [f64],
    pub scale: f64,
    pub known: bool,
}

impl Scored<'_> {
    pub fn leader(&self) -> Option<usize> {
        leader(self.scores)
    }

    /// By class.
    pub fn probabilities(&self) -> Vec<f64> {
        probabilities(self.scores, self.scale)
    }

    /// Ranks the `top` likeliest classes.
    pub fn prediction(&self, top: usize) -> Prediction {
        let (leader, probabilities) = (self.leader(), self.probabilities());
        // By score, which still tells classes apart when their probabilities round to zero.
        // Adding zero makes -0 equal to 0.
        let order = |a: &(usize, f64), b: &(usize, f64)| {
            (self.scores[b.0] + 0.0).total_cmp(&(self.scores[a.0] + 0.0)).then(a.0.cmp(&b.0))
        };
        let mut ranking: Vec<_> = match leader {
            Some(class) if top == 1 => vec![(class, probabilities[class])],
            _ => probabilities.into_iter().enumerate().collect(),
        };
        if top < ranking.len() {
            ranking = ranking.select_nth_unstable_by(top, order).0.to_vec();
        }
        ranking.sort_unstable_by(order);
        let verdict = match leader {
            _ if !self.known => Verdict::NoKnownWord,
            Some(class) => Verdict::Winner(class),
            None => Verdict::AllZero,
        };
        Prediction { verdict, ranking }
    }
}

/// Classifies many texts, remembering the words that it has met. Use one for each thread.
pub struct Predictor<'a> {
    model: &'a Model,
    reader: Reader<'a>,
    block: Vec<Sum>,
}

impl Predictor<'_> {
    /// Classifies one text, or a row given as one text for each of the model's columns.
    pub fn predict(&mut self, texts: &[&str]) -> Prediction {
        self.predict_top([texts.iter().copied()], usize::MAX).remove(0)
    }

    /// Classifies many rows, and ranks only the `top` likeliest classes of each. The more classes
    /// there are, the more this gains on [`Self::predict`].
    pub fn predict_top<'t>(
        &mut self,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = &'t str>>,
        top: usize,
    ) -> Vec<Prediction> {
        let (mut texts, mut predictions) = (Vec::new(), Vec::new());
        let read = |row, vector: &mut Vec<Entry>| {
            texts.clear();
            texts.extend(row);
            self.reader.read(&texts);
            self.reader.vectorise(usize::MAX, vector);
        };
        let rank = |scored: Scored| predictions.push(scored.prediction(top));
        self.model.score_each(rows, &mut self.block, read, rank);
        predictions
    }
}

impl Model {
    /// Classifies one text.
    pub fn predict(&self, text: &str) -> Prediction {
        self.predictor().predict(&[text])
    }

    /// A faster way to classify many texts.
    pub fn predictor(&self) -> Predictor<'_> {
        Predictor { model: self, reader: self.reader(), block: Vec::new() }
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader::new(&self.learned.space, &self.reducer)
    }

    /// Weighs a text's feature counts, in place, and scores them.
    pub(crate) fn score<'a>(&self, text: &'a mut Sum) -> Scored<'a> {
        self.start(slice::from_mut(text));
        self.finish(text)
    }

    /// How many texts are best scored together: with many classes, they share each weight's fetch.
    fn block_size(&self) -> usize {
        let classes = self.classes().len();
        (classes / 64).pow(2).min(BLOCK_SCORES / classes).max(1)
    }

    /// Has `read` give each row's feature counts, and `take` its scores. `block` is scratch space.
    pub(crate) fn score_each<R>(
        &self,
        rows: impl IntoIterator<Item = R>,
        block: &mut Vec<Sum>,
        mut read: impl FnMut(R, &mut Vec<Entry>),
        mut take: impl FnMut(Scored),
    ) {
        let (mut rows, size) = (rows.into_iter().peekable(), self.block_size());
        while rows.peek().is_some() {
            let mut filled = 0;
            for row in rows.by_ref().take(size) {
                // It grows only as needed, so that one text does not pay for hundreds.
                if filled == block.len() {
                    block.push(Sum::default());
                }
                read(row, &mut block[filled].vector);
                filled += 1;
            }
            self.start(&mut block[..filled]);
            block[..filled].iter_mut().for_each(|text| take(self.finish(text)));
        }
    }

    fn start(&self, block: &mut [Sum]) {
        let words = self.learned.space.word_count();
        for Sum { vector, .. } in block.iter_mut() {
            if !vector.iter().any(|entry| (entry.feature as usize) < words) {
                vector.clear();
            }
            self.learned.weigher.weigh(vector);
        }
        self.weights.start(block);
    }

    fn finish<'a>(&self, text: &'a mut Sum) -> Scored<'a> {
        if text.vector.is_empty() {
            text.scores = self.priors.iter().map(|prior| prior.ln()).collect();
            return Scored { vector: &[], scores: &text.scores, scale: 1.0, known: false };
        }
        self.weights.finish(text);
        Scored { vector: &text.vector, ..self.scored(&text.scores, text.vector.len()) }
    }

    /// Calibrates scores that were worked out elsewhere, for a text of `length` known features.
    pub(crate) fn scored<'a>(&self, scores: &'a [f64], length: usize) -> Scored<'a> {
        let scale = self.calibration.as_ref().map_or(1.0, |fitted| fitted.scale(scores, length));
        Scored { vector: &[], scores, scale, known: length > 0 }
    }
}
