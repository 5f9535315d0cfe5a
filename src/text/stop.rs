//! Stop lists, in the same form as the words of a text.

use hashbrown::HashSet;

use super::normalize::plain_words;
use super::{Language, negations};

/// The language's own list, without its negations; empty if there is none.
pub fn built_in(language: Language) -> HashSet<String> {
    let mut words = normalized(stop_words::lookup(language.code()).unwrap_or_default(), language);
    let is_negation = negations::test(language);
    words.retain(|word| !is_negation(word));
    words
}

/// The entries that are one word each. The parts of a phrase are not stop words by themselves.
pub fn normalized(entries: &[impl AsRef<str>], language: Language) -> HashSet<String> {
    let words = entries.iter().map(|entry| plain_words(entry.as_ref(), language));
    words.filter(|words| words.len() == 1).flatten().collect()
}
