//! Decides, row by row, which rows can be learned from, and accounts for the others.

use std::cell::LazyCell;

use anyhow::{Result, ensure};
use hashbrown::HashSet;

use super::account::tally;
use super::columns::Choice;
use super::labels::{self, Spellings};
use super::rows::{Flaw, is_blank};
use super::{Account, ColumnKind, Skip, Table, limits};
use crate::counting::counted;

/// The usable rows of a table.
pub struct Selection {
    pub rows: Vec<u32>,
    pub labels: Vec<u32>,
    pub classes: Vec<String>,
    pub account: Account,
}

/// Selects rows, and numbers their classes after those already `known`.
pub fn select(table: &Table, choice: &Choice, known: &[String], exact: bool) -> Result<Selection> {
    let even_labels = LazyCell::new(|| {
        let even = (0..table.len()).filter(|&row| table.flaw(row).is_none());
        let cells: HashSet<&str> = even.map(|row| table.cell(row, choice.label)).collect();
        cells.into_iter().chain(known.iter().map(String::as_str)).map(folded).collect()
    });
    let judge = Judge { table, choice, even_labels };
    let (mut rows, mut labels) = (Vec::with_capacity(table.len()), Vec::with_capacity(table.len()));
    let (mut skipped, mut mended) = (Vec::new(), Vec::new());
    let mut spellings = Spellings::default();
    for row in 0..table.len() {
        let label = table.cell(row, choice.label);
        let note = |tallies: &mut Vec<Skip>, reason: &str| {
            let origin = table.origin(row);
            tally(tallies, reason, origin.file, origin.line);
        };
        match judge.row(row, label) {
            Err(reason) => note(&mut skipped, reason),
            Ok(flaw) => {
                flaw.inspect(|flaw| note(&mut mended, flaw.reason()));
                rows.push(row as u32);
                labels.push(spellings.number(label));
            }
        }
        if spellings.len() > 2 * limits::CLASSES {
            check_classes(table, choice, spellings.len(), rows.len())?;
        }
    }
    let classes = spellings.into_classes(known, exact);
    check_classes(table, choice, classes.names.len() - known.len(), rows.len())?;
    for label in &mut labels {
        *label = classes.of_spelling[*label as usize];
    }
    let mut notices = table.notices();
    notices.extend(mended.iter().map(describe_mended).chain(classes.notice));
    let account = Account { read: table.len(), used: rows.len(), skipped, notices };
    Ok(Selection { rows, labels, classes: classes.names, account })
}

fn folded(label: &str) -> String {
    labels::key(label, false)
}

fn describe_mended(Skip { reason, count, file, line }: &Skip) -> String {
    let remedy = match reason == Flaw::Surplus.reason() {
        true => "the surplus was joined to the last column's text",
        false => "the missing cells were read as empty",
    };
    format!("{file}: {} with {reason}; {remedy} (first on line {line})", counted(*count, "row"))
}

fn check_classes(table: &Table, choice: &Choice, classes: usize, rows: usize) -> Result<()> {
    let (name, column) = (table.name(), &table.columns()[choice.label]);
    ensure!(
        classes <= 200 || classes * 10 <= rows * 9,
        "{name}: nearly every row has its own value in \"{column}\". Is that column an id? Choose \
         the column of classes with --label"
    );
    ensure!(
        classes <= limits::CLASSES,
        "{name}: \"{column}\" has more than the limit of {} classes. Is that column an id? Choose \
         the column of classes with --label",
        limits::CLASSES
    );
    Ok(())
}

struct Judge<'a, F> {
    table: &'a Table,
    choice: &'a Choice,
    /// The labels of rows that have the right number of cells.
    even_labels: LazyCell<HashSet<String>, F>,
}

impl<'a, F: FnOnce() -> HashSet<String>> Judge<'a, F> {
    /// Why a row is skipped or, if it is used, what had to be mended.
    #[inline]
    fn row(&self, row: usize, label: &str) -> Result<Option<Flaw>, &'a str> {
        let Judge { table, choice, .. } = *self;
        let mut flaw = table.flaw(row);
        match flaw {
            None | Some(Flaw::Short) => {}
            Some(Flaw::Surplus) if self.holds_text(table.outer_columns(row)[1]) => {}
            Some(flaw) => return Err(flaw.reason()),
        }
        if let Some(joined) = &table.joined
            && choice.text.iter().chain([&choice.label]).any(|&column| joined.supplies(column))
        {
            match joined.partner_flaw(row)? {
                None | Some(Flaw::Short) => {}
                Some(Flaw::Surplus) if self.holds_text(joined.last_column()) => {
                    flaw = Some(Flaw::Surplus);
                }
                Some(flaw) => return Err(flaw.reason()),
            }
        }
        if is_blank(label) {
            return Err("no label");
        }
        if choice.text.iter().all(|&column| is_blank(table.cell(row, column))) {
            return Err("no text");
        }
        if self.is_name(label, choice.label)
            && choice.text.iter().all(|&column| self.is_name(table.cell(row, column), column))
        {
            return Err("repeats the header");
        }
        if row + 1 == table.len()
            && ["total", "totals", "grand total"].contains(&folded(label).trim_end_matches(':'))
            && choice
                .text
                .iter()
                .all(|&column| !table.cell(row, column).contains(char::is_alphabetic))
        {
            return Err("a row of totals");
        }
        // Cells may have slid into the label's place; then it holds what no even row does.
        if let Some(flaw) = flaw
            && table.outer_columns(row)[0] != Some(choice.label)
            && !self.even_labels.contains(&folded(label))
        {
            return Err(flaw.reason());
        }
        Ok(flaw)
    }

    #[inline]
    fn is_name(&self, cell: &str, column: usize) -> bool {
        let cell = cell.strip_prefix('\u{feff}').unwrap_or(cell).trim_ascii();
        cell.eq_ignore_ascii_case(&self.table.columns()[column])
    }

    fn holds_text(&self, column: Option<usize>) -> bool {
        column.filter(|&column| column != self.choice.label).is_some_and(|column| {
            self.choice.text.contains(&column)
                || self.table.profiled()[column].kind == ColumnKind::Text
        })
    }
}
