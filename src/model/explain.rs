//! Why a text got its answer. Scores are sums, so the reasons are exact.

use std::ops::Range;

use hashbrown::HashMap;

use super::formula::{Exact, Formula};
use super::matrix::Sum;
use super::{Model, Prediction, Variant, leader};
use crate::corpus::{Entry, FeatureKind, REMOVED, Reader, UNKNOWN};
use crate::text;

/// A trace of a longer text skips words evenly, as each step scores everything before it.
const MAX_STEPS: usize = 100;

/// What became of a word of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is this one of the explanation's `features`.
    Known(usize),
    /// Training did not see it, or not often enough.
    Unknown,
    /// The settings drop it: a stop word, a number, a sign, or a column of weight 0.
    Removed,
}

/// A word where it stands in the text.
#[derive(Clone, Debug)]
pub struct Token {
    /// Which of the texts it is in.
    pub column: usize,
    /// Its bytes in that text.
    pub span: Range<usize>,
    /// What became of it.
    pub status: Status,
    /// The class that it adds most to.
    pub favours: Option<usize>,
    /// By how much more than to the next class, in log-odds after calibration.
    pub strength: f64,
}

/// One term of the sum: `value × weights[class]`.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The feature's id in the model. All the pieces of a word are one term, under the first's id.
    pub feature: u32,
    /// As the text wrote it. A word's pieces are shown as `~word`.
    pub text: String,
    /// As the model holds it, perhaps stemmed.
    pub term: String,
    /// What it is made of.
    pub kind: FeatureKind,
    /// Its count in the text, after weighting.
    pub value: f64,
    /// By class, in log space. Minus infinity where, unsmoothed, it rules the class out.
    pub weights: Vec<f64>,
}

/// The whole calculation for one text.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The answer.
    pub prediction: Prediction,
    /// Every word of the text, in order.
    pub tokens: Vec<Token>,
    /// Every term of the sum.
    pub features: Vec<Evidence>,
    /// Each class's score before any word: its log prior, for Bernoulli with every word absent.
    pub base: Vec<f64>,
    /// Each class's base plus its terms.
    pub scores: Vec<f64>,
    /// What calibration multiplies the scores by before they become percentages; 1 without it.
    pub scale: f64,
}

/// What separates two classes, in log-odds after calibration.
#[derive(Clone, Debug)]
pub struct Contrast {
    /// `ln(P(class) / P(against))`, which is `base` plus all of `words`.
    pub margin: f64,
    /// The margin before any word.
    pub base: f64,
    /// What each of the explanation's `features` adds, in their order.
    pub words: Vec<(String, f64)>,
}

/// A smoothed probability, as a student would write it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fraction {
    /// What was counted: for the complement variant, in all the other classes.
    pub count: f64,
    /// The count plus alpha.
    pub numerator: f64,
    /// The total count plus alpha for each outcome.
    pub denominator: f64,
}

/// The probabilities after one more word.
#[derive(Clone, Debug)]
pub struct Step {
    /// The word, as the text wrote it.
    pub word: String,
    /// By class.
    pub probabilities: Vec<f64>,
}

impl Explanation {
    /// Why `class` is likelier than `against`, or is not.
    pub fn contrast(&self, class: usize, against: usize) -> Contrast {
        let between = |values: &[f64]| self.scale * difference(values[class], values[against]);
        let term = |e: &Evidence| (e.text.clone(), e.value * between(&e.weights));
        Contrast {
            margin: between(&self.scores),
            base: between(&self.base),
            words: self.features.iter().map(term).collect(),
        }
    }
}

/// Two classes that are both ruled out are level.
fn difference(a: f64, b: f64) -> f64 {
    if a == b { 0.0 } else { a - b }
}

/// A token with what the reader made of it.
struct Word<'a> {
    column: usize,
    span: Range<usize>,
    text: &'a str,
    spelling: usize,
    feature: u32,
}

fn words<'a>(texts: &[&'a str], reader: &Reader) -> Vec<Word<'a>> {
    let mut words = Vec::new();
    for (column, (text, (spellings, weight))) in texts.iter().zip(reader.cells()).enumerate() {
        let mut spellings = spellings.iter().map(|&spelling| spelling as usize);
        text::for_each_token(text, |span| {
            words.extend(spellings.next().map(|spelling| {
                let feature = if weight > 0.0 { reader.lexicon().words[spelling] } else { REMOVED };
                Word { column, text: &text[span.clone()], span, spelling, feature }
            }));
        });
    }
    words
}

