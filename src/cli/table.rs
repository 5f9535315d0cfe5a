//! Aligned columns of text. Every cell is sanitised, so users' text cannot push them out of line.

use crate::display::{clip, pad, pad_left, width};

const GAP: &str = "  ";
/// To fit a narrow screen text columns are cut, but to no less than this.
const NARROWEST_CUT: usize = 12;
/// No cell is kept wider than this, however wide the screen.
const WIDEST_CELL: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Figures,
    Spare,
}

pub struct Column {
    heading: String,
    kind: Kind,
}

/// A column of text: set to the left, and cut if room is short.
pub fn text(heading: impl Into<String>) -> Column {
    Column { heading: heading.into(), kind: Kind::Text }
}

/// A column of figures: set to the right, and never cut.
pub fn figures(heading: impl Into<String>) -> Column {
    Column { heading: heading.into(), kind: Kind::Figures }
}

/// A column that repeats what others say, such as a bar. It goes before any text is cut.
pub fn spare() -> Column {
    Column { heading: String::new(), kind: Kind::Spare }
}

pub struct Table {
    kinds: Vec<Kind>,
    /// The headings come first. An empty row is a rule.
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(columns: impl IntoIterator<Item = Column>) -> Table {
        let (kinds, headings): (_, Vec<_>) =
            columns.into_iter().map(|column| (column.kind, column.heading)).unzip();
        let mut table = Table { kinds, rows: Vec::new() };
        table.row(headings);
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(cells.into_iter().map(|cell| clip(cell.as_ref(), WIDEST_CELL)).collect());
    }

    pub fn rule(&mut self) {
        self.rows.push(Vec::new());
    }

    /// The headings and then the rows, all of one width: at most `room`, if cutting text allows.
    pub fn lines(&self, room: usize) -> Vec<String> {
        let widths = self.widths(room);
        let line = |row: &Vec<String>| {
            if row.is_empty() {
                return "─".repeat(total(&widths));
            }
            let shown = (0..widths.len()).filter(|&column| widths[column] > 0);
            let cell = |column: usize| {
                let align = if self.kinds[column] == Kind::Text { pad } else { pad_left };
                align(row.get(column).map_or("", String::as_str), widths[column])
            };
            shown.map(cell).collect::<Vec<_>>().join(GAP)
        };
        self.rows.iter().map(line).collect()
    }

    fn widths(&self, room: usize) -> Vec<usize> {
        let mut widths = vec![0; self.kinds.len()];
        for row in &self.rows {
            widths.iter_mut().zip(row).for_each(|(most, cell)| *most = width(cell).max(*most));
        }
        if total(&widths) > room {
            self.of_kind(Kind::Spare, &mut widths).for_each(|width| *width = 0);
        }
        for _ in room..total(&widths) {
            match self.of_kind(Kind::Text, &mut widths).max() {
                Some(widest) if *widest > NARROWEST_CUT => *widest -= 1,
                _ => break,
            }
        }
        widths
    }

    fn of_kind<'a>(
        &self,
        kind: Kind,
        widths: &'a mut [usize],
    ) -> impl Iterator<Item = &'a mut usize> {
        widths.iter_mut().zip(&self.kinds).filter(move |pair| *pair.1 == kind).map(|pair| pair.0)
    }
}

fn total(widths: &[usize]) -> usize {
    let shown = widths.iter().filter(|&&width| width > 0);
    shown.map(|width| width + GAP.len()).sum::<usize>().saturating_sub(GAP.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spare_column_goes_before_text_is_cut() {
        let mut table = Table::new([text("class"), spare()]);
        table.row(["comp.sys.mac.hardware", "███"]);
        assert_eq!(table.lines(26)[1], "comp.sys.mac.hardware  ███");
        assert_eq!(table.lines(25)[1], "comp.sys.mac.hardware");
    }

    #[test]
    fn t1_any_text_stays_aligned_at_every_width() {
        let mut table = Table::new([text("class"), figures("rows")]);
        table.row(["żółć漢字\x1b[31m\u{202E} and a long tail", "7"]);
        table.rule();
        table.row(["b", "1,200"]);
        for room in 0..50 {
            let lines = table.lines(room);
            assert!(lines.iter().all(|line| width(line) == room.clamp(19, 36)), "{lines:#?}");
            assert!(!lines.concat().contains(['\x1b', '\u{202E}']));
            assert!(lines[3].ends_with("1,200"));
        }
    }
}
