//! JSON Lines and JSON arrays. Both are objects one after another, so one reader takes either.

use anyhow::{Result, bail};
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::json_row::JsonRow;
use super::{Layout, Reader};
use crate::data::feed::{self, Feed, count_line_ends, line_length};
use crate::data::rows::{Flaw, Rows};
use crate::data::{limits, names};

/// Each mend parses the row again, so their number is bounded.
const MOST_MENDS: usize = 200;

pub fn is_json(head: &[u8]) -> bool {
    let at = all_filler(head);
    let mut marks = head[at..].iter().filter(|byte| !byte.is_ascii_whitespace());
    match (marks.next(), marks.next()) {
        (Some(b'{'), Some(b'"' | b'}')) => true,
        (Some(b'"'), _) | (None, _) => head[..at].trim_ascii_start().starts_with(b"["),
        _ => false,
    }
}

/// The length of what `bytes` start with, if it only stands between objects.
fn filler(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b' ', ..] => Some(bytes.iter().take_while(|&&byte| byte == b' ').count()),
        [b'\t' | b'\r' | b'\n' | b',' | b'[' | b']' | 0x1a | 0x1e, ..] => Some(1),
        [0xef, 0xbb, 0xbf, ..] => Some(3),
        [b'/', b'/', ..] | [b'#', ..] | [b'`', b'`', b'`', ..] => Some(line_length(bytes)),
        _ => None,
    }
}

fn all_filler(bytes: &[u8]) -> usize {
    let mut at = 0;
    while let Some(length) = filler(&bytes[at..]) {
        at += length;
    }
    at
}

/// The length of the value that `bytes` start with.
fn value_length(bytes: &[u8]) -> serde_json::Result<usize> {
    let mut values = Deserializer::from_slice(bytes).into_iter::<IgnoredAny>();
    values.next().transpose()?;
    Ok(values.byte_offset())
}

/// The same, after blanking out what people and Python write but JSON forbids: a comma before a
/// closing bracket, and NaN.
fn mended_value_length(bytes: &mut [u8]) -> serde_json::Result<usize> {
    for _ in 0..MOST_MENDS {
        let error = match value_length(bytes) {
            Err(error) if error.is_syntax() => error,
            done => return done,
        };
        let (before, rest) = bytes.split_at_mut(offset(bytes, &error));
        match (before.iter_mut().rfind(|byte| !byte.is_ascii_whitespace()), rest) {
            (Some(comma @ b','), [b'}' | b']', ..]) => *comma = b' ',
            (_, rest @ [b'N', b'a', b'N', ..]) => rest[..3].copy_from_slice(b"\"\" "),
            _ => return Err(error),
        }
    }
    value_length(bytes)
}

/// Where in `bytes` an error lies.
fn offset(bytes: &[u8], error: &serde_json::Error) -> usize {
    let above = memchr::memchr_iter(b'\n', bytes).take(error.line().saturating_sub(1)).last();
    (above.map_or(0, |end| end + 1) + error.column()).saturating_sub(1).min(bytes.len())
}

pub struct Json {
    feed: Feed,
    row: JsonRow,
    line: usize,
    is_array: bool,
    /// Bytes parsed in vain past the ends of bad lines. Unbounded, this would be quadratic.
    overrun: usize,
}

impl Json {
    pub fn open(feed: Feed) -> Result<Self> {
        let mut json = Json { feed, row: JsonRow::default(), line: 1, is_array: false, overrun: 0 };
        json.unwrap_rows()?;
        Ok(json)
    }

