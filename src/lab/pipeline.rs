//! The stages from a corpus to a model. Each remembers its results by what they depend on.

use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Cache;
use super::evaluation::Answer;
use super::plan::Examples;
use super::sample::Sample;
use super::trials;
use crate::corpus::{Corpus, Features, Recipe, Terms, Weighting, batches};
use crate::model::{Counts, Learned, Model, Settings, Variant};
use crate::progress::{Cancelled, Progress, Stage};
use crate::text::WordRules;

/// About how many tokens' worth of feature matrices are kept.
const CACHED_TOKENS: usize = 36_000_000;

pub struct Pipeline {
    pub corpus: Corpus,
    terms: Cache<WordRules, Terms>,
    samples: Cache<Arc<[u32]>, Sample>,
    features: Cache<(Arc<[u32]>, Recipe), Features>,
    learned: Cache<(Examples, Recipe, Weighting), Learned>,
    models: Cache<(Examples, Settings), Model>,
}

/// Examples, as features and as counts.
#[derive(Clone)]
pub struct Counted {
    pub features: Arc<Features>,
    pub learned: Arc<Learned>,
}

impl Pipeline {
    pub fn new(corpus: Corpus) -> Self {
        let matrices = (CACHED_TOKENS / corpus.tokens().max(1)).clamp(3, 16);
        Self {
            corpus,
            terms: Cache::new(4),
            samples: Cache::new(2),
            features: Cache::new(matrices),
            learned: Cache::new(matrices + 6),
            models: Cache::new(3),
        }
    }

    pub fn sample(&self, examples: &Examples) -> Result<Arc<Sample>, Cancelled> {
        self.samples
            .get(Arc::clone(&examples.rows), || Ok(Sample::new(&self.corpus, &examples.rows)))
    }

    pub fn features(
        &self,
        examples: &Examples,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Arc<Features>, Cancelled> {
        let recipe = settings.recipe(&examples.names.columns);
        self.features.get((Arc::clone(&examples.rows), recipe.clone()), || {
            progress.begin(Stage::Preparing, examples.rows.len())?;
            let terms = self
                .terms
                .get(recipe.words.clone(), || Ok(Terms::new(&self.corpus, &recipe.words)))?;
            Features::new(&self.corpus, &terms, &examples.rows, &recipe, progress)
        })
    }

    pub fn count(
        &self,
        examples: &Examples,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Counted, Cancelled> {
        let features = self.features(examples, settings, progress)?;
        let weighting = settings.effective_weighting();
        let key = |weighting| (examples.clone(), features.space.recipe().clone(), weighting);
        let learned = self.learned.get(key(weighting), || {
            progress.begin(Stage::Training, 0)?;
            let (weigher, classes) = (features.weigher(weighting), examples.names.classes.len());
            let rows = examples.labels.iter().copied().zip(0..);
            let counts = match (weighting, self.learned.find(&key(Weighting::Counts))) {
                (Weighting::Binary, Some(counted)) => counted.counts.binary(),
                _ => Counts::new(&features, &weigher, classes, rows, progress)?,
            };
            Ok(Learned::new(Arc::clone(&features.space), weigher, counts))
        })?;
        Ok(Counted { features, learned })
    }

    pub fn model(
        &self,
        examples: &Examples,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Arc<Model>, Cancelled> {
        self.models.get((examples.clone(), settings.clone()), || {
            let counted = self.count(examples, settings, progress)?;
            let sample = settings.calibrate.then(|| self.sample(examples)).transpose()?;
            let job = trials::Job {
                corpus: &self.corpus,
                examples,
                counted: &counted,
                settings,
                progress,
            };
            match settings.variant {
                Variant::Nbsvm => job.svm(sample.as_deref()),
                _ => job.naive_bayes(sample.as_deref()),
            }
        })
    }

    /// Trains on `examples` and classifies `rows`, whose `labels` are by row of the corpus.
    pub fn answers(
        &self,
        examples: &Examples,
        settings: &Settings,
        rows: &[u32],
        labels: &[u32],
        progress: &Progress,
    ) -> Result<Vec<Answer>, Cancelled> {
        let model = self.model(examples, settings, progress)?;
        let features = self.features(examples, settings, progress)?;
        progress.begin(Stage::Scoring, rows.len())?;
        let batches = batches(rows.len()).into_par_iter().map(|batch| {
            let (rows, mut answers) = (&rows[batch], Vec::new());
            let wanted = rows.iter().take_while(|_| !progress.is_cancelled());
            let read = |&row, vector: &mut _| features.vectorise(&self.corpus, row, vector);
            model.score_each(wanted, &mut Vec::new(), read, |scored| {
                let (row, predicted) = (rows[answers.len()] as usize, scored.leader());
                answers.push(Answer {
                    row,
                    actual: labels[row] as usize,
                    predicted,
                    probability: predicted.map_or(0.0, |class| scored.probabilities()[class]),
                    known: scored.known,
                });
            });
            progress.advance(rows.len()).map(|()| answers)
        });
        Ok(batches.collect::<Result<Vec<Vec<_>>, _>>()?.concat())
    }
}
