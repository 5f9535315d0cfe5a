//! Formats with a row on each line: plain texts, and fastText's `__label__` lines.

use anyhow::Result;

use super::{Layout, Reader};
use crate::data::feed::{self, Feed, filled_lines, line_end, line_length};
use crate::data::rows::{Flaw, Rows};

const PREFIX: &str = "__label__";

pub fn is_fasttext(head: &[u8]) -> bool {
    let is_label = |word: &[u8]| {
        // In `__label__a,text` the comma is a delimiter.
        word.starts_with(PREFIX.as_bytes()) && !word[..word.len() - 1].contains(&b',')
    };
    let has_label = |line: &[u8]| {
        let mut words = line.split(u8::is_ascii_whitespace);
        words.next().is_some_and(is_label) || words.next_back().is_some_and(is_label)
    };
    // A first line without a label is a header, so this is a table.
    let mut lines = filled_lines(head).filter(|line| !line.starts_with(b"```"));
    lines.next().is_some_and(has_label)
}

pub struct Lines {
    feed: Feed,
    is_labelled: bool,
    line: usize,
    text: String,
}

impl Lines {
    pub fn plain(feed: Feed) -> Self {
        Lines { feed, is_labelled: false, line: 1, text: String::new() }
    }

    pub fn labelled(feed: Feed) -> Self {
        Lines { is_labelled: true, ..Lines::plain(feed) }
    }
}

impl Reader for Lines {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        if self.feed.whole_lines().is_empty() {
            self.feed.fill(self.line)?;
        }
        let bytes = self.feed.whole_lines();
        let mut at = 0;
        while at < bytes.len() {
            let end = at + line_length(&bytes[at..]);
            let line = feed::utf8(&bytes[at..end], self.line)?;
            if self.is_labelled {
                let (label, flaw) = take_label(line, &mut self.text);
                rows.push(self.line, flaw, [label, self.text.trim()])?;
            } else {
                rows.push(self.line, None, [line])?;
            }
            at = end + line_end(&bytes[end..]);
            self.line += 1;
        }
        self.feed.consume(at);
        Ok(!self.feed.at_end())
    }

    fn layout(&self) -> Layout {
        let names: &[&str] = if self.is_labelled { &["label", "text"] } else { &["text"] };
        let names = names.iter().map(|&name| name.into()).collect();
        Layout { names, is_unnamed: !self.is_labelled, ..Layout::default() }
    }
}

/// Returns a line's label, wherever it stands, and leaves the rest of the line in `text`.
fn take_label<'a>(line: &'a str, text: &mut String) -> (&'a str, Option<Flaw>) {
    let mut pieces = line.split(PREFIX);
    text.clear();
    text.push_str(pieces.next().unwrap_or_default());
    let (mut first, mut flaw) = (None, None);
    for piece in pieces {
        let (label, rest) = piece.split_once(char::is_whitespace).unwrap_or((piece, ""));
        let label = label.trim_end_matches(',');
        if *first.get_or_insert(label) != label {
            flaw = Some(Flaw::SeveralLabels);
        }
        text.push_str(rest);
    }
    (first.unwrap_or_default(), flaw)
}