impl Model {
    /// Classifies one text, or one text for each of the model's columns, and shows the working.
    pub fn explain(&self, texts: &[&str]) -> Explanation {
        let mut reader = self.reader();
        reader.read(texts);
        let mut sum = Sum::default();
        reader.vectorise(usize::MAX, &mut sum.vector);
        let scored = self.score(&mut sum);

        let words = words(texts, &reader);
        let mut features = self.word_evidence(scored.vector, &words);
        let positions: HashMap<u32, usize> = features.iter().map(|e| e.feature).zip(0..).collect();
        let leanings: Vec<_> = features.iter().map(|e| self.leaning(e, scored.scale)).collect();
        features.extend(self.piece_evidence(scored.vector, &words, &reader));
        let token = |word: Word| {
            let position = positions.get(&word.feature).copied();
            let missing = if word.feature == REMOVED { Status::Removed } else { Status::Unknown };
            let (favours, strength) = position.map_or((None, 0.0), |at| leanings[at]);
            let status = position.map_or(missing, Status::Known);
            Token { column: word.column, span: word.span, status, favours, strength }
        };
        let shared = self.weights.linear.shared(scored.vector);
        Explanation {
            prediction: scored.prediction(usize::MAX),
            tokens: words.into_iter().map(token).collect(),
            features,
            base: if scored.known { &self.weights.linear.base } else { scored.scores }.to_vec(),
            scale: scored.scale,
            scores: scored.scores.iter().map(|score| score + shared).collect(),
        }
    }

    /// The terms for words and phrases.
    fn word_evidence(&self, vector: &[Entry], words: &[Word]) -> Vec<Evidence> {
        let space = &self.learned.space;
        let written: HashMap<_, _> = words.iter().rev().map(|w| (w.feature, w.text)).collect();
        let evidence = |&Entry { feature, value }: &Entry| Evidence {
            feature,
            text: space.spell(feature, |word| written.get(&word).copied().unwrap_or("").into()),
            term: space.term(feature),
            kind: space.kind(feature),
            value: f64::from(value),
            weights: self.weights.terms(&[Entry { feature, value: 1.0 }]),
        };
        vector.iter().filter(|entry| entry.feature < space.first_piece()).map(evidence).collect()
    }

    /// One term for the pieces of each word; a piece that words share goes to the first.
    fn piece_evidence(&self, vector: &[Entry], words: &[Word], reader: &Reader) -> Vec<Evidence> {
        if !self.settings.pieces {
            return Vec::new();
        }
        let mut unclaimed: HashMap<u32, Entry> = vector.iter().map(|&e| (e.feature, e)).collect();
        let evidence = |word: &Word| {
            let pieces = reader.lexicon().pieces.get(word.spelling);
            let pieces: Vec<Entry> = pieces.iter().filter_map(|p| unclaimed.remove(p)).collect();
            Some(Evidence {
                feature: pieces.first()?.feature,
                text: format!("~{}", word.text),
                term: format!("{} pieces", pieces.len()),
                kind: FeatureKind::Piece,
                value: 1.0,
                weights: self.weights.terms(&pieces),
            })
        };
        words.iter().filter(|word| word.feature != REMOVED).filter_map(evidence).collect()
    }

    /// The class that a term adds most to, and by how much.
    fn leaning(&self, evidence: &Evidence, scale: f64) -> (Option<usize>, f64) {
        let mut weights = evidence.weights.clone();
        for (weight, _) in weights.iter_mut().zip(self.class_rows()).filter(|(_, n)| **n == 0) {
            *weight = f64::NEG_INFINITY;
        }
        let Some(first) = leader(&weights) else { return (None, 0.0) };
        let best = std::mem::replace(&mut weights[first], f64::NEG_INFINITY);
        let lead = best - weights.into_iter().fold(f64::NEG_INFINITY, f64::max);
        (Some(first), scale * evidence.value * lead)
    }

    /// The smoothed probability behind a feature's weight in a class. An SVM has none.
    pub fn fraction(&self, feature: u32, class: usize) -> Option<Fraction> {
        let (settings, counts) = (&self.settings, &self.learned.counts);
        if settings.variant == Variant::Nbsvm || feature >= self.learned.space.first_piece() {
            return None;
        }
        // A fraction needs no logarithm, so none is taken.
        let smoothing = &Exact::new(settings.alpha, std::convert::identity);
        let formula = Formula::new(settings.variant, settings.balance, smoothing, &counts.sizes);
        let shared = formula.shared(counts.of(feature));
        let count = formula.counted(shared, &counts.find(feature, class));
        let (size, outcomes) = formula.denominator(class);
        let denominator = size + settings.alpha * outcomes;
        Some(Fraction { count, numerator: count + settings.alpha, denominator })
    }

    /// The probabilities after each known word of a text, the last being those of the whole.
    pub fn trace(&self, texts: &[&str]) -> Vec<Step> {
        let mut reader = self.reader();
        reader.read(texts);
        let words = words(texts, &reader);
        let known: Vec<usize> =
            (0..words.len()).filter(|&at| words[at].feature < UNKNOWN).collect();
        let steps = known.len().min(MAX_STEPS);
        let mut sum = Sum::default();
        let step = |step: usize| {
            let taken = step * known.len() / steps;
            // Up to the next known word, since the pieces of unknown ones may count.
            reader.vectorise(known.get(taken).copied().unwrap_or(usize::MAX), &mut sum.vector);
            let word = words[known[taken - 1]].text.to_owned();
            Step { word, probabilities: self.score(&mut sum).probabilities() }
        };
        (1..=steps).map(step).collect()
    }
}
