//! Where the words of a text begin and end. The rules are the same for every language.

use std::ops::Range;

use super::characters::{Class, class, is_flag_half};
use super::window::Window;

/// Calls `found` with the byte span of each word, emoji, unit of a script without spaces, and
/// sign, in order.
#[inline(always)]
pub fn for_each_token(text: &str, mut found: impl FnMut(Range<usize>)) {
    let mut at = 0;
    while at < text.len() {
        let Window { mut firsts, mut lasts, length } = Window::scan(&text.as_bytes()[at..]);
        while firsts != 0 {
            found(at + firsts.trailing_zeros() as usize..at + lasts.trailing_zeros() as usize + 1);
            firsts &= firsts - 1;
            lasts &= lasts.wrapping_sub(1);
        }
        at += length;
        if length == 0 {
            let Some(span) = next_token(text, at) else { return };
            at = span.end;
            found(span);
        }
    }
}

/// The Unicode path: the first token at or after byte `from`.
pub(super) fn next_token(text: &str, from: usize) -> Option<Range<usize>> {
    let mut chars = text[from..].chars();
    loop {
        let start = text.len() - chars.as_str().len();
        let first = chars.next()?;
        let rest = chars.as_str();
        let after = match class(first) {
            Class::Letter => after_word(rest),
            Class::Unspaced => after_unit(rest),
            Class::Emoji => after_emoji(first, rest),
            Class::Sign => rest,
            Class::Gap | Class::Mark | Class::Silent | Class::Apostrophe => continue,
        };
        return Some(start..text.len() - after.len());
    }
}

#[inline]
fn after_word(mut rest: &str) -> &str {
    loop {
        let mut chars = rest.chars();
        match chars.next().map(class) {
            Some(Class::Letter | Class::Mark | Class::Silent) => {}
            Some(Class::Apostrophe) if starts_with_letter(chars.as_str()) => {}
            _ => return rest,
        }
        rest = chars.as_str();
    }
}

fn starts_with_letter(text: &str) -> bool {
    text.chars().map(class).find(|&class| class != Class::Silent) == Some(Class::Letter)
}

#[inline]
fn after_unit(rest: &str) -> &str {
    let after = after_marks(rest);
    // The Thai and Lao vowel "am" is one character, or a ring above followed by "aa".
    let marks = &rest[..rest.len() - after.len()];
    if !marks.is_empty() && marks.contains(['\u{e4d}', '\u{ecd}']) {
        return after.strip_prefix(['\u{e32}', '\u{eb2}']).map_or(after, after_marks);
    }
    after
}

fn after_emoji(first: char, mut rest: &str) -> &str {
    if is_flag_half(first) {
        rest = rest.strip_prefix(is_flag_half).unwrap_or(rest);
    }
    loop {
        let after = after_marks(rest);
        let joined = rest[..rest.len() - after.len()].ends_with('\u{200d}');
        match after.strip_prefix(|c| class(c) == Class::Emoji) {
            Some(next) if joined => rest = next,
            _ => return after,
        }
    }
}

#[inline]
fn after_marks(mut rest: &str) -> &str {
    let mut chars = rest.chars();
    while matches!(chars.next().map(class), Some(Class::Mark | Class::Silent)) {
        rest = chars.as_str();
    }
    rest
}
