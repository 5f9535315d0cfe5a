//! Finds where a table starts, and whether its first row names the columns or is data.
//!
//! Each cell of a row is weighed against the cells below it. A value that recurs there, or is like
//! them, speaks for data; a well-known name, or a word above numbers, speaks for a header.

use anyhow::{Result, bail};
use hashbrown::HashMap;

use super::{Layout, Request};
use crate::counting::counted;
use crate::data::limits;
use crate::data::names::{self, exact_role, role};
use crate::data::rows::{Rows, is_blank};
use crate::data::shape::{clip, commonest, glimpse, is_number, words};

/// How far down the header may be.
pub const TOP_ROWS: usize = 30;
/// Columns past these add no evidence worth their time.
const WEIGHED_COLUMNS: usize = 64;

const SURELY_DATA: i32 = -3;
const DATA: i32 = -1;
const HEADER: i32 = 2;
const SURELY_HEADER: i32 = 4;

pub struct Heading {
    pub layout: Layout,
    /// Rows that start above this line are not data.
    pub first_line: usize,
}

pub fn is_known_name(cell: &str, request: Request) -> bool {
    exact_role(cell).is_some()
        || (cell.len() < 200 && names::position(request.expected, cell).is_some())
}

/// Finds the heading of a table from its first rows.
pub fn find(sample: &Rows, request: Request) -> Result<Heading> {
    limits::check_columns((0..sample.len()).map(|row| sample.extent(row)).min().unwrap_or(0))?;
    let header = match request.options.header {
        Some(false) => None,
        _ => header_row(sample, request)?,
    };
    let body = header.map_or(0, |row| row + 1)..sample.len();
    let width = match header {
        // Unnamed columns at the end are real if most rows fill them, and else hold overflow.
        Some(row) => {
            let (usual, _) = commonest(body.clone().map(|row| sample.extent(row)));
            sample.extent(row).max(usual.min(sample.width(row)))
        }
        None => unnamed_width(sample),
    };
    limits::check_columns(width)?;
    let Some(row) = header else {
        let names = names::complete([], width);
        let layout = Layout { names, is_unnamed: true, ..Layout::default() };
        return Ok(Heading { layout, first_line: 0 });
    };
    // R writes a number before each row, and no name above them.
    let is_numbered = |below: usize| {
        sample.width(below) == sample.width(row) + 1 && sample.cell(below, 0).parse::<u64>().is_ok()
    };
    let is_shifted = body.len() > 1
        && body.clone().all(is_numbered)
        && body.clone().all(|below| sample.cell(below, 0) != sample.cell(below - 1, 0))
        && body.clone().all(|below| !sample.cell(below, width).starts_with(' '))
        && body.clone().any(|below| !is_blank(sample.cell(below, width)));
    let cells = is_shifted.then_some("").into_iter().chain(sample.cells(row));
    let names = names::complete(cells, width + usize::from(is_shifted));
    let line = sample.line(row);
    let above = || format!("left out {} above the header on line {line}", counted(row, "row"));
    let is_guess = request.options.header.is_none() && weigh(sample, row, request) == HEADER;
    let guess = || format!("line {line} was taken for the column names (see --header)");
    let notices = (row > 0).then(above).into_iter().chain(is_guess.then(guess)).collect();
    Ok(Heading { layout: Layout { names, notices, ..Layout::default() }, first_line: line + 1 })
}

/// Rows of differing widths have delimiters in their text, so the narrow ones show the columns.
fn unnamed_width(sample: &Rows) -> usize {
    let widths = || (0..sample.len()).map(|row| sample.width(row));
    let is_common = |&width: &usize| widths().filter(|&w| w == width).count() * 10 >= sample.len();
    let width = widths().filter(|&width| width > 1).filter(is_common).min();
    let widest = (0..sample.len()).map(|row| sample.extent(row)).max().unwrap_or(0);
    width.unwrap_or_else(|| commonest(widths()).0).min(widest)
}

fn header_row(sample: &Rows, request: Request) -> Result<Option<usize>> {
    let (usual, _) = commonest((0..sample.len()).map(|row| sample.filled(row)).filter(|&n| n > 1));
    let is_one_column = (0..sample.len()).filter(|&row| sample.width(row) > 1).count() == 0;
    let top = 0..sample.len().min(if is_one_column { 1 } else { TOP_ROWS });
    let is_wide = |&row: &usize| {
        // An index column has no name.
        let unnamed = usize::from(is_blank(sample.cell(row, 0)) && usual <= 2);
        sample.filled(row) + unnamed > 1 || is_one_column
    };
    let mut weighed = Vec::new();
    for row in top.filter(is_wide) {
        let weight = weigh(sample, row, request);
        weighed.push((row, weight));
        let is_full = sample.filled(row) * 2 > usual;
        if is_full && weight <= SURELY_DATA {
            break;
        }
    }
    let Some(&(first, first_weight)) = weighed.first() else {
        return Ok((request.options.header == Some(true) && !sample.is_empty()).then_some(0));
    };
    // A lower row is the header only if what is above it is set apart, or plainly no header.
    let is_credible = |&&(row, weight): &&(usize, i32)| {
        row == first
            || (0..row).all(|above| sample.filled(above) < sample.filled(row))
            || (weight >= SURELY_HEADER && weight > first_weight)
            || follows_gap(sample, row)
    };
    let best = weighed.iter().filter(is_credible).rev().max_by_key(|&&(_, weight)| weight);
    match best {
        Some(&(row, weight)) if weight >= HEADER => Ok(Some(row)),
        _ if request.options.header == Some(true) => Ok(Some(first)),
        _ if first_weight <= DATA || is_one_column => Ok(None),
        _ => bail!(
            "line {} ({}) could be column names or a row of data. Use --header on if it names \
             the columns, or --header off if it is data",
            sample.line(first),
            clip(&sample.cells(first).take(8).map(glimpse).collect::<Vec<_>>().join(", "), 80)
        ),
    }
}

