//! Delimited text: CSV, TSV and their kin.

use anyhow::Result;

use super::dialect::{self, NO_DELIMITER};
use super::header::{self, Heading};
use super::lines::Lines;
use super::parser::Parser;
use super::quotes::Mender;
use super::row_likeness::RowLikeness;
use super::{Layout, Reader, Request};
use crate::counting::counted;
use crate::data::feed::Feed;
use crate::data::rows::{Flaw, Rows, is_blank};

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
            let mut extent = record.width();
            if extent > width {
                extent -= record.cells().rev().take_while(|cell| is_blank(cell)).count();
            }
            if extent <= width {
                let flaw = (record.width() < width).then_some(Flaw::Short);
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
