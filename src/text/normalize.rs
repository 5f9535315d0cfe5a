//! Spellings to plain words, so that two ways of writing a word count as one.

use icu_casemap::CaseMapper;

use super::Language;
use super::characters::{Class, NFKC, class, is_plain, unify};

/// Appends the plain word for a token's `spelling`: case-folded, in compatibility form, and
/// without invisible characters or optional vowel marks.
pub fn normalize(spelling: &str, language: Language, word: &mut String) {
    if spelling.is_ascii() && !(language.has_dotless_i() && spelling.contains('I')) {
        let start = word.len();
        word.push_str(spelling);
        word[start..].make_ascii_lowercase();
    } else if spelling.chars().all(is_plain) {
        word.push_str(spelling);
    } else if first_class(spelling) == Some(Class::Emoji) {
        normalize_emoji(spelling, word);
    } else {
        normalize_letters(spelling, language, word);
    }
}

/// Whether a plain word is `!`, `?`, `%` or a currency sign.
pub fn is_sign(word: &str) -> bool {
    first_class(word) == Some(Class::Sign)
}

/// Whether a plain word is a unit of a script without spaces.
pub fn is_unspaced(word: &str) -> bool {
    first_class(word) == Some(Class::Unspaced)
}

fn first_class(word: &str) -> Option<Class> {
    word.chars().next().map(class)
}

fn normalize_emoji(spelling: &str, word: &mut String) {
    for c in spelling.chars() {
        match c {
            // Joiners make a family of three people, and tags tell the flags of regions apart.
            '\u{200d}' | '\u{e0020}'..='\u{e007f}' => word.push(c),
            _ if class(c) == Class::Emoji => word.push(c),
            _ => {}
        }
    }
    word.truncate(word.trim_end_matches('\u{200d}').len());
}

pub(super) fn normalize_letters(spelling: &str, language: Language, word: &mut String) {
    let is_heard = |&c: &char| class(c) != Class::Silent;
    let heard = spelling.chars().filter(is_heard).map(|c| if c == '´' { '\'' } else { c });
    let compatible: String = NFKC.normalize_iter(heard).collect();
    let folded = if language.has_dotless_i() {
        CaseMapper::new().fold_turkic_string(&compatible)
    } else {
        CaseMapper::new().fold_string(&compatible)
    };
    let mut previous = ' ';
    // Folding can undo the composition, and compatibility forms can hold marks and spaces.
    for c in NFKC.normalize(&folded).chars().filter(is_heard) {
        match (previous, c) {
            ('i', '\u{307}') => {} // the dot that İ leaves behind outside Turkish
            (_, ' ' | '\u{653}'..='\u{655}') => {}
            _ => word.push(unify(c)),
        }
        previous = c;
    }
}

/// The plain words of a text.
pub(super) fn plain_words(text: &str, language: Language) -> Vec<String> {
    let mut words = Vec::new();
    super::for_each_token(text, |span| {
        let mut word = String::new();
        normalize(&text[span], language, &mut word);
        words.push(word);
    });
    words
}
