//! What each character does in a word. Unicode is asked once for each character that turns up.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{
    DefaultIgnorableCodePoint, EmojiModifier, ExtendedPictographic, GeneralCategory,
    GeneralCategoryGroup, LineBreak, RegionalIndicator, Script,
};
use icu_properties::{CodePointMapData, CodePointSetData};

pub const NFKC: ComposingNormalizerBorrowed = ComposingNormalizerBorrowed::new_nfkc();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Separates words.
    Gap,
    /// A letter or digit of a script that puts spaces between words.
    Letter,
    /// Belongs to the character before it.
    Mark,
    /// Neither splits a word nor changes it: invisible characters, skin tones, optional vowels.
    Silent,
    /// Part of a word between two letters, otherwise a gap.
    Apostrophe,
    /// A letter of a script without spaces.
    Unspaced,
    Emoji,
    /// `!`, `?`, `%` or a currency sign.
    Sign,
}

const CLASSES: [Class; 8] = {
    use Class::*;
    [Gap, Letter, Mark, Silent, Apostrophe, Unspaced, Emoji, Sign]
};
const CLASS_BITS: u8 = 0b111;
const KNOWN: u8 = 0x80;

/// One entry for each code point. Only the pages in use ever take up memory.
static TABLE: [AtomicU8; 0x11_0000] = [const { AtomicU8::new(0) }; 0x11_0000];

#[inline]
pub fn class(c: char) -> Class {
    CLASSES[usize::from(entry(c) & CLASS_BITS)]
}

/// Whether a code point is a letter, if it has been met before and is a letter or a gap.
#[inline]
pub fn letter_or_gap(code: usize) -> Option<bool> {
    let entry = TABLE[code].load(Relaxed);
    let is_letter = entry == KNOWN | Class::Letter as u8;
    (is_letter || entry == KNOWN | Class::Gap as u8).then_some(is_letter)
}

/// The one way in which a character that people write in several ways is kept.
pub fn unify(c: char) -> char {
    match c {
        '\u{64a}' | '\u{649}' => '\u{6cc}', // Arabic yeh and alef maksura: Persian yeh
        '\u{643}' => '\u{6a9}',             // Arabic kaf: Persian kaf
        '\u{6c0}' => '\u{647}',             // heh with the optional ezafe mark: heh
        '’' | '‘' | 'ʼ' | '´' => '\'',
        '؟' => '?',
        '٪' => '%',
        _ if !c.is_ascii() && is_decimal(c) => {
            // Unicode lays every script's digits out in order, from zero.
            let before = ('\0'..c).rev().take_while(|&other| is_decimal(other)).count();
            char::from(b'0' + (before % 10) as u8)
        }
        _ => c,
    }
}

#[inline]
fn entry(c: char) -> u8 {
    match TABLE[c as usize].load(Relaxed) {
        0 => learn(c),
        entry => entry,
    }
}

#[cold]
fn learn(c: char) -> u8 {
    let mut buffer = [0; 4];
    let compatible = NFKC.normalize(c.encode_utf8(&mut buffer));
    let class = match c {
        // As letters, these would turn "Nike™" into "niketm".
        '™' | '℠' | '®' | '©' => Class::Gap,
        _ if unify(c) == '\'' => Class::Apostrophe,
        _ => classify(unify(compatible.chars().next().unwrap_or(c))),
    };
    let entry = KNOWN | class as u8;
    TABLE[c as usize].store(entry, Relaxed);
    entry
}

fn classify(c: char) -> Class {
    let category = category(c);
    let is_mark = GeneralCategoryGroup::Mark.contains(category);
    match c {
        '\u{200b}' => Class::Gap, // zero-width space
        '\'' => Class::Apostrophe,
        '!' | '?' | '%' => Class::Sign,
        '\u{640}' => Class::Silent,           // tatweel
        '\u{653}'..='\u{655}' => Class::Mark, // madda and hamza, which make other letters
        '\u{591}'..='\u{6ff}' | '\u{897}'..='\u{8ff}' if is_mark => Class::Silent, // Hebrew, Arabic
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
            || CodePointSetData::new::<EmojiModifier>().contains(c) =>
        {
            Class::Silent
        }
        _ if is_mark => Class::Mark,
        _ if category == GeneralCategory::CurrencySymbol => Class::Sign,
        _ if category == GeneralCategory::DecimalNumber => Class::Letter,
        _ if CodePointSetData::new::<ExtendedPictographic>().contains(c) || is_flag_half(c) => {
            Class::Emoji
        }
        _ if !GeneralCategoryGroup::Letter
            .union(GeneralCategoryGroup::Number)
            .contains(category) =>
        {
            Class::Gap
        }
        _ if is_written_without_spaces(c) => Class::Unspaced,
        _ => Class::Letter,
    }
}

pub fn is_flag_half(c: char) -> bool {
    CodePointSetData::new::<RegionalIndicator>().contains(c)
}

fn is_written_without_spaces(c: char) -> bool {
    let script = CodePointMapData::<Script>::new().get(c);
    // These line-break classes hold Thai, Lao, Khmer and Myanmar, and the long-vowel sign of kana.
    let breaks = CodePointMapData::<LineBreak>::new().get(c);
    matches!(script, Script::Han | Script::Hiragana | Script::Katakana)
        || matches!(breaks, LineBreak::ComplexContext | LineBreak::ConditionalJapaneseStarter)
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn is_decimal(c: char) -> bool {
    category(c) == GeneralCategory::DecimalNumber
}