/// Whether an empty line lies above `row`, and none below it.
fn follows_gap(sample: &Rows, row: usize) -> bool {
    let has_gap = |row: usize| {
        let breaks = sample.cells(row - 1).map(|cell| cell.matches('\n').count()).sum::<usize>();
        sample.line(row) > sample.line(row - 1) + breaks + 1
    };
    has_gap(row) && !(row + 1..sample.len()).take(3).any(has_gap)
}

/// Positive for a header, negative for data.
fn weigh(sample: &Rows, row: usize, request: Request) -> i32 {
    // pandas names columns 0, 1, 2 when they have no names.
    let counts_up = |skipped: usize| {
        let mut cells = sample.cells(row).skip(skipped).zip(0..);
        sample.width(row) > skipped + 1 && cells.all(|(cell, n)| cell.parse() == Ok(n))
    };
    if row == 0 && (counts_up(0) || (sample.cell(row, 0).is_empty() && counts_up(1))) {
        return SURELY_HEADER;
    }
    // Files joined end to end repeat their header, which must not pass for a recurring value.
    let cells = |row: usize| sample.cells(row).map(glimpse);
    let (copies, others): (Vec<_>, Vec<_>) =
        (row + 1..sample.len()).partition(|&other| cells(other).eq(cells(row)));
    let is_all_names = cells(row).all(|cell| cell.is_empty() || role(cell).is_some());
    let are_rare = copies.len() * 4 <= others.len() && copies.first() != Some(&(row + 1));
    let below = if is_all_names || are_rare { others } else { [copies, others].concat() };
    let weigh_column = |column: usize| {
        let cells = below.iter().map(|&other| glimpse(sample.cell(other, column)));
        let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
        weigh_cell(glimpse(sample.cell(row, column)), &cells, request)
    };
    (0..sample.width(row).min(WEIGHED_COLUMNS)).map(weigh_column).sum()
}

fn weigh_cell(cell: &str, below: &[&str], request: Request) -> i32 {
    let mostly = |test: &dyn Fn(&str) -> bool| {
        !below.is_empty() && below.iter().filter(|cell| test(cell)).count() * 10 >= below.len() * 9
    };
    let are_numbers = mostly(&is_number);
    if cell.is_empty() {
        return i32::from(are_numbers);
    }
    if below.iter().any(|other| other.eq_ignore_ascii_case(cell)) {
        return SURELY_DATA;
    }
    if is_number(cell) {
        return if are_numbers { SURELY_DATA } else { DATA };
    }
    let name = match (is_known_name(cell, request), role(cell)) {
        (true, _) => 3,
        (false, Some(_)) if words(cell) <= 2 => 1,
        _ => 0,
    };
    if are_numbers {
        return name + HEADER;
    }
    name + contrast(cell, below).max(if name == 3 { 0 } else { i32::MIN })
}

/// How unlike the words below it a cell is.
fn contrast(cell: &str, below: &[&str]) -> i32 {
    let mut lengths: Vec<usize> = below.iter().map(|cell| cell.len()).collect();
    lengths.sort_unstable();
    let Some(&median) = lengths.get(lengths.len() / 2) else {
        return if words(cell) > 3 { DATA } else { 0 };
    };
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for cell in below {
        *counts.entry(cell).or_default() += 1;
    }
    let share = |test: &dyn Fn(&str) -> bool| {
        below.iter().filter(|cell| test(cell)).count() * 100 / below.len()
    };
    let is_text = median >= 15 && share(&|cell| words(cell) >= 3) >= 50;
    if is_text {
        let is_question = |cell: &str| cell.ends_with(['?', ':', '？', '؟']);
        let is_sentence = cell.ends_with(['.', '!', '。', '！']);
        let is_name = (words(cell) <= 3 && cell.len() * 2 < median)
            || (words(cell) == 1 && share(&|cell| words(cell) == 1) < 10);
        return match (is_name && !is_sentence, is_question(cell) && share(&is_question) < 10) {
            (true, _)
                if below.len() >= 10
                    && below.iter().all(|other| words(other) > words(cell))
                    && words(cell) == 1 =>
            {
                HEADER
            }
            (true, _) => 1,
            (false, true) => 0,
            (false, false) => -2,
        };
    }
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    if share(&has_digit) == 100 {
        return if has_digit(cell) { DATA } else { 1 };
    }
    if lengths[0] == lengths[lengths.len() - 1] && median == cell.len() && median <= 3 {
        // Labels such as "p" and "n", or "pos" and "neg".
        return if below.len() < 10 { DATA } else { 0 };
    }
    // Where nearly every value recurs, a new one is unlikely to be a value.
    let is_closed = below.len() >= 4 && share(&|cell| counts[cell] == 1) <= 10;
    let is_like_them = words(cell) > 1 && share(&|other| words(other) > 1) >= 50;
    match (is_closed, is_like_them) {
        (true, _) if share(&|other| words(other) > 1) < 90 => 1,
        (false, true) => DATA,
        _ => 0,
    }
}
