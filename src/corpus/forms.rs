//! How the training rows wrote each word, so that a reader sees "running" and not its stem.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::Jagged;
use super::dictionary::Dictionary;
use crate::text::Language;

/// The spellings of the training rows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Forms {
    spellings: Dictionary,
    /// Each spelling's word feature and occurrences.
    uses: Vec<(u32, u32)>,
    #[serde(skip)]
    by_word: OnceLock<Jagged<u32>>,
}

impl Forms {
    /// From each spelling with its word feature and occurrences.
    pub fn new<'a>(uses: impl Iterator<Item = (&'a str, (u32, u32))>) -> Self {
        let (spellings, uses): (Vec<_>, _) = uses.unzip();
        let spellings = Dictionary::of_distinct(spellings.into_iter());
        Self { spellings, uses, by_word: OnceLock::new() }
    }

    /// Each spelling with its word feature, the commonest mostly first.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, u32)> {
        self.spellings.iter().zip(self.uses.iter().map(|&(word, _)| word))
    }

    /// A sorted copy, given each word's new id.
    pub fn sorted(&self, new_ids: &[u32]) -> Self {
        let (spellings, order) = self.spellings.sorted(|spelling| self.uses[spelling as usize].1);
        let uses = order.iter().map(|&spelling| self.uses[spelling as usize]);
        let uses = uses.map(|(word, count)| (new_ids[word as usize], count)).collect();
        Self { spellings, uses, by_word: OnceLock::new() }
    }

    /// The lower-case forms of one of `words` words, with their occurrences, commonest first.
    pub fn of(&self, word: u32, words: usize, language: Language) -> Vec<(String, u32)> {
        let by_word = self
            .by_word
            .get_or_init(|| Jagged::group(words, self.uses.iter().map(|&(word, _)| word).zip(0..)));
        let mut counts = BTreeMap::new();
        for &spelling in by_word.get(word as usize) {
            let form = lower_case(self.spellings.get(spelling), language);
            let count: &mut u32 = counts.entry(form).or_default();
            *count = count.saturating_add(self.uses[spelling as usize].1);
        }
        let mut forms: Vec<_> = counts.into_iter().collect();
        forms.sort_by_key(|&(_, count)| Reverse(count));
        forms
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self, words: usize) -> bool {
        self.spellings.is_sound()
            && self.spellings.len() == self.uses.len()
            && self.uses.iter().all(|&(word, _)| (word as usize) < words)
    }
}

/// Gentler than normalising: joiners, vowel marks and ß stay as they were written.
fn lower_case(spelling: &str, language: Language) -> String {
    if language.has_dotless_i() {
        spelling.replace('I', "ı").replace('İ', "i").to_lowercase()
    } else {
        spelling.to_lowercase()
    }
}
