//! Delimited text: CSV, TSV and their kin.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use csv::ByteRecord;

use super::dialect::{self, NO_DELIMITER};
use super::header::{self, Heading};
use super::lines::Lines;
use super::quotes::{Mender, Window};
use super::row_likeness::RowLikeness;
use super::{Layout, Reader, Request};
use crate::data::account::counted;
use crate::data::feed::{self, Feed};
use crate::data::rows::{Flaw, Rows, is_blank};

/// The CSV parser, fed with mended rows.
pub struct Parser {
    pub mender: Mender,
    csv: csv::Reader<VecDeque<u8>>,
    record: ByteRecord,
    lines: Vec<usize>,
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
        Parser { mender, csv, record: ByteRecord::new(), lines: Vec::new() }
    }

    /// Passes on up to `most` of the feed's whole rows. Returns how many bytes they took.
    pub fn parse(
        &mut self,
        feed: &Feed,
        most: usize,
        mut found: impl FnMut(Record) -> Result<()>,
    ) -> Result<usize> {
        let window = Window { bytes: feed.whole_lines(), is_last: feed.at_end() };
        let mut mended = Vec::from(std::mem::take(self.csv.get_mut()));
        // The empty line keeps the parser from dropping a BOM, and so seeing other rows than ours.
        mended.clear();
        mended.push(b'\n');
        self.lines.clear();
        let taken = self.mender.mend(window, most, &mut mended, &mut self.lines)?;
        *self.csv.get_mut() = mended.into();
        for &line in &self.lines {
            ensure!(self.csv.read_byte_record(&mut self.record)?, "line {line} cannot be read");
            let text = feed::utf8(self.record.as_slice(), line)?;
            let record = Record { text, bounds: &self.record, line };
            // A delimiter in the middle of a character leaves the joined cells valid.
            if !record.ranges().all(|range| text.is_char_boundary(range.end)) {
                return Err(feed::not_utf8(line));
            }
            if !(record.len() == 1 && text.starts_with("```")) {
                found(record)?;
            }
        }
        Ok(taken)
    }
}

/// One row's cells.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    text: &'a str,
    bounds: &'a ByteRecord,
    pub line: usize,
}

impl<'a> Record<'a> {
    fn len(self) -> usize {
        self.bounds.len()
    }

    fn ranges(self) -> impl DoubleEndedIterator<Item = std::ops::Range<usize>> {
        (0..self.len()).filter_map(|cell| self.bounds.range(cell))
    }

    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'a str> {
        self.ranges().map(|range| &self.text[range])
    }
}

struct Delimited {
    feed: Feed,
    parser: Parser,
    heading: Heading,
    surplus: String,
}

pub fn open(mut feed: Feed, request: Request) -> Result<Box<dyn Reader>> {
    let sample = dialect::sniff(&mut feed, request)?;
    if request.is_stream && sample.is_prose && request.options.header != Some(true) {
        return Ok(Box::new(Lines::plain(feed)));
    }
    let heading = header::find(&sample.rows, request)?;
    let width = heading.layout.names.len();
    let mut mender = Mender::new(sample.delimiter, request.options.quote);
    mender.likeness = Some(RowLikeness::new(&sample.rows, sample.delimiter, width, sample.tally));
    mender.keeps_empty_lines = sample.delimiter == NO_DELIMITER;
    Ok(Box::new(Delimited { feed, parser: Parser::new(mender), heading, surplus: String::new() }))
}

impl Reader for Delimited {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        let Delimited { feed, parser, heading, surplus } = self;
        let width = heading.layout.names.len().max(1);
        let delimiter = char::from(parser.mender.delimiter);
        let taken = parser.parse(feed, usize::MAX, |record| {
            if record.line < heading.first_line {
                return Ok(());
            }
            let mut extent = record.len();
            if extent > width {
                extent -= record.cells().rev().take_while(|cell| is_blank(cell)).count();
            }
            if extent <= width {
                let flaw = (record.len() < width).then_some(Flaw::Short);
                return rows.push(record.line, flaw, record.cells().take(width));
            }
            surplus.clear();
            for cell in record.cells().take(extent).skip(width - 1) {
                surplus.push_str(cell);
                surplus.push(delimiter);
            }
            surplus.pop();
            let cells = record.cells().take(width - 1).chain([surplus.as_str()]);
            rows.push(record.line, Some(Flaw::Surplus), cells)
        })?;
        feed.consume(taken);
        if feed.at_end() {
            return Ok(false);
        }
        // Rows are handed over before waiting for more, so that a pipe's answers keep up with it.
        if taken == 0 {
            feed.fill(parser.mender.line)?;
        }
        Ok(true)
    }

    fn layout(&self) -> Layout {
        let mut layout = self.heading.layout.clone();
        let tally = self.parser.mender.tally;
        if tally.strays > 0 {
            layout.notices.push(format!(
                "stray quotes in {} were read as text (first on line {})",
                counted(tally.strays, "cell"),
                tally.first_stray_line
            ));
        }
        layout
    }
}