    /// Narrows a document such as `{"data": [{…}, {…}]}` to its longest array of objects.
    fn unwrap_rows(&mut self) -> Result<()> {
        let start = all_filler(self.feed.pending());
        let (before, rest) = self.feed.pending().split_at(start);
        if before.contains(&b'[') || !rest.starts_with(b"{") {
            return Ok(());
        }
        self.line += count_line_ends(before);
        self.feed.consume(start);
        while !self.feed.at_end() && value_length(self.feed.pending()).is_err_and(|e| e.is_eof()) {
            self.feed.fill(1)?;
        }
        let Ok(length) = value_length(self.feed.pending()) else { return Ok(()) };
        self.feed.fill_to(length + 1024)?;
        let bytes = self.feed.pending();
        if !self.feed.at_end() || length + all_filler(&bytes[length..]) < bytes.len() {
            return Ok(());
        }
        let mut longest = 0..0;
        let mut at = 1;
        while at < length {
            if !matches!(bytes[at], b'"' | b'[' | b'{') {
                at += 1;
                continue;
            }
            let value = at..at + value_length(&bytes[at..])?;
            let holds_rows = bytes[at] == b'[' && bytes[at + 1..].trim_ascii().starts_with(b"{");
            at = value.end;
            if holds_rows && value.len() > longest.len() {
                longest = value;
            }
        }
        if longest.len() * 2 > length {
            self.line += count_line_ends(&bytes[..longest.start]);
            self.feed.consume(longest.start);
            self.feed.truncate(longest.len());
        }
        Ok(())
    }

    /// Reads the object that the feed starts with, and returns its length if all of it is there.
    fn object(&mut self, rows: &mut Rows) -> Result<Option<usize>> {
        let length = mended_value_length(self.feed.pending_mut());
        let (bytes, line) = (self.feed.pending(), self.line);
        let error = match length {
            Ok(length) if bytes[0] == b'{' => {
                match self.row.parse(feed::utf8(&bytes[..length], line)?) {
                    Ok(()) => rows.push(line, None, self.row.cells())?,
                    Err(error) if error.to_string().starts_with("recursion limit") => bail!(
                        "line {line} is nested deeper than the limit of 127 levels. Save only the \
                         label and text fields"
                    ),
                    Err(_) => rows.push(line, Some(Flaw::NotJson), [])?,
                }
                limits::check_columns(self.row.names().len())?;
                return Ok(Some(length));
            }
            Ok(_) if self.is_array => bail!(
                "line {line} holds a value that is not an object. Each row must look like \
                 {{\"label\": \"…\", \"text\": \"…\"}}"
            ),
            // A value that the window cuts off may look wrong rather than unfinished.
            Err(error)
                if !self.feed.at_end()
                    && (error.is_eof() || offset(bytes, &error) + 8 > bytes.len()) =>
            {
                return Ok(None);
            }
            other => other.err(),
        };
        // In JSON Lines a bad line costs only itself. Elsewhere, nothing says where the row ends.
        let length = line_length(bytes);
        self.overrun +=
            error.as_ref().map_or(0, |error| offset(bytes, error).saturating_sub(length));
        let is_lost = self.is_array || self.overrun > limits::ROW_BYTES;
        if let Some(error) = error
            && (is_lost || bytes[..length].trim_ascii() == b"{")
        {
            let line = line + error.line().saturating_sub(1);
            let error = error.to_string();
            let cause = error.split(" at line").next().unwrap_or_default();
            bail!("line {line} is not valid JSON ({cause}). Mend it, or export the file again");
        }
        if length == bytes.len() && !self.feed.at_end() {
            return Ok(None);
        }
        feed::utf8(&bytes[..length], line)?;
        rows.push(line, Some(Flaw::NotJson), [])?;
        Ok(Some(length))
    }
}

impl Reader for Json {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        let before = rows.len();
        loop {
            let bytes = self.feed.pending();
            // A comment, a BOM or a CR LF may be cut in two at the end of the window.
            let is_whole = |length| self.feed.at_end() || length + 2 < bytes.len();
            let length = match filler(bytes) {
                Some(length) if is_whole(length) => {
                    self.is_array |= bytes[0] == b'[';
                    self.line += usize::from(feed::line_end(bytes) == 1);
                    self.feed.consume(length);
                    continue;
                }
                None if !bytes.is_empty() && is_whole(0) => self.object(rows)?,
                _ => None,
            };
            let Some(length) = length else { break };
            self.line += count_line_ends(&self.feed.pending()[..length]);
            self.feed.consume(length);
        }
        if self.feed.at_end() {
            return Ok(false);
        }
        if rows.len() == before {
            self.feed.fill(self.line)?;
        }
        Ok(true)
    }

    fn layout(&self) -> Layout {
        let keys = self.row.names();
        let names = names::complete(keys.iter().map(String::as_str), keys.len());
        Layout { names, ..Layout::default() }
    }
}
