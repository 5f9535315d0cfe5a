//! Tells lines that are rows of a table from lines of a text that happen to hold its delimiter.

use hashbrown::HashSet;
use memchr::{memchr_iter, memrchr};

use super::quotes::Tally;
use crate::data::feed::filled_lines;
use crate::data::rows::Rows;
use crate::data::shape::is_unspaced;

/// A longer cell is no label.
const SHORT: usize = 100;
/// How many columns are looked at.
const COLUMNS: usize = 16;

/// What a sample of the file says that its rows are like.
pub struct RowLikeness {
    delimiter: u8,
    width: usize,
    /// Short values that recur, as labels do.
    recurring: HashSet<Vec<u8>>,
    sampled: Tally,
}

impl RowLikeness {
    pub fn new(sample: &Rows, delimiter: u8, width: usize, sampled: Tally) -> Self {
        let mut seen = HashSet::new();
        let cells = (0..sample.len()).flat_map(|row| sample.cells(row).take(width)).map(str::trim);
        let recurring = cells
            .filter(|cell| (1..=SHORT).contains(&cell.len()) && !seen.insert(*cell))
            .map(|cell| cell.as_bytes().to_vec())
            .collect();
        RowLikeness { delimiter, width, recurring, sampled }
    }

    pub fn has_strays(&self, so_far: Tally) -> bool {
        self.sampled.strays + so_far.strays > 0
    }

    /// Whether cells that span lines are a habit of this file.
    pub fn has_multiline_cells(&self, so_far: Tally) -> bool {
        self.sampled.multiline_cells.max(so_far.multiline_cells) >= 3
    }

    /// The share of the first few lines that look like rows: by their form, or by having a label
    /// in the same column.
    pub fn share(&self, lines: &[u8], so_far: Tally) -> f64 {
        // Where texts often span lines, some will have a row's form by chance, or be numbered.
        let is_strict = self.has_multiline_cells(so_far);
        let counts_numbers = || !is_strict || filled_lines(lines).nth(3).is_some();
        // A sorted file has labels that the sample lacks, but then neighbours share theirs.
        let mut first = [None; COLUMNS];
        let (mut labelled, mut formed, mut all) = ([0_u8; COLUMNS], 0, 0);
        let mut best = 0;
        for line in filled_lines(lines).take(20) {
            for (column, cell) in self.outer_cells(line).into_iter().flatten().enumerate() {
                let (follows_space, cell) = (cell.starts_with(b" "), bare(cell));
                if !(1..=SHORT).contains(&cell.len())
                    || (cell.iter().all(u8::is_ascii_digit) && !counts_numbers())
                {
                    continue;
                }
                if all == 0 && !follows_space {
                    first[column] = Some(cell);
                }
                labelled[column] +=
                    u8::from(first[column] == Some(cell) || self.recurring.contains(cell));
                best = best.max(labelled[column]);
            }
            formed += u8::from(!is_strict && self.has_row_form(line));
            (best, all) = (best.max(formed), all + 1);
            if best * 2 < all {
                break;
            }
        }
        if all < 2 { 0.0 } else { f64::from(best) / f64::from(all) }
    }

    /// The cells that could be a label: if the line is a row, any surplus lies between them.
    fn outer_cells<'a>(&self, line: &'a [u8]) -> Option<impl Iterator<Item = &'a [u8]>> {
        memchr_iter(self.delimiter, line).nth(self.width.checked_sub(2)?)?;
        let last = &line[memrchr(self.delimiter, line)? + 1..];
        let mut start = 0;
        let first = memchr_iter(self.delimiter, line).take(self.width.min(COLUMNS) - 1);
        let first = first.map(move |end| &line[std::mem::replace(&mut start, end + 1)..end]);
        Some(first.chain([last]))
    }

    /// A row has a short cell; and its delimiters neither come before a space, as in prose, nor
    /// mark thousands.
    fn has_row_form(&self, line: &[u8]) -> bool {
        let is_tight = |&at: &usize| {
            let digits = line[at + 1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            let marks_thousands = digits == 3 && line[..at].last().is_some_and(u8::is_ascii_digit);
            line.get(at + 1).is_some_and(|&next| next != b' ')
                && !(marks_thousands && self.width == 2)
        };
        let is_short = |cell: &[u8]| {
            (1..=SHORT).contains(&cell.len())
                // Chinese, Japanese and Thai prose has no spaces to tell it by.
&& str::from_utf8(cell).is_ok_and(|cell| !cell.contains(is_unspaced))
                && !cell.contains(&b'"')
                && cell.split(|&byte| byte == b' ').count() <= 6
        };
        self.outer_cells(line).is_some_and(|mut cells| {
            memchr_iter(self.delimiter, line).filter(is_tight).nth(self.width - 2).is_some()
                && (self.width > 3
                    || self.delimiter == b'\t'
                    || cells.any(|cell| is_short(bare(cell))))
        })
    }
}

/// A cell without the spaces and quotes around it.
fn bare(cell: &[u8]) -> &[u8] {
    let cell = cell.trim_ascii();
    cell.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(cell)
}
