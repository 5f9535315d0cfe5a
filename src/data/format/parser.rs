//! Cuts mended rows into cells, with the csv crate.

use std::collections::VecDeque;
use std::ops::Range;

use anyhow::{Result, ensure};
use csv::ByteRecord;

use super::mended::{LongCell, Mended};
use super::quotes::{Mender, Window};
use crate::data::feed::{self, Feed};

pub struct Parser {
    pub mender: Mender,
    mended: Mended,
    csv: csv::Reader<VecDeque<u8>>,
    record: ByteRecord,
}

impl Parser {
    pub fn new(mender: Mender) -> Self {
        let csv = csv::ReaderBuilder::new()
            .delimiter(mender.delimiter)
            .quoting(mender.mark().is_some())
            .quote(mender.mark().unwrap_or(b'"'))
            .has_headers(false)
            .flexible(true)
            .from_reader(VecDeque::new());
        Parser { mender, mended: Mended::default(), csv, record: ByteRecord::new() }
    }

    /// Passes on up to `most` of the feed's whole rows. Returns how many bytes they took.
    pub fn parse(
        &mut self,
        feed: &Feed,
        most: usize,
        mut found: impl FnMut(&Record) -> Result<()>,
    ) -> Result<usize> {
        let Parser { mender, mended, csv, record } = self;
        let window = Window { bytes: feed.whole_lines(), is_last: feed.at_end() };
        mended.restart(std::mem::take(csv.get_mut()).into());
        let taken = mender.mend(window, most, mended)?;
        *csv.get_mut() = std::mem::take(&mut mended.csv).into();

        let long_text = simdutf8::basic::from_utf8(&mended.long_text).unwrap_or_else(|_| {
            mended.long_text.utf8_chunks().next().map_or("", |chunk| chunk.valid())
        });
        let mut long_cells = mended.long_cells.as_slice();
        for (row, &line) in mended.lines.iter().enumerate() {
            ensure!(csv.read_byte_record(record)?, "line {line} cannot be read");
            let own = long_cells.iter().take_while(|cell| cell.row == row).count();
            let long;
            (long, long_cells) = long_cells.split_at(own);
            let text = feed::utf8(record.as_slice(), line)?;
            let record = Record { text, bounds: record, long_text, long, line };
            // Each cell must be whole characters, and a long one must lie in the valid text.
            if !record.ranges().all(|range| text.is_char_boundary(range.end))
                || !long.iter().all(|cell| long_text.is_char_boundary(cell.text.end))
            {
                return Err(feed::not_utf8(line));
            }
            let is_code_fence = record.width() == 1 && text.starts_with("```");
            if !is_code_fence {
                found(&record)?;
            }
        }
        Ok(taken)
    }
}

/// One row's cells.
pub struct Record<'a> {
    text: &'a str,
    bounds: &'a ByteRecord,
    long_text: &'a str,
    long: &'a [LongCell],
    pub line: usize,
}

impl Record<'_> {
    pub fn width(&self) -> usize {
        self.bounds.len()
    }

    fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.width()).filter_map(|column| self.bounds.range(column))
    }

    #[inline]
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> {
        (0..self.width()).map(|column| {
            match self.long.binary_search_by_key(&column, |cell| cell.column) {
                Ok(found) => &self.long_text[self.long[found].text.clone()],
                Err(_) => &self.text[self.bounds.range(column).unwrap_or_default()],
            }
        })
    }
}
