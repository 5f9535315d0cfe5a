//! Finds the delimiter: the one that cuts the first rows most evenly, and least like prose.

use anyhow::{Result, ensure};

use super::Request;
use super::header::{TOP_ROWS, is_known_name};
use super::parser::Parser;
use super::quotes::{Mender, Tally};
use crate::data::feed::Feed;
use crate::data::limits;
use crate::data::rows::Rows;
use crate::data::shape::{commonest, glimpse, words};

/// Stands in for the delimiter of a table with one column. It never occurs in UTF-8.
pub const NO_DELIMITER: u8 = 0xff;
/// On a tie, the one that is rarest in prose wins.
const DELIMITERS: [u8; 4] = *b"\t;|,";
pub const SAMPLE_ROWS: usize = 120;
/// Long texts make the sample smaller, down to this many rows.
const FEWEST_ROWS: usize = 12;

/// The first rows, as one delimiter cuts them.
pub struct Sample {
    pub delimiter: u8,
    pub rows: Rows,
    pub tally: Tally,
    /// Whether these seem to be lines of text rather than a table.
    pub is_prose: bool,
    score: f64,
}

pub fn sniff(feed: &mut Feed, request: Request) -> Result<Sample> {
    if let Some(delimiter) = request.options.delimiter {
        ensure!(
            delimiter.is_ascii() && !b"\"'\r\n".contains(&delimiter),
            "--delimiter must be an ASCII character other than a quote or a line end"
        );
    }
    loop {
        let sample = best_sample(feed, request)?;
        let size = feed.pending().len();
        let wanted = if size < 1 << 20 { FEWEST_ROWS } else { 2 };
        if feed.at_end() || sample.rows.len() >= wanted || size > limits::ROW_BYTES {
            return Ok(sample);
        }
        feed.fill_to((size * 4).min(limits::ROW_BYTES + 1))?;
    }
}

fn best_sample(feed: &Feed, request: Request) -> Result<Sample> {
    if let Some(delimiter) = request.options.delimiter {
        return Ok(Sample { is_prose: false, ..cut(feed, delimiter, request)? });
    }
    let mut best: Option<Sample> = None;
    for delimiter in DELIMITERS {
        if memchr::memchr(delimiter, feed.whole_lines()).is_some() {
            let sample = cut(feed, delimiter, request)?;
            if sample.score > best.as_ref().map_or(0.6, |best| best.score) {
                best = Some(sample);
            }
        }
    }
    match best {
        Some(table) if !table.is_prose => Ok(table),
        // A headed column of prose may well have a comma on most lines.
        Some(uneven) => {
            cut(feed, NO_DELIMITER, request).map(|one| if one.is_prose { uneven } else { one })
        }
        None => cut(feed, NO_DELIMITER, request),
    }
}

fn cut(feed: &Feed, delimiter: u8, request: Request) -> Result<Sample> {
    let mut parser = Parser::new(Mender::new(delimiter, request.options.quote));
    let mut rows = Rows::default();
    parser.parse(feed, SAMPLE_ROWS, |record| {
        rows.push(record.line, None, record.cells().take(limits::COLUMNS + 1))
    })?;
    let tally = parser.mender.tally;
    let share = |count: usize| count as f64 / rows.len().max(1) as f64;
    let split = || (0..rows.len()).filter(|&row| rows.width(row) > 1);
    let even = share(commonest(split().map(|row| rows.width(row))).1);
    let spaced = share(split().filter(|&row| rows.cell(row, 1).starts_with(' ')).count());
    let has_names = |row: usize| {
        rows.cells(row).all(|cell| words(glimpse(cell)) <= 4)
            && rows.cells(row).any(|cell| is_known_name(cell, request))
    };
    let is_named = match delimiter {
        NO_DELIMITER => !rows.is_empty() && has_names(0),
        _ => split().take_while(|&row| row < TOP_ROWS).any(has_names),
    };
    let is_table = match delimiter {
        NO_DELIMITER => tally.multiline_cells >= 3 && tally.strays == 0,
        _ => share(split().count()) >= 0.95 && spaced < if even >= 0.9 { 0.5 } else { 0.2 },
    };
    let is_prose = !is_named && !is_table;
    let score = share(split().count()) + even - 0.3 * spaced - 0.5 * share(tally.strays)
        + if is_named { 0.5 } else { 0.0 };
    Ok(Sample { delimiter, rows, tally, is_prose, score })
}
