//! How the training rows wrote each word, so that a reader sees "running" and not its stem.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::dictionary::Dictionary;
use super::{Jagged, UNKNOWN};
use crate::text::Language;

/// The spellings of the training rows.
#[derive(Debug, Serialize, Deserialize)]
pub struct Forms {
    /// Until it is [`sorted`](Self::sorted), this is the whole corpus's, and has unused spellings.
    spellings: Arc<Dictionary>,
    /// Each spelling's word feature and occurrences.
    uses: Vec<(u32, u32)>,
    #[serde(skip)]
    by_word: OnceLock<Jagged<u32>>,
}

impl Forms {
    /// From each spelling's word feature and its occurrences in the training rows.
    pub fn new(spellings: Arc<Dictionary>, uses: Vec<(u32, u32)>) -> Self {
        Self { spellings, uses, by_word: OnceLock::new() }
    }

    /// Each spelling that the training rows have for a known word, with that word.
    fn used(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        let used = (0..).zip(&self.uses).filter(|&(_, &(word, n))| word < UNKNOWN && n > 0);
        used.map(|(spelling, &(word, _))| (spelling, word))
    }

    /// Each spelling with its word feature, the commonest mostly first.
    pub fn spellings(&self) -> impl Iterator<Item = (&str, u32)> {
        self.used().map(|(spelling, word)| (self.spellings.get(spelling), word))
    }

    /// A sorted copy with no unused spelling, given each word's new id.
    pub fn sorted(&self, new_ids: &[u32]) -> Self {
        let used = self.used().map(|(spelling, _)| spelling);
        let (spellings, order) = self.spellings.sorted(used, |id| self.uses[id as usize].1);
        let uses = order.iter().map(|&spelling| self.uses[spelling as usize]);
        let uses = uses.map(|(word, count)| (new_ids[word as usize], count)).collect();
        Self::new(Arc::new(spellings), uses)
    }

    /// The lower-case forms of one of `words` words, with their occurrences, commonest first.
    pub fn of(&self, word: u32, words: usize, language: Language) -> Vec<(String, u32)> {
        let by_word = (self.by_word).get_or_init(|| {
            Jagged::group(words, self.used().map(|(spelling, word)| (word, spelling)))
        });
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
