//! Rows on their way from the quote mender to the CSV parser.
//!
//! The parser steps through a cell byte by byte, which is most of the cost of reading long texts.
//! The mender has already found where a quoted cell ends, so a long one goes round the parser,
//! which sees an empty cell in its place.

use std::ops::Range;

const LONG: usize = 64;

#[derive(Default)]
pub struct Mended {
    /// Well-formed CSV, each row ended by LF.
    pub csv: Vec<u8>,
    /// The line on which each row starts.
    pub lines: Vec<usize>,
    pub long_cells: Vec<LongCell>,
    pub long_text: Vec<u8>,
    /// Where the last finished row ends in `csv`.
    finished: usize,
}

pub struct LongCell {
    pub row: usize,
    pub column: usize,
    /// Its place in `long_text`.
    pub text: Range<usize>,
}

impl Mended {
    /// Forgets all rows. `buffer` is memory to use again.
    pub fn restart(&mut self, buffer: Vec<u8>) {
        self.csv = buffer;
        self.csv.clear();
        // An empty line keeps the parser from dropping a BOM, and so seeing other rows than these.
        self.csv.push(b'\n');
        self.finished = 1;
        self.lines.clear();
        self.long_cells.clear();
        self.long_text.clear();
    }

    /// Adds a well-formed cell, given with its quotes.
    #[inline]
    pub fn push_quoted(&mut self, cell: &[u8], column: usize) {
        if cell.len() < LONG {
            return self.csv.extend_from_slice(cell);
        }
        let (mark, start) = (cell[0], self.long_text.len());
        let mut rest = &cell[1..cell.len() - 1];
        while let Some(pair) = memchr::memchr(mark, rest) {
            self.long_text.extend_from_slice(&rest[..=pair]);
            rest = &rest[pair + 2..];
        }
        self.long_text.extend_from_slice(rest);
        let text = start..self.long_text.len();
        self.long_cells.push(LongCell { row: self.lines.len(), column, text });
        self.csv.extend([mark, mark]);
    }

    /// Adds a cell in which quotes are text.
    pub fn push_literal(&mut self, text: &[u8], mark: u8) {
        self.csv.push(mark);
        for &byte in text {
            self.csv.extend(std::iter::repeat_n(byte, 1 + usize::from(byte == mark)));
        }
        self.csv.push(mark);
    }

    #[inline]
    pub fn finish_row(&mut self, line: usize) {
        self.csv.push(b'\n');
        self.lines.push(line);
        self.finished = self.csv.len();
    }

    /// Takes back a row whose end has not been read yet.
    pub fn drop_unfinished_row(&mut self) {
        self.csv.truncate(self.finished);
        self.long_cells.retain(|cell| cell.row < self.lines.len());
        self.long_text.truncate(self.long_cells.last().map_or(0, |cell| cell.text.end));
    }
}
