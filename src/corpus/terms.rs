//! Stop words, lemmas and stems, applied once to each distinct word.

use std::sync::Arc;

use super::dictionary::{Dictionary, Mapped, REMOVED};
use super::{Corpus, normalise};
use crate::text::{Reducer, WordRules};

/// What each spelling of a corpus becomes under some rules.
#[derive(Debug)]
pub struct Terms {
    pub(super) words: Arc<Mapped>,
    pub(super) dictionary: Dictionary,
    /// By spelling.
    pub(super) ids: Vec<u32>,
}

impl Terms {
    pub fn new(corpus: &Corpus, rules: &WordRules) -> Self {
        let words = if rules.language.has_dotless_i() {
            normalise(&corpus.spellings, rules.language)
        } else {
            Arc::clone(&corpus.words)
        };
        let reducer = Reducer::new(rules);
        let terms = words.dictionary.map(|word, term| term.extend(reducer.term(word)));
        let term_of = |&word: &u32| terms.ids.get(word as usize).copied().unwrap_or(REMOVED);
        let ids = words.ids.iter().map(term_of).collect();
        Self { words, dictionary: terms.dictionary, ids }
    }

    /// The plain word of a spelling, unless the rules remove it.
    pub(super) fn kept_word(&self, spelling: usize) -> Option<&str> {
        (self.ids[spelling] != REMOVED).then(|| self.words.dictionary.get(self.words.ids[spelling]))
    }
}
