//! Tells lines that are rows of a table from lines of a text that happen to hold its delimiter.

use hashbrown::HashSet;
use memchr::{memchr_iter, memrchr};

use super::quotes::Tally;
use crate::data::feed::filled_lines;
use crate::data::rows::Rows;

const SHORT: usize = 40;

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

    /// The share of the first few lines that look like rows.
    pub fn share(&self, lines: &[u8], so_far: Tally) -> f64 {
        // Where texts often span lines, some will have a row's form by chance, or be numbered.
        let is_strict = self.has_multiline_cells(so_far);
        let (mut rows, mut numbered, mut others) = (0_u8, 0_u8, 0_u8);
        for line in filled_lines(lines).take(20) {
            match self.known_value(line) {
                Some(value) if is_strict && value.iter().all(u8::is_ascii_digit) => numbered += 1,
                Some(_) => rows += 1,
                None if !is_strict && self.has_row_form(line) => rows += 1,
                None => others += 1,
            }
            if others > rows + numbered {
                break;
            }
        }
        let all = rows + numbered + others;
        f64::from(if all > 3 { rows + numbered } else { rows }) / f64::from(all.max(1))
    }

    /// The cells that could be a label: if the line is a row, any surplus lies between them.
    fn outer_cells<'a>(&self, line: &'a [u8]) -> Option<impl Iterator<Item = &'a [u8]>> {
        memchr_iter(self.delimiter, line).nth(self.width.checked_sub(2)?)?;
        let last = &line[memrchr(self.delimiter, line)? + 1..];
        let mut start = 0;
        let first = memchr_iter(self.delimiter, line).take(self.width - 1);
        let first = first.map(move |end| &line[std::mem::replace(&mut start, end + 1)..end]);
        Some(first.chain([last]).map(<[u8]>::trim_ascii).map(|cell| {
            cell.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(cell)
        }))
    }

    fn known_value<'a>(&self, line: &'a [u8]) -> Option<&'a [u8]> {
        self.outer_cells(line)?.find(|cell| cell.len() <= SHORT && self.recurring.contains(*cell))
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
                && cell.is_ascii()
                && !cell.contains(&b'"')
                && cell.split(|&byte| byte == b' ').count() <= 2
        };
        self.outer_cells(line).is_some_and(|mut cells| {
            memchr_iter(self.delimiter, line).filter(is_tight).nth(self.width - 2).is_some()
                && (self.width > 3 || self.delimiter == b'\t' || cells.any(is_short))
        })
    }
}
