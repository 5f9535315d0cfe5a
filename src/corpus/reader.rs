//! Reads texts that are not in a corpus, such as queries, into the features of a trained space.

use prefetch_index::prefetch_index;

use super::batch::Batch;
use super::dictionary::{Dictionary, intern_tokens};
use super::pieces::Cutter;
use super::strings::Strings;
use super::{Entry, FeatureSpace, Jagged, Lexicon};
use crate::text::{self, Reducer};

/// Past this many remembered spellings the reader starts afresh, which keeps its memory flat.
const MAX_SPELLINGS: usize = 200_000;

/// After this many, more are surely coming, and it pays to take in the known ones wholesale.
const PRIMING_SPELLINGS: usize = 2_000;

/// Works out each distinct spelling once.
pub struct Reader<'a> {
    space: &'a FeatureSpace,
    reducer: &'a Reducer,
    spellings: Dictionary,
    batch: Batch,
    lexicon: Lexicon,
    cells: Jagged<u32>,
    word: String,
    terms: Strings,
    cutter: Cutter,
    primed: bool,
}

impl<'a> Reader<'a> {
    /// `reducer` must follow the space's word rules.
    pub fn new(space: &'a FeatureSpace, reducer: &'a Reducer) -> Self {
        Self {
            space,
            reducer,
            spellings: Dictionary::default(),
            batch: Batch::default(),
            lexicon: Lexicon::default(),
            cells: Jagged::default(),
            word: String::new(),
            terms: Strings::default(),
            cutter: Cutter::default(),
            primed: false,
        }
    }

    /// Starts again from the spellings of the training rows, whose features are already known.
    fn prime(&mut self) {
        let known = || self.space.forms.spellings().take(MAX_SPELLINGS / 2);
        self.spellings = Dictionary::of_distinct(known().map(|(spelling, _)| spelling));
        (self.lexicon.words, self.primed) = (known().map(|(_, word)| word).collect(), true);
    }

    /// Makes `texts` the current row.
    pub fn read(&mut self, texts: &[&str]) {
        if self.spellings.len() > MAX_SPELLINGS {
            *self = Self::new(self.space, self.reducer);
        }
        if !self.primed && self.spellings.len() > PRIMING_SPELLINGS && !self.space.recipe.pieces {
            self.prime();
        }
        self.cells.clear();
        for text in texts {
            intern_tokens(&mut self.spellings, text, &mut self.batch, &mut self.cells.items);
            self.cells.close();
        }
        // These arrive while the new spellings are worked out.
        for &spelling in &self.cells.items {
            prefetch_index(&self.lexicon.words, spelling as usize);
        }
        self.learn_new_spellings();
    }

    fn learn_new_spellings(&mut self) {
        let Self { space, word, terms, lexicon, .. } = self;
        terms.clear();
        for spelling in lexicon.words.len() as u32..self.spellings.len() as u32 {
            word.clear();
            text::normalize(self.spellings.get(spelling), space.recipe.words.language, word);
            let term = if word.is_empty() { None } else { self.reducer.term(word) };
            terms.push(term.as_deref().unwrap_or_default());
            if space.recipe.pieces {
                let kept = term.is_some().then_some(word.as_str());
                space.push_pieces(kept, &mut self.cutter, &mut lexicon.pieces);
            }
        }
        space.terms.find_all(terms, 0..terms.len(), &mut self.batch, &mut lexicon.words);
    }

    /// The current row's spelling ids, by cell, with each cell's weight. Column weights apply
    /// only when there is one text for each column.
    pub fn cells(&self) -> impl Iterator<Item = (&[u32], f32)> {
        let weights = &self.space.recipe.weights;
        let by_column = weights.len() == self.cells.len();
        let weight = move |cell: usize| if by_column { weights[cell] } else { 1.0 };
        self.cells.iter().enumerate().map(move |(cell, tokens)| (tokens, weight(cell)))
    }

    pub fn lexicon(&self) -> &Lexicon {
        &self.lexicon
    }

    /// Replaces `vector` with the feature counts of the current row's first `limit` tokens.
    pub fn vectorise(&self, mut limit: usize, vector: &mut Vec<Entry>) {
        vector.clear();
        let cells = self.cells().map(|(tokens, weight)| {
            let taken = tokens.len().min(limit);
            limit -= taken;
            (&tokens[..taken], weight)
        });
        self.space.vectorise(cells, &self.lexicon, vector);
    }
}
