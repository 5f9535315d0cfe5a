//! What each column holds, judged from its name and from a sample of rows.

use std::fmt;

use hashbrown::HashSet;

use super::Table;
use super::names::{Role, exact_role, role};
use super::rows::Flaw;
use super::shape::{glimpse, is_code, is_link, is_number, is_small_integer, words};

/// Enough rows to see what cells look like.
const SHAPE_ROWS: usize = 300;
/// Enough rows to see the values of thousands of classes recur.
const VALUE_ROWS: usize = 10_000;
/// Wide tables get smaller samples, to stay within this many cells.
const SAMPLE_CELLS: usize = 400_000;
/// Values of more words than this are text, however often they recur.
const CATEGORY_WORDS: f64 = 5.0;

/// The kind of values in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnKind {
    /// Codes, links and names that tell rows apart.
    Id,
    /// Numbers, amounts, dates and times.
    Number,
    /// A few short values that recur.
    Category,
    /// Words to classify.
    Text,
    /// Nothing.
    Empty,
}

impl fmt::Display for ColumnKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ColumnKind::Id => "id",
            ColumnKind::Number => "number",
            ColumnKind::Category => "category",
            ColumnKind::Text => "text",
            ColumnKind::Empty => "empty",
        })
    }
}

/// One column, as a column picker shows it.
#[derive(Clone, Debug)]
pub struct ColumnProfile {
    /// The column's name.
    pub name: String,
    /// What it holds.
    pub kind: ColumnKind,
    /// How many different values the sample has; the whole column may have more.
    pub distinct: usize,
    /// A few different values, clipped.
    pub samples: Vec<String>,
    /// Whether it could be the label.
    pub label_candidate: bool,
    /// Whether it is read as text unless the user chooses.
    pub text_candidate: bool,
    /// The mean number of words at the start of a cell.
    pub(super) words: f64,
    /// Whether its cells are mostly links, codes or numbers.
    pub(super) is_coded: bool,
}

pub fn of(table: &Table) -> Vec<ColumnProfile> {
    let most = (SAMPLE_CELLS / table.columns().len().max(1)).max(20);
    let few = spread(table, SHAPE_ROWS.min(most));
    let many = std::cell::LazyCell::new(|| spread(table, VALUE_ROWS.min(most)));
    let profile = |(column, name): (usize, &String)| {
        let values = |rows: &[usize]| -> Vec<&str> {
            let cells = rows.iter().map(|&row| glimpse(table.cell(row, column)));
            cells.filter(|cell| !cell.is_empty()).collect()
        };
        judge(name, &values(&few), || values(&many))
    };
    table.columns().iter().enumerate().map(profile).collect()
}

/// Rows from all over the table, which is often sorted by label. They are unevenly spaced, as
/// labels may also take turns.
fn spread(table: &Table, count: usize) -> Vec<usize> {
    let count = count.min(table.len());
    let edge = |step: usize| (step as u64 * table.len() as u64 / count as u64) as usize;
    let pick = |step: usize| {
        let scatter = ((step as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize;
        edge(step) + scatter % (edge(step + 1) - edge(step))
    };
    let rows: Vec<usize> = (0..count).map(pick).collect();
    // Cells of a row with too many or too few may be in the wrong columns.
    let is_even = |row: &usize| !matches!(table.flaw(*row), Some(Flaw::Surplus | Flaw::Short));
    let even: Vec<usize> = rows.iter().copied().filter(is_even).collect();
    if even.len() >= 20 { even } else { rows }
}

fn judge<'a>(name: &str, cells: &[&'a str], more: impl Fn() -> Vec<&'a str>) -> ColumnProfile {
    let mostly = |test: fn(&str) -> bool| {
        !cells.is_empty() && cells.iter().filter(|cell| test(cell)).count() * 5 >= cells.len() * 4
    };
    let mean_words =
        cells.iter().map(|cell| words(cell)).sum::<usize>() as f64 / cells.len().max(1) as f64;
    let mut seen = HashSet::new();
    let different: Vec<&str> = cells.iter().copied().filter(|cell| seen.insert(*cell)).collect();
    let (mut distinct, mut filled) = (different.len(), cells.len());
    // The small sample cannot show many classes recurring, nor a rare second class.
    if mean_words <= CATEGORY_WORDS && (distinct * 2 > filled || distinct < 2) {
        let more = more();
        (distinct, filled) = (more.iter().collect::<HashSet<_>>().len(), more.len());
    }
    let recurs = distinct * 2 <= filled || (filled < 20 && distinct < filled && mean_words < 2.5);
    let is_few = distinct * 2 <= filled && (distinct <= 20 || mean_words < 2.0);
    let is_many = distinct > 200 && distinct * 3 > filled && mean_words >= 3.0;

    let (exact, role) = (exact_role(name), role(name));
    let is_coded = mostly(is_number) || mostly(is_code);
    let has_no_letters = mostly(|cell| is_number(cell) && !cell.contains(char::is_alphabetic));
    let kind = if filled == 0 {
        ColumnKind::Empty
    } else if mostly(is_link) {
        ColumnKind::Id
    } else if exact == Some(Role::Text) && !has_no_letters && !is_few {
        ColumnKind::Text
    } else if mostly(is_number) {
        if role == Some(Role::Detail) && mostly(|cell| cell.parse::<u64>().is_ok()) && !recurs {
            ColumnKind::Id
        } else {
            ColumnKind::Number
        }
    } else if recurs && mean_words <= CATEGORY_WORDS && !is_many {
        ColumnKind::Category
    } else if is_coded || (role == Some(Role::Detail) && mean_words < 8.0) {
        ColumnKind::Id
    } else if mean_words >= 1.5 || role == Some(Role::Text) {
        ColumnKind::Text
    } else {
        ColumnKind::Id
    };

    let is_named_label = matches!(exact, Some(Role::Label | Role::Group));
    let label_candidate = match kind {
        ColumnKind::Empty => false,
        _ if is_named_label => recurs || mean_words <= CATEGORY_WORDS,
        _ if role == Some(Role::Detail) || exact == Some(Role::Text) => false,
        ColumnKind::Category => distinct > 1,
        ColumnKind::Number => recurs && distinct > 1 && mostly(is_small_integer),
        ColumnKind::Id | ColumnKind::Text => false,
    };
    ColumnProfile {
        name: name.into(),
        kind,
        distinct,
        samples: different.iter().take(5).map(|&cell| cell.into()).collect(),
        label_candidate,
        text_candidate: kind == ColumnKind::Text && !label_candidate,
        words: mean_words,
        is_coded,
    }
}
