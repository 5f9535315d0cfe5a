//! Learns a feature space from the training rows alone, and counts their features.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::dictionary::{Dictionary, REMOVED};
use super::forms::Forms;
use super::phrases::Phrases;
use super::pieces::{self, Cutter};
use super::{Corpus, Entry, FeatureSpace, Jagged, Lexicon, Shards, Terms, UNKNOWN, batches};
use super::{Weigher, Weighting};
use crate::progress::{Cancelled, Progress};
use crate::text::WordRules;

/// The settings that decide what a row's features are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub words: WordRules,
    /// How many times each column counts.
    pub weights: Vec<f32>,
    pub ngrams: usize,
    pub edges: bool,
    pub pieces: bool,
    pub min_count: u32,
}

/// A feature space, and the training rows as counts of its features.
#[derive(Debug)]
pub struct Features {
    pub space: Arc<FeatureSpace>,
    /// For every spelling of the corpus, so that held-out rows can be read too.
    pub lexicon: Lexicon,
    /// One vector for each training row, in the order given.
    pub matrix: Shards<Entry>,
    totals: OnceLock<Vec<Total>>,
}

/// How much of a feature the training rows hold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    pub rows: u32,
    pub count: f32,
}

impl Features {
    pub fn new(
        corpus: &Corpus,
        terms: &Terms,
        rows: &[u32],
        recipe: &Recipe,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let cells = |row: u32| corpus.cells(row).zip(recipe.weights.iter().copied());
        let used_cells = |&row: &u32| cells(row).filter(|cell| cell.1 > 0.0).map(|cell| cell.0);
        let occurrences = rows
            .par_chunks(rows.len().div_ceil(rayon::current_num_threads()).max(1))
            .map(|rows| count_spellings(rows.iter().flat_map(used_cells), corpus.spellings.len()))
            .reduce_with(|a, b| a.iter().zip(b).map(|(a, b)| a + b).collect())
            .unwrap_or_else(|| vec![0; corpus.spellings.len()]);
        let (dictionary, words) = frequent_terms(terms, &occurrences, recipe.min_count);

        let texts = rows.iter().flat_map(used_cells).map(|tokens| {
            tokens.iter().map(|&token| words[token as usize]).filter(|&word| word != REMOVED)
        });
        let learn_phrases = || Phrases::learn(texts, dictionary.len(), recipe, progress);
        let learn_pieces = || {
            let seen = occurrences.iter().enumerate().filter(|&(_, &n)| recipe.pieces && n > 0);
            let seen = seen.filter_map(|(spelling, &n)| Some((terms.kept_word(spelling)?, n)));
            pieces::learn(seen, recipe.min_count)
        };

        let (phrases, pieces) = rayon::join(learn_phrases, learn_pieces);
        let uses = words.iter().copied().zip(occurrences).collect();
        let forms = Forms::new(Arc::clone(&corpus.spellings), uses);
        let space = FeatureSpace {
            recipe: recipe.clone(),
            terms: dictionary,
            forms,
            phrases: phrases?,
            pieces,
        };

        let mut lexicon = Lexicon { words, ..Lexicon::default() };
        if recipe.pieces {
            let mut cutter = Cutter::default();
            for spelling in 0..corpus.spellings.len() {
                space.push_pieces(terms.kept_word(spelling), &mut cutter, &mut lexicon.pieces);
            }
        }
        let shards = batches(rows.len()).into_par_iter().map(|batch| {
            let tokens: usize =
                rows[batch.clone()].iter().flat_map(used_cells).map(<[_]>::len).sum();
            let mut vectors = Jagged::with_capacity(tokens * recipe.ngrams);
            for &row in &rows[batch.clone()] {
                progress.check()?;
                space.vectorise(cells(row), &lexicon, &mut vectors.items);
                vectors.close();
            }
            progress.advance(batch.len()).map(|()| vectors)
        });
        let matrix = Shards::new(shards.collect::<Result<_, _>>()?);
        Ok(Self { space: Arc::new(space), lexicon, matrix, totals: OnceLock::new() })
    }

    /// Replaces `vector` with the feature counts of any row of the corpus.
    pub fn vectorise(&self, corpus: &Corpus, row: u32, vector: &mut Vec<Entry>) {
        vector.clear();
        let cells = corpus.cells(row).zip(self.space.recipe.weights.iter().copied());
        self.space.vectorise(cells, &self.lexicon, vector);
    }

    /// By feature.
    pub fn totals(&self) -> &[Total] {
        self.totals.get_or_init(|| {
            let mut totals = vec![Total::default(); self.space.len()];
            self.matrix.items().for_each(|entry| {
                let total = &mut totals[entry.feature as usize];
                total.rows += 1;
                total.count += entry.value;
            });
            totals
        })
    }

    pub fn weigher(&self, weighting: Weighting) -> Weigher {
        let rows_with = || self.totals().iter().map(|total| total.rows);
        Weigher::new(weighting, &self.space, self.matrix.len(), rows_with)
    }
}

fn count_spellings<'a>(cells: impl Iterator<Item = &'a [u32]>, spellings: usize) -> Vec<u32> {
    let mut occurrences = vec![0; spellings];
    cells.flatten().for_each(|&token| occurrences[token as usize] += 1);
    occurrences
}

/// The terms seen at least `min_count` times, and each spelling's id among them.
fn frequent_terms(terms: &Terms, occurrences: &[u32], min_count: u32) -> (Dictionary, Vec<u32>) {
    let mut counts = vec![0; terms.dictionary().len()];
    for (&term, occurrences) in terms.ids.iter().zip(occurrences) {
        if term != REMOVED {
            counts[term as usize] += occurrences;
        }
    }
    let mut ids = vec![UNKNOWN; counts.len()];
    let kept = (0..counts.len()).filter(|&term| counts[term] >= min_count).zip(0..);
    let dictionary = Dictionary::of_distinct(kept.map(|(term, id)| {
        ids[term] = id;
        terms.dictionary().get(term as u32)
    }));
    let id_of = |&term: &u32| ids.get(term as usize).copied().unwrap_or(REMOVED);
    (dictionary, terms.ids.iter().map(id_of).collect())
}
