//! Finds where rows end, and rewrites stray quotes, so that the CSV parser sees only sound rows.
//!
//! Left alone, a CSV parser lets a quote at the start of a cell swallow every line up to the next
//! quote. Here such a quote counts only if its partner ends a cell, and the lines between them are
//! not rows of their own.

use anyhow::{Result, ensure};
use memchr::{memchr, memchr_iter, memchr3, memrchr2};

use super::mended::Mended;
use super::row_likeness::RowLikeness;
use crate::data::feed::{count_line_ends, line_end, line_length};
use crate::data::{Quote, limits};

/// How far, in bytes and in quotes, to look for the end of a cell whose quotes are not doubled.
const LOOSE_BYTES: usize = 16 << 10;
const LOOSE_QUOTES: usize = 32;
/// More separators than this in one row would take the parser gigabytes.
const MOST_SEPARATORS: usize = 4_000_000;

/// What a quote at the start of a cell turns out to be.
enum Opening {
    /// A well-formed cell that closes at `close`, `breaks` lines further down.
    Sound { close: usize, breaks: usize },
    /// A quoted cell whose inner quotes were not doubled.
    Loose { close: usize },
    /// Part of the text.
    Stray,
    /// It depends on bytes that have not been read yet.
    Unknown,
}

/// Whole lines of input.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    pub bytes: &'a [u8],
    /// Whether the input ends here.
    pub is_last: bool,
}

/// What has been met so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub strays: usize,
    pub first_stray_line: usize,
    pub multiline_cells: usize,
}

pub struct Mender {
    pub delimiter: u8,
    quote: Option<Quote>,
    /// Absent while the file is only sampled; any well-formed cell is then believed.
    pub likeness: Option<RowLikeness>,
    /// Whether an empty line is a row, as it is in a table of one column.
    pub keeps_empty_lines: bool,
    /// The line on which the next row starts.
    pub line: usize,
    pub tally: Tally,
}

impl Mender {
    pub fn new(delimiter: u8, quote: Option<Quote>) -> Self {
        let tally = Tally::default();
        Mender { delimiter, quote, likeness: None, keeps_empty_lines: false, line: 1, tally }
    }

    pub fn mark(&self) -> Option<u8> {
        match self.quote {
            Some(Quote::Off) => None,
            Some(Quote::Single) => Some(b'\''),
            _ => Some(b'"'),
        }
    }

    /// Passes up to `most` whole rows to `out`. Returns how many bytes they took.
    pub fn mend(&mut self, window: Window, most: usize, out: &mut Mended) -> Result<usize> {
        let mut at = 0;
        while at < window.bytes.len() && out.lines.len() < most {
            let (line, tally) = (self.line, self.tally);
            if line_end(&window.bytes[at..]) == 0 {
                let Some(end) = self.row(window, at, out)? else {
                    (self.line, self.tally) = (line, tally);
                    out.drop_unfinished_row();
                    break;
                };
                self.check_size(&window.bytes[at..end], line)?;
                out.finish_row(line);
                at = end;
            } else if self.keeps_empty_lines {
                out.push_literal(b"", self.mark().unwrap_or(b' '));
                out.finish_row(line);
            } else {
                let more = window.bytes[at..].windows(2).take_while(|pair| pair == b"\n\n").count();
                (at, self.line) = (at + more, line + more);
            }
            at += line_end(&window.bytes[at..]);
            self.line += 1;
        }
        Ok(at)
    }

    fn check_size(&self, row: &[u8], line: usize) -> Result<()> {
        if row.len() > MOST_SEPARATORS {
            limits::check_row(row.len(), line)?;
            if memchr_iter(self.delimiter, row).count() > MOST_SEPARATORS {
                limits::check_columns(MOST_SEPARATORS)?;
            }
        }
        Ok(())
    }

    /// Writes the row that begins at `start`, and returns its end if that lies in the window.
    fn row(&mut self, window: Window, start: usize, out: &mut Mended) -> Result<Option<usize>> {
        let bytes = window.bytes;
        let mark = self.mark().unwrap_or(b'\n');
        let (mut at, mut copied, mut column) = (start, start, 0);
        loop {
            let open = memchr3(mark, b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |n| at + n);
            if open == bytes.len() || line_end(&bytes[open..]) > 0 {
                out.csv.extend_from_slice(&bytes[copied..open]);
                return Ok(Some(open));
            }
            let cell = open - self.spaces(bytes[start..open].iter().rev());
            if cell > start && bytes[cell - 1] != self.delimiter {
                at = open + 1;
                continue;
            }
            out.csv.extend_from_slice(&bytes[copied..cell]);
            column += bytes[copied..cell].iter().filter(|&&byte| byte == self.delimiter).count();
            at = match self.opening(window, open, mark)? {
                Opening::Unknown => return Ok(None),
                Opening::Sound { close, breaks } => {
                    out.push_quoted(&bytes[open..=close], column);
                    self.line += breaks;
                    self.tally.multiline_cells += usize::from(breaks > 0);
                    self.after(bytes, close)
                }
                Opening::Loose { close } => {
                    self.write_literally(&bytes[open + 1..close], mark, out);
                    self.after(bytes, close)
                }
                Opening::Stray => {
                    let length = memchr3(self.delimiter, b'\n', b'\r', &bytes[open..]);
                    let end = length.map_or(bytes.len(), |length| open + length);
                    self.write_literally(&bytes[cell..end], mark, out);
                    end
                }
            };
            copied = at;
        }
    }

