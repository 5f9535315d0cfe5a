//! From a text to a ranking of the classes.

use super::{Model, leader};
use crate::corpus::{Entry, Reader};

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
    /// Every class with its probability, likeliest first; equals keep their class order.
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

/// A text's scores, and the calibration factor for them.
#[derive(Default)]
pub(crate) struct Scored {
    pub scores: Vec<f64>,
    pub scale: f64,
    pub known: bool,
}

impl Scored {
    pub fn leader(&self) -> Option<usize> {
        leader(&self.scores)
    }

    /// By class.
    pub fn probabilities(&self) -> Vec<f64> {
        let Some(leader) = self.leader() else { return vec![0.0; self.scores.len()] };
        let share = |score: &f64| (self.scale * (score - self.scores[leader])).exp();
        let mut shares: Vec<f64> = self.scores.iter().map(share).collect();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }

    pub fn prediction(&self) -> Prediction {
        let mut ranking: Vec<_> = self.probabilities().into_iter().enumerate().collect();
        // By score, which still tells classes apart when their probabilities round to zero.
        // Adding zero makes -0 equal to 0.
        ranking.sort_by(|a, b| (self.scores[b.0] + 0.0).total_cmp(&(self.scores[a.0] + 0.0)));
        let verdict = match self.leader() {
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
    vector: Vec<Entry>,
    scored: Scored,
}

impl Predictor<'_> {
    /// Classifies one text, or a row given as one text for each of the model's columns.
    pub fn predict(&mut self, texts: &[&str]) -> Prediction {
        self.reader.read(texts);
        self.reader.vectorise(usize::MAX, &mut self.vector);
        self.model.score(&mut self.vector, &mut self.scored);
        self.scored.prediction()
    }
}

impl Model {
    /// Classifies one text.
    pub fn predict(&self, text: &str) -> Prediction {
        self.predictor().predict(&[text])
    }

    /// A faster way to classify many texts.
    pub fn predictor(&self) -> Predictor<'_> {
        Predictor {
            model: self,
            reader: self.reader(),
            vector: Vec::new(),
            scored: Scored::default(),
        }
    }

    pub(super) fn reader(&self) -> Reader<'_> {
        Reader::new(&self.learned.space, &self.reducer)
    }

    /// Weighs the feature counts in `vector`, in place, and scores them.
    pub(crate) fn score(&self, vector: &mut Vec<Entry>, scored: &mut Scored) {
        let words = self.learned.space.word_count();
        scored.known = vector.iter().any(|entry| (entry.feature as usize) < words);
        scored.scale = 1.0;
        if !scored.known {
            vector.clear();
            scored.scores.clear();
            scored.scores.extend(self.priors.iter().map(|prior| prior.ln()));
            return;
        }
        self.learned.weigher.weigh(vector);
        self.weights.score(vector, &mut scored.scores);
        scored.scale = self.scale(&scored.scores, vector.len());
    }

    /// Calibrates scores that were worked out elsewhere, for a text of `length` known features.
    pub(crate) fn scored(&self, scores: Vec<f64>, length: usize) -> Scored {
        Scored { scale: self.scale(&scores, length), known: length > 0, scores }
    }

    fn scale(&self, scores: &[f64], length: usize) -> f64 {
        self.calibration.as_ref().map_or(1.0, |calibration| calibration.scale(scores, length))
    }
}
