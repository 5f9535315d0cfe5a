//! One face for the two libraries of Snowball stemmers.

use std::borrow::Cow;

use super::Language;
use super::characters::unify;

pub struct Stemmer {
    language: Language,
    library: Library,
}

enum Library {
    RustStemmers(rust_stemmers::Stemmer),
    Snowball(snowball_stemmers_rs::Stemmer),
}

impl Stemmer {
    pub fn new(language: Language) -> Option<Stemmer> {
        let library = rust_stemmer(language).or_else(|| snowball_stemmer(language))?;
        Some(Stemmer { language, library })
    }

    /// The stem of a plain word; never empty.
    pub fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        let stem = match self.language.code() {
            "ar" => {
                // Plain words have Persian yeh and kaf, which the Arabic rules do not know.
                let arabic = word.replace('\u{6cc}', "\u{64a}").replace('\u{6a9}', "\u{643}");
                self.run(&arabic).chars().map(unify).collect()
            }
            "fr" | "it" => self.run(without_elision(word)),
            // Endings follow a name after an apostrophe: Ankara'da.
            "tr" => self.run(word.split('\'').next().unwrap_or(word)),
            _ => self.run(word),
        };
        if stem.is_empty() { Cow::Borrowed(word) } else { stem }
    }

    fn run<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match &self.library {
            Library::RustStemmers(stemmer) => stemmer.stem(word),
            Library::Snowball(stemmer) => stemmer.stem(word),
        }
    }
}

/// Takes the article or pronoun off "l'amour" and "dell'arte", but not the negation off "n'est".
fn without_elision(word: &str) -> &str {
    match word.split_once('\'') {
        Some((elided, rest)) if elided.len() <= "quell".len() && elided != "n" => rest,
        _ => word,
    }
}

fn rust_stemmer(language: Language) -> Option<Library> {
    use rust_stemmers::Algorithm::*;
    let algorithm = match language.code() {
        "ar" => Arabic,
        "da" => Danish,
        "de" => German,
        "en" => English,
        "es" => Spanish,
        "fi" => Finnish,
        "fr" => French,
        "hu" => Hungarian,
        "it" => Italian,
        "nl" => Dutch,
        "no" => Norwegian,
        "pt" => Portuguese,
        "ru" => Russian,
        "sv" => Swedish,
        "ta" => Tamil,
        "tr" => Turkish,
        // Its Greek stemmer panics on ordinary words, and its Romanian one knows no ș or ț.
        _ => return None,
    };
    Some(Library::RustStemmers(rust_stemmers::Stemmer::create(algorithm)))
}

fn snowball_stemmer(language: Language) -> Option<Library> {
    use snowball_stemmers_rs::Algorithm::*;
    let algorithm = match language.code() {
        "ca" => Catalan,
        "cs" => Czech,
        "el" => Greek,
        "eo" => Esperanto,
        "et" => Estonian,
        "eu" => Basque,
        "fa" => Persian,
        "ga" => Irish,
        "hi" => Hindi,
        "hr" | "sr" => Serbian,
        "hy" => Armenian,
        "id" => Indonesian,
        "lt" => Lithuanian,
        "ne" => Nepali,
        "pl" => Polish,
        "ro" => Romanian,
        "st" => Sesotho,
        "uk" => Ukrainian,
        "yi" => Yiddish,
        _ => return None,
    };
    Some(Library::Snowball(snowball_stemmers_rs::Stemmer::create(algorithm)))
}
