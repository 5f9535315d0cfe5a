//! Stop words, lemmas and stems, applied once to each distinct word.

use std::sync::Arc;

use super::dictionary::{Dictionary, Mapped, REMOVED};
use super::{Corpus, normalise};
use crate::text::{Reducer, WordRules};

/// What each spelling of a corpus becomes under some rules.
#[derive(Debug)]
pub struct Terms {
    words: Arc<Mapped>,
    /// None where words are only dropped, never changed, and so are their own terms.
    reduced: Option<Dictionary>,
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
        let (reduced, by_word) = if rules.stem || rules.lemmatize {
            let terms = words.dictionary.map(|word, term| term.extend(reducer.term(word)));
            (Some(terms.dictionary), terms.ids)
        } else {
            let kept = |(word, id)| reducer.term(word).map_or(REMOVED, |_| id);
            (None, words.dictionary.iter().zip(0..).map(kept).collect())
        };
        let term_of = |&word: &u32| by_word.get(word as usize).copied().unwrap_or(REMOVED);
        Self { ids: words.ids.iter().map(term_of).collect(), words, reduced }
    }

    pub(super) fn dictionary(&self) -> &Dictionary {
        self.reduced.as_ref().unwrap_or(&self.words.dictionary)
    }

    /// The plain word of a spelling, unless the rules remove it.
    pub(super) fn kept_word(&self, spelling: usize) -> Option<&str> {
        (self.ids[spelling] != REMOVED).then(|| self.words.dictionary.get(self.words.ids[spelling]))
    }
}
