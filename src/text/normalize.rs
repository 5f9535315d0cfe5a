//! Spellings to plain words, so that two ways of writing a word count as one.

use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use icu_casemap::CaseMapper;

use super::Language;
use super::characters::{Class, NFKC, class, unify};

/// Appends the plain word for a token's `spelling`: case-folded, in compatibility form, and
/// without invisible characters or optional vowel marks.
pub fn normalize(spelling: &str, language: Language, word: &mut String) {
    let start = word.len();
    let has_turkic_i = language.has_dotless_i() && spelling.contains(['I', 'İ', 'Ｉ']);
    if spelling.is_ascii() && !has_turkic_i {
        word.push_str(spelling);
        word[start..].make_ascii_lowercase();
    } else if first_class(spelling) == Some(Class::Emoji) {
        normalize_emoji(spelling, word);
    } else if has_turkic_i || push_plain_forms(spelling, word).is_none() {
        word.truncate(start);
        normalize_letters(spelling, language, word);
    }
}

/// The quick way, a character at a time. It gives up at one that depends on its neighbours.
fn push_plain_forms(spelling: &str, word: &mut String) -> Option<()> {
    for c in spelling.chars().filter(|&c| class(c) != Class::Silent) {
        word.push(plain_form(c)?);
    }
    Some(())
}

/// The one character that `c` always becomes, if there is one. It is worked out once.
fn plain_form(c: char) -> Option<char> {
    /// A surrogate, which is no character.
    const NONE: u16 = 0xd800;
    static FORMS: [AtomicU16; 0x1_0000] = [const { AtomicU16::new(0) }; 0x1_0000];

    let form = FORMS.get(c as usize)?;
    if form.load(Relaxed) == 0 {
        let mut plain = String::new();
        normalize_letters(c.encode_utf8(&mut [0; 4]), Language::default(), &mut plain);
        let found = match plain.encode_utf16().collect::<Vec<_>>()[..] {
            // Marks and Hangul jamo combine with what precedes them.
            [0x1100..=0x11ff] => NONE,
            [unit] if class(c) != Class::Mark => unit,
            _ => NONE,
        };
        form.store(found, Relaxed);
    }
    char::from_u32(form.load(Relaxed).into())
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
