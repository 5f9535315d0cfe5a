//! Users' text must not steer the terminal or push a column out of line, whatever it holds.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

const JOINER: char = '\u{200D}';
const FIRST_EMOJI: char = '\u{2190}';
const LEFT_TO_RIGHT_MARK: char = '\u{200E}';
/// No real script needs more characters than this for one cell; it bounds the work of `clip`.
const CHARS_PER_CELL: usize = 12;

/// `text` as one inert line: breaks and tabs become spaces, other control codes become `�`, and
/// direction overrides go. Right-to-left text is closed off so that it cannot reorder what follows.
pub fn sanitize(text: &str) -> Cow<'_, str> {
    if is_printable_ascii(text) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 3);
    let mut right_to_left = false;
    for c in text.chars().filter(|&c| !steers_direction(c)) {
        // Some terminals take any joiner for an emoji's, and fold the next letter into its cell.
        if c == JOINER && safe.chars().next_back().is_none_or(|before| before < FIRST_EMOJI) {
            continue;
        }
        right_to_left = c != LEFT_TO_RIGHT_MARK && (right_to_left || is_right_to_left(c));
        safe.push(match c {
            '\t'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => ' ',
            c if c.is_control() => char::REPLACEMENT_CHARACTER,
            c => c,
        });
    }
    if right_to_left {
        safe.push(LEFT_TO_RIGHT_MARK);
    }
    Cow::Owned(safe)
}

/// How many cells `text` takes once sanitised. Letters are measured one by one, since width tables
/// count lam and alef together as one cell, where terminals give each its own.
pub fn width(text: &str) -> usize {
    if is_printable_ascii(text) {
        return text.len();
    }
    sanitize(text).graphemes(true).map(UnicodeWidthStr::width).sum()
}

/// `text` sanitised and cut to at most `cells`, ending in `…` if anything was cut.
/// Only the start of a huge text is looked at.
pub fn clip(text: &str, cells: usize) -> String {
    if cells == 0 {
        return String::new();
    }
    let limit = cells.saturating_add(1).saturating_mul(CHARS_PER_CELL);
    let end = text.char_indices().nth(limit).map_or(text.len(), |(at, _)| at);
    let safe = sanitize(&text[..end]);
    if end == text.len() && width(&safe) <= cells {
        return safe.into_owned();
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < cells
    };
    let kept: String = safe.graphemes(true).take_while(fits).chain(["…"]).collect();
    sanitize(&kept).into_owned()
}

/// `text` clipped, then filled with spaces on the right to exactly `cells`.
pub fn pad(text: &str, cells: usize) -> String {
    let clipped = clip(text, cells);
    let fill = " ".repeat(cells.saturating_sub(width(&clipped)));
    clipped + &fill
}

/// `text` clipped, then filled with spaces on the left to exactly `cells`.
pub fn pad_left(text: &str, cells: usize) -> String {
    let clipped = clip(text, cells);
    " ".repeat(cells.saturating_sub(width(&clipped))) + &clipped
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn steers_direction(c: char) -> bool {
    matches!(c, '\u{61C}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'
        | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn t1_codes_are_inert() {
        assert_eq!(sanitize("żółć漢字\x1b[31m\u{202E}\ta\nb"), "żółć漢字�[31m a b");
    }

    #[test]
    fn t5_lam_and_alef_keep_a_cell_each() {
        assert_eq!(sanitize("اسل\u{200D}ام"), "اسلام\u{200E}");
        assert_eq!(width("اسلام"), 5);
    }

    #[test]
    fn wide_letters_are_never_cut_in_half() {
        assert_eq!(pad("漢字漢字", 6), "漢字… ");
        assert_eq!(pad_left("漢字", 5), " 漢字");
        assert_eq!(clip(&"a".repeat(10_000), 4), "aaa…");
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn padded_text_is_exactly_as_wide_as_asked(text in any::<String>(), cells in 0..24usize) {
            let padded = pad(&text, cells);
            prop_assert_eq!(width(&clip(&text, cells)) + padded.len() - clip(&text, cells).len(), cells);
            prop_assert!(!padded.contains(char::is_control));
            let once = sanitize(&text);
            prop_assert_eq!(sanitize(&once), once.clone());
        }
    }
}
