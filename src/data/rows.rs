//! The cells of one input, end to end in one string, so that a row or cell costs no allocation.

use anyhow::{Result, anyhow};
use prefetch_index::prefetch_index;

use super::limits;

/// What was wrong with a row as it was read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// It had more cells than there are columns; its last cell now holds them all.
    Surplus,
    /// It had fewer cells than there are columns.
    Short,
    SeveralLabels,
    NotJson,
    NotUtf8,
    NotText,
}

impl Flaw {
    pub fn reason(self) -> &'static str {
        match self {
            Flaw::Surplus => "more cells than columns",
            Flaw::Short => "fewer cells than columns",
            Flaw::SeveralLabels => "more than one label",
            Flaw::NotJson => "not valid JSON",
            Flaw::NotUtf8 => "not UTF-8 (see --encoding)",
            Flaw::NotText => "not a readable text file",
        }
    }
}

#[derive(Clone, Copy)]
struct Row {
    first_cell: u32,
    cells: u32,
    line: u32,
    flaw: Option<Flaw>,
}

/// Rows of any number of cells.
#[derive(Clone)]
pub struct Rows {
    text: String,
    /// Cell `n` is `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    rows: Vec<Row>,
    keeps_blank_rows: bool,
    /// Rows offered, blank ones included: those too count towards the limit.
    offered: usize,
}

impl Default for Rows {
    fn default() -> Self {
        Rows {
            text: String::new(),
            bounds: vec![0],
            rows: Vec::new(),
            keeps_blank_rows: false,
            offered: 0,
        }
    }
}

impl Rows {
    /// Rows among which one with only blank cells still counts.
    pub fn keeping_blank_rows() -> Self {
        Rows { keeps_blank_rows: true, ..Rows::default() }
    }

    /// Sets room aside for `bytes` of text. If there is none, adding rows says so in time.
    pub fn expect(&mut self, bytes: usize) {
        self.text.try_reserve_exact(bytes.min(limits::INPUT_BYTES)).ok();
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.bounds.truncate(1);
        self.rows.clear();
        self.offered = 0;
    }

    #[inline]
    pub fn push<'a>(
        &mut self,
        line: usize,
        flaw: Option<Flaw>,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<()> {
        let full = |_| anyhow!("it does not fit in memory. Use a sample of its rows");
        let (start, first_cell) = (self.text.len(), self.bounds.len() - 1);
        for cell in cells {
            limits::check_input(self.text.len() + cell.len())?;
            self.text.try_reserve(cell.len()).and(self.bounds.try_reserve(1)).map_err(full)?;
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
        }
        self.offered += 1;
        limits::check_table(self.offered, self.bounds.len() - 1)?;
        let is_readable = matches!(flaw, None | Some(Flaw::Short));
        if is_readable && !self.keeps_blank_rows && is_blank(&self.text[start..]) {
            self.text.truncate(start);
            self.bounds.truncate(first_cell + 1);
            return Ok(());
        }

        self.rows.try_reserve(1).map_err(full)?;
        self.rows.push(Row {
            first_cell: first_cell as u32,
            cells: (self.bounds.len() - 1 - first_cell) as u32,
            line: u32::try_from(line).unwrap_or(u32::MAX),
            flaw,
        });
        Ok(())
    }

    /// A cell, which is empty past the end of its row.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        // Callers go down a column, and would wait for memory at every row.
        let ahead =
            self.rows.get(row + 8).map(|row| column.saturating_add(row.first_cell as usize));
        if let Some(&start) = ahead.and_then(|cell| self.bounds.get(cell)) {
            prefetch_index(&self.text, start as usize);
        }
        let row = self.rows[row];
        if column >= row.cells as usize {
            return "";
        }
        let cell = row.first_cell as usize + column;
        &self.text[self.bounds[cell] as usize..self.bounds[cell + 1] as usize]
    }

    /// Frees the text, which leaves every row with its line but no cell.
    pub fn forget_text(&mut self) {
        (self.text, self.bounds) = (String::new(), vec![0]);
        self.rows.iter_mut().for_each(|row| row.cells = 0);
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].cells as usize
    }

    /// The row's width without its trailing blank cells.
    pub fn extent(&self, row: usize) -> usize {
        (0..self.width(row)).rfind(|&column| !is_blank(self.cell(row, column))).map_or(0, |c| c + 1)
    }

    /// How many of the row's cells are not blank.
    pub fn filled(&self, row: usize) -> usize {
        self.cells(row).filter(|cell| !is_blank(cell)).count()
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line as usize
    }

    pub fn flaw(&self, row: usize) -> Option<Flaw> {
        self.rows[row].flaw
    }
}

#[inline]
pub fn is_blank(cell: &str) -> bool {
    !cell.as_bytes().first().is_some_and(u8::is_ascii_graphic)
        && cell.chars().all(|c| c.is_whitespace() || is_invisible(c))
}

/// Characters that exports and copying leave behind, and that never tell two values apart.
#[inline]
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\0' | '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_that_the_input_lacks_is_empty_in_every_row() {
        let mut rows = Rows::default();
        (1..=20).try_for_each(|line| rows.push(line, None, ["a", "b"])).unwrap();
        assert!((0..20).all(|row| rows.cell(row, usize::MAX).is_empty()));
    }
}
