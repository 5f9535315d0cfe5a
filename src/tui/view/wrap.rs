//! Breaks text into lines, as byte ranges, so that colours worked out on the whole text still fit.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::display::width;

/// At most `limit` lines of at most `cells`, broken after a space where there is one.
pub fn wrap(text: &str, cells: usize, limit: usize) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    while start < text.len() && lines.len() < limit {
        let (length, skip) = first_line(&text[start..], cells);
        lines.push(start..start + length);
        start += length + skip;
    }
    lines
}

/// The length of the first line, and of the break that ends it.
fn first_line(text: &str, cells: usize) -> (usize, usize) {
    let (mut used, mut after_space) = (0, None);
    for (at, grapheme) in text.grapheme_indices(true) {
        used += width(grapheme);
        if grapheme.ends_with('\n') || (grapheme == " " && used > cells) {
            return (at, grapheme.len());
        }
        if used > cells && at > 0 {
            return (after_space.unwrap_or(at), 0);
        }
        // Scripts of wide letters have no spaces, and may break anywhere.
        if grapheme == " " || width(grapheme) > 1 {
            after_space = Some(at + grapheme.len());
        }
    }
    (text.len(), 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_and_inside_words_that_are_too_long() {
        let text = "one two three\nabcdefghij 漢字漢字";
        let lines: Vec<&str> = wrap(text, 7, 9).into_iter().map(|line| &text[line]).collect();
        assert_eq!(lines, ["one two", "three", "abcdefg", "hij 漢", "字漢字"]);
    }
}
