//! Plain words to the terms that a model counts.

use std::borrow::Cow;

use hashbrown::HashSet;
use moult::PartOfSpeech::{Adjective, Noun, Verb};
use serde::{Deserialize, Serialize};

use super::stem::Stemmer;
use super::{Language, is_sign, persian, stop};

/// Anything longer is no real word, and some stemmers take quadratic time over it.
const LONGEST_REDUCED_BYTES: usize = 128;

/// Which words are too common to count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum StopWords {
    /// None.
    #[default]
    Off,
    /// The language's own list, without its negations.
    BuiltIn,
    /// The user's list.
    Custom {
        /// The file that it came from.
        name: String,
        /// Its words, as written.
        words: Vec<String>,
    },
}

/// Which words count, and in what form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordRules {
    /// The language of the stop words, lemmas and stems.
    pub language: Language,
    /// The words to remove.
    pub stopwords: StopWords,
    /// Whether words become their dictionary forms.
    pub lemmatize: bool,
    /// Whether words become their stems.
    pub stem: bool,
    /// Whether words that hold a digit count.
    pub numbers: bool,
    /// Whether `!`, `?`, `%` and currency signs count.
    pub signs: bool,
}

impl Default for WordRules {
    /// Plain words, none removed or changed.
    fn default() -> Self {
        let (language, stopwords) = Default::default();
        Self { language, stopwords, lemmatize: false, stem: false, numbers: true, signs: false }
    }
}

type Lemmatizer = fn(&str) -> Cow<'_, str>;

/// Applies [`WordRules`] to one word at a time.
pub struct Reducer {
    stop_words: HashSet<String>,
    lemmatizer: Option<Lemmatizer>,
    stemmer: Option<Stemmer>,
    numbers: bool,
    signs: bool,
}

impl Reducer {
    pub fn new(rules: &WordRules) -> Reducer {
        Reducer {
            stop_words: match &rules.stopwords {
                StopWords::Off => HashSet::new(),
                StopWords::BuiltIn => stop::built_in(rules.language),
                StopWords::Custom { words, .. } => stop::normalized(words, rules.language),
            },
            lemmatizer: lemmatizer(rules.language).filter(|_| rules.lemmatize),
            stemmer: Stemmer::new(rules.language).filter(|_| rules.stem),
            numbers: rules.numbers,
            signs: rules.signs,
        }
    }

    /// The term for a plain word, never empty; `None` if the word is removed.
    pub fn term<'a>(&self, word: &'a str) -> Option<Cow<'a, str>> {
        let removed = word.is_empty()
            || self.stop_words.contains(word)
            || (!self.numbers && word.bytes().any(|byte| byte.is_ascii_digit()))
            || (!self.signs && is_sign(word));
        if removed {
            return None;
        }
        if word.len() > LONGEST_REDUCED_BYTES {
            return Some(Cow::Borrowed(word));
        }
        let lemma = self.lemmatizer.map_or(Cow::Borrowed(word), |lemma| lemma(word));
        Some(match (&self.stemmer, lemma) {
            (None, lemma) => lemma,
            (Some(stemmer), Cow::Borrowed(lemma)) => stemmer.stem(lemma),
            (Some(stemmer), Cow::Owned(lemma)) => Cow::Owned(stemmer.stem(&lemma).into_owned()),
        })
    }
}

pub(super) fn lemmatizer(language: Language) -> Option<Lemmatizer> {
    match language.code() {
        "en" => Some(english_lemma),
        "fa" => Some(persian::lemma),
        _ => None,
    }
}

/// With no sentence to tell the part of speech, the first reading that changes the word wins.
fn english_lemma(word: &str) -> Cow<'_, str> {
    let word = word.strip_suffix("'s").filter(|owner| !owner.is_empty()).unwrap_or(word);
    let reading = |part| Some(moult::lemmatize(word, part)).filter(|lemma| lemma != word);
    reading(Verb)
        .or_else(|| reading(Noun))
        // "Number" and "owner" are not comparatives.
        .or_else(|| reading(Adjective).filter(|_| !moult::is_noun(word)))
        .unwrap_or(Cow::Borrowed(word))
}
