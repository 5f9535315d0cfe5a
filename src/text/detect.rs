//! Which language a dataset is in.

use whatlang::{Lang, Script};

use super::normalize::plain_words;
use super::{Language, stop};

/// More text than this takes longer and seldom changes the answer.
const SAMPLE_BYTES: usize = 4096;

impl Language {
    /// The language of `sample`, which should join text from many rows.
    pub fn detect(sample: &str) -> Language {
        let sample = &sample[..sample.floor_char_boundary(SAMPLE_BYTES)];
        let Some(found) = whatlang::detect(sample) else { return Language::default() };
        let guess = Language::from_detector(found.lang());
        let english = Language::from_detector(Lang::Eng);
        if found.script() != Script::Latin || guess == english {
            return guess;
        }

        // Letter sequences mislead on names, keywords and tiny files, so a guess needs the support
        // of the language's little words, or of letters that English lacks.
        let words = plain_words(sample, guess);
        let is_accented = |word: &&String| word.chars().any(|c| !c.is_ascii() && c.is_alphabetic());
        let accented = words.iter().filter(is_accented).count();
        let little_words = |language| {
            let list = stop::built_in(language);
            words.iter().filter(|word| word.len() > 1 && list.contains(word.as_str())).count()
        };
        let (own, of_english) = (little_words(guess), little_words(english));
        let is_common = |count: usize| count * 20 > words.len();
        let supported = if guess.has_stop_words() {
            own > of_english && is_common(own)
        } else {
            found.is_reliable() && !is_common(of_english)
        };
        if supported || (is_common(accented) && accented > of_english) { guess } else { english }
    }
}