    fn write_literally(&mut self, text: &[u8], mark: u8, out: &mut Mended) {
        if self.tally.strays == 0 {
            self.tally.first_stray_line = self.line;
        }
        self.tally.strays += 1;
        self.line += count_line_ends(text);
        out.push_literal(text, mark);
    }

    fn spaces<'a>(&self, bytes: impl Iterator<Item = &'a u8>) -> usize {
        bytes.take_while(|&&byte| byte == b' ' && byte != self.delimiter).count()
    }

    /// The first position past the quote at `close` and any spaces.
    fn after(&self, bytes: &[u8], close: usize) -> usize {
        close + 1 + self.spaces(bytes[close + 1..].iter())
    }

    fn ends_cell(&self, bytes: &[u8], close: usize) -> bool {
        bytes.get(self.after(bytes, close)).is_none_or(|&next| self.is_edge(next))
    }

    fn is_edge(&self, byte: u8) -> bool {
        byte == self.delimiter || matches!(byte, b'\n' | b'\r')
    }

    fn opening(&self, window: Window, open: usize, mark: u8) -> Result<Opening> {
        let bytes = window.bytes;
        let (mut from, mut spans_lines) = (open + 1, false);
        loop {
            let rest = &bytes[from..];
            let found =
                if spans_lines { memchr(mark, rest) } else { memchr3(mark, b'\n', b'\r', rest) };
            let Some(at) = found.map(|found| from + found) else { break };
            if bytes[at] != mark {
                if self.quote == Some(Quote::Line) {
                    return Ok(self.loose(window, open, mark));
                }
                (from, spans_lines) = (at + 1, true);
            } else if bytes.get(at + 1) == Some(&mark) {
                from = at + 2;
            } else if !self.ends_cell(bytes, at) {
                return Ok(self.loose(window, open, mark));
            } else if spans_lines && self.hides_rows(bytes, open, at)? {
                return Ok(Opening::Stray);
            } else {
                let breaks = if spans_lines { count_line_ends(&bytes[open..at]) } else { 0 };
                return Ok(Opening::Sound { close: at, breaks });
            }
        }
        if !window.is_last {
            return Ok(Opening::Unknown);
        }
        // Where cells do span lines, the rest of a cell that was cut off must not become rows.
        if let Some(likeness) = self.likeness.as_ref().filter(|l| l.has_multiline_cells(self.tally))
        {
            let rest = &bytes[open + line_length(&bytes[open..])..];
            ensure!(
                rest.trim_ascii().is_empty() || likeness.share(rest, self.tally) > 0.5,
                "the quote that opens on line {} is never closed. Close it or, if each line is a \
                 row, use --quote line",
                self.line
            );
        }
        Ok(Opening::Stray)
    }

    /// Whether the well-formed cell from `open` to `close` is really rows between two stray quotes.
    fn hides_rows(&self, bytes: &[u8], open: usize, close: usize) -> Result<bool> {
        let (Some(likeness), None) = (&self.likeness, self.quote) else { return Ok(false) };
        if likeness.share(lines_around(bytes, open, close), self.tally) < 0.9 {
            return Ok(false);
        }
        ensure!(
            likeness.has_strays(self.tally) && !likeness.has_multiline_cells(self.tally),
            "lines {} to {} lie within one pair of quotes, yet each looks like a row. Use --quote \
             line if they are rows, or --quote on if they are one text",
            self.line,
            self.line + count_line_ends(&bytes[open..close])
        );
        Ok(true)
    }

    /// Looks for the end of a cell like `"she said "no", twice"`.
    fn loose(&self, window: Window, open: usize, mark: u8) -> Opening {
        let bytes = window.bytes;
        let rest = &bytes[open + 1..bytes.len().min(open + LOOSE_BYTES)];
        let spans_lines = self.quote != Some(Quote::Line) && self.likeness.is_some();
        let rest = if spans_lines { rest } else { &rest[..line_length(rest)] };
        for (inner, close) in memchr_iter(mark, rest).map(|n| open + 1 + n).enumerate() {
            if inner == LOOSE_QUOTES || self.is_edge(bytes[close - 1]) {
                return Opening::Stray;
            }
            if inner % 2 == 0 && self.ends_cell(bytes, close) {
                let are_rows = |likeness: &RowLikeness| {
                    likeness.share(lines_around(bytes, open, close), self.tally) > 0.5
                };
                let is_one_line = line_length(rest) >= close - open;
                let is_cell = is_one_line || !self.likeness.as_ref().is_some_and(are_rows);
                return if is_cell { Opening::Loose { close } } else { Opening::Stray };
            }
        }
        let saw_enough = !spans_lines || window.is_last || open + LOOSE_BYTES <= bytes.len();
        if saw_enough { Opening::Stray } else { Opening::Unknown }
    }
}

/// The whole lines that hold the bytes from `open` to `close`.
fn lines_around(bytes: &[u8], open: usize, close: usize) -> &[u8] {
    let start = memrchr2(b'\n', b'\r', &bytes[..open]).map_or(0, |at| at + 1);
    &bytes[start..close + line_length(&bytes[close..])]
}
