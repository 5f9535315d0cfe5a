//! Tells lines that are rows of a table from lines of a text that happen to hold its delimiter.

use hashbrown::HashSet;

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
        let needs_known_value = self.has_multiline_cells(so_far);
        let (mut rows, mut others) = (0_u8, 0_u8);
        for line in filled_lines(lines).take(20) {
            if self.has_known_value(line) || (!needs_known_value && self.has_row_form(line)) {
                rows += 1;
            } else {
                others += 1;
            }
            if others > rows + 1 {
                break;
            }
        }
        // One line of text followed by blank ones hides no row.
        if rows + others < 2 && lines.contains(&b'"') {
            return 0.0;
        }
        f64::from(rows) / f64::from((rows + others).max(1))
    }

    fn cells<'a>(&self, line: &'a [u8]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        let delimiter = self.delimiter;
        line.split(move |&byte| byte == delimiter).map(|cell| {
            let cell = cell.trim_ascii();
            cell.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).unwrap_or(cell)
        })
    }

    fn separators<'a>(&self, line: &'a [u8]) -> impl Iterator<Item = &'a [u8]> {
        memchr::memchr_iter(self.delimiter, line).map(|at| &line[at + 1..])
    }

    fn has_known_value(&self, line: &[u8]) -> bool {
        self.width > 1
            && self.separators(line).nth(self.width - 2).is_some()
            && (self.cells(line).take(self.width - 1))
                .chain(self.cells(line).next_back())
                .any(|cell| self.recurring.contains(cell))
    }

    /// Prose puts a space after a comma, and a row does not; and a row has a short cell at one end.
    fn has_row_form(&self, line: &[u8]) -> bool {
        let is_tight = |rest: &&[u8]| rest.first().is_some_and(|&next| next != b' ');
        let is_short = |cell: &[u8]| {
            (1..=SHORT).contains(&cell.len())
                && cell.is_ascii()
                && !cell.contains(&b'"')
                && cell.split(|&byte| byte == b' ').count() <= 2
        };
        let mut ends = self.cells(line).take(1).chain(self.cells(line).next_back());
        self.width > 1
            && self.separators(line).filter(is_tight).nth(self.width - 2).is_some()
            && (self.width > 3 || self.delimiter == b'\t' || ends.any(is_short))
    }
}
