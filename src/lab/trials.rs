//! Fits a model's weights, and calibrates it on texts that it has not seen: whole rows, and short
//! runs of their words, since people type short queries.

use std::sync::Arc;

use rayon::prelude::*;

use super::pipeline::Counted;
use super::plan::Examples;
use super::sample::Sample;
use crate::corpus::{Corpus, Entry, Weighting};
use crate::model::{
    Calibration, Counts, Learned, LeaveOut, Linear, Model, Settings, Sum, Svm, Trial,
};
use crate::progress::{Cancelled, Progress, Stage};

/// Calibration has five numbers to fit, so a few thousand texts are plenty.
const TEXTS: std::ops::Range<usize> = 500..3_000;
const BUDGET: usize = 3_000_000;
/// The lengths of the short runs, in words, taken in turn.
const FRAGMENTS: [usize; 6] = [1, 2, 2, 3, 5, 12];
/// A run of words cut at random is only a stand-in for a real short text.
const FRAGMENT_WEIGHT: f64 = 0.3;

/// One model to fit.
pub struct Job<'a> {
    pub corpus: &'a Corpus,
    pub examples: &'a Examples,
    pub counted: &'a Counted,
    pub settings: &'a Settings,
    pub progress: &'a Progress,
}

impl Job<'_> {
    /// Calibrated by leave-one-out, if there is a sample.
    pub fn naive_bayes(&self, sample: Option<&Sample>) -> Result<Model, Cancelled> {
        let stage = if sample.is_some() { Stage::Calibrating } else { Stage::Training };
        self.progress.begin(stage, 0)?;
        let Counted { features, learned } = self.counted;
        let calibrate = |sample: &Sample| {
            let source = LeaveOut::new(features, learned, &self.examples.labels, self.settings);
            let texts = 0..sample.affordable(&learned.counts, BUDGET, TEXTS);
            let trials =
                sample.leave_out(texts, &source, self.progress, |text, remainder, trials| {
                    trials.extend(self.trials(text, sample.copies(text)[0], |counts| {
                        remainder.set_text(counts);
                        (remainder.score(), remainder.length())
                    }));
                })?;
            Ok(Calibration::fit(&trials))
        };
        let (model, calibration) = rayon::join(
            || self.model(Arc::clone(learned), None),
            || sample.map_or(Ok(None), calibrate),
        );
        Ok(model.calibrated(calibration?))
    }

    /// An SVM's weights do not subtract, so it is calibrated on a twin that lacks some rows.
    pub fn svm(&self, sample: Option<&Sample>) -> Result<Model, Cancelled> {
        let Counted { features, learned } = self.counted;
        let classes = self.examples.names.classes.len();
        self.progress.begin(Stage::Training, classes * (1 + usize::from(sample.is_some())))?;
        let svm = Svm::new(features, &learned.weigher, self.settings.alpha, self.progress);
        let rows: Vec<(u32, u32)> = self.examples.labels.iter().copied().zip(0..).collect();
        let calibrate = |sample: &Sample| {
            let texts = (sample.len() / 5).min(TEXTS.end);
            let mut held_out = vec![false; rows.len()];
            (0..texts)
                .flat_map(|text| sample.copies(text))
                .for_each(|&at| held_out[at as usize] = true);
            let rows: Vec<_> =
                rows.iter().copied().filter(|&(_, at)| !held_out[at as usize]).collect();
            let weigher = features.weigher(self.settings.weighting);
            // An SVM looks at the numbers of rows alone, so the quickest weighting will do.
            let binary = features.weigher(Weighting::Binary);
            let counts =
                Counts::new(features, &binary, classes, rows.iter().copied(), self.progress)?;
            let weights = svm.fit(&rows, &counts)?;
            let learned = Arc::new(Learned::new(Arc::clone(&features.space), weigher, counts));
            let twin = self.model(Arc::clone(&learned), Some(weights));
            let score = |counts: &[Entry]| {
                let known =
                    counts.iter().filter(|entry| !learned.counts.of(entry.feature).is_empty());
                let mut sum = Sum::from(known.copied().collect::<Vec<_>>());
                twin.score(&mut sum);
                (sum.scores, sum.vector.len())
            };
            let trials = |text| self.trials(text, sample.copies(text)[0], score);
            Ok(Calibration::fit(
                &(0..texts).into_par_iter().flat_map_iter(trials).collect::<Vec<_>>(),
            ))
        };
        let (weights, calibration) =
            rayon::join(|| svm.fit(&rows, &learned.counts), || sample.map_or(Ok(None), calibrate));
        Ok(self.model(Arc::clone(learned), Some(weights?)).calibrated(calibration?))
    }

    fn model(&self, learned: Arc<Learned>, fitted: Option<Linear>) -> Model {
        Model::new(Arc::clone(&self.examples.names), self.settings.clone(), learned, fitted)
    }

    /// Tries the row at a position among the examples, and one short run of its words.
    /// `score` gives the scores of some feature counts, and how many of them were known.
    fn trials(
        &self,
        turn: usize,
        position: u32,
        mut score: impl FnMut(&[Entry]) -> (Vec<f64>, usize),
    ) -> impl Iterator<Item = Trial> {
        let (features, position) = (&self.counted.features, position as usize);
        let mut trial = |counts: &[Entry], weight| {
            let (scores, length) = score(counts);
            Trial::new(&scores, length, self.examples.labels[position], weight)
        };
        let cells = self.corpus.cells(self.examples.rows[position]);
        let used = cells.zip(&features.space.recipe().weights).filter(|&(_, &weight)| weight > 0.0);
        let longest = used.map(|(tokens, _)| tokens).max_by_key(|tokens| tokens.len());
        let mut runs = longest.unwrap_or_default().windows(FRAGMENTS[turn % FRAGMENTS.len()]);
        let mut fragment = Vec::new();
        if runs.len() > 1 {
            // Some queries are keywords, and some the start of a text that is still being typed.
            let opening = (turn / FRAGMENTS.len()).is_multiple_of(3);
            let run =
                runs.nth(if opening { 0 } else { position % runs.len() }).map(|run| (run, 1.0));
            features.space.vectorise(run.into_iter(), &features.lexicon, &mut fragment);
        }
        [trial(features.matrix.get(position), 1.0), trial(&fragment, FRAGMENT_WEIGHT)]
            .into_iter()
            .flatten()
    }
}
