//! The confusion matrix. Classes are headed by their numbers, which no script can reorder, and
//! the cells scroll under fixed headers.

use std::ops::Range;

use bayeslens::{Cell, Evaluation};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::screen::{Screen, bottom, left, plain, right, row, size, styled, top};
use super::words::whole_percent;
use crate::display::{clip, thousands};
use crate::tui::app::{App, Shares};
use crate::tui::cursor::Cursor;
use crate::tui::keys::Action;
use crate::tui::session::Shown;

const WIDEST_CELL: usize = 21;
const TALLEST_CELL: usize = 7;
const SCORE_WIDTH: usize = 7;

pub struct Matrix<'a> {
    pub shown: &'a Shown,
    pub evaluation: &'a Evaluation,
    pub shares: Shares,
    /// The actual and the predicted class to keep in sight.
    pub focus: (usize, usize),
    pub scroll: (&'a Cursor, &'a Cursor),
    /// Whether the focus is a selected cell, and each class has all its scores.
    pub detailed: bool,
}

/// The matrix as a side panel: round the selected class, with the worst confusions if it is large.
pub fn overview(screen: &mut Screen, area: Rect, app: &App, shown: &Shown, class: usize) {
    let mut inner =
        screen.panel(area, &[plain("Confusion"), screen.muted(": actual ↓  predicted →")]);
    let Some(evaluation) = shown.evaluation() else {
        return screen.placeholder(inner, "Scoring the held-out rows…");
    };
    let (classes, rows) = (evaluation.classes.len(), usize::from(inner.height));
    if classes > 2 * rows && rows > 5 {
        let (grid, list) = bottom(inner, rows / 3 + 1);
        screen.line(list, &[screen.muted("worst confusions")]);
        for (line, cell) in shown.worst.iter().take(list.height.into()).enumerate() {
            confusion(screen, row(list, line + 1), shown, cell);
        }
        inner = grid;
    }
    let scroll = (&app.errors.glance.0, &app.errors.glance.1);
    let shares = Shares::Counts;
    let matrix =
        Matrix { shown, evaluation, shares, focus: (class, class), scroll, detailed: false };
    let window = matrix.draw(screen, inner);
    screen.extent(area, &window, classes);
}

/// One confusion on one line: its count, the actual class, and what it was taken for.
pub fn confusion(screen: &mut Screen, area: Rect, shown: &Shown, cell: &Cell) {
    let digits = thousands(shown.worst.first().map_or(0, |worst| worst.count)).len();
    let room = usize::from(area.width).saturating_sub(digits + 5);
    let actual = screen.class(&shown.classes, cell.actual, room / 2);
    let room = room.saturating_sub(crate::display::width(&actual.content));
    let predicted = screen.class(&shown.classes, cell.predicted, room);
    let count = plain(format!("{:>digits$}× ", thousands(cell.count)));
    screen.line(area, &[count, actual, screen.muted(" → "), predicted]);
}

impl Matrix<'_> {
    /// Draws what fits, and returns the rows that did.
    pub fn draw(&self, screen: &mut Screen, area: Rect) -> Range<usize> {
        let ((columns, rows), classes) = (size(area), self.evaluation.classes.len());
        let names = &self.shown.classes;
        let digits = names.tag_width;
        let largest = self.evaluation.classes.iter().map(|class| class.support).max().unwrap_or(0);
        let figure = if self.shares == Shares::Counts { largest.to_string().len() } else { 4 };
        let narrowest = figure.max(digits).max(2) + 1 + usize::from(self.detailed);
        let scores = if self.detailed { 3 * SCORE_WIDTH + 3 } else { SCORE_WIDTH };
        let room = columns.saturating_sub(digits + 1 + scores);

        // Names take the room that the cells leave; where cells must scroll anyway, a fair part.
        let spare = room.checked_sub(classes * narrowest + 1).filter(|&spare| spare >= 6);
        let limit = spare.unwrap_or(if self.detailed || room > 50 { room / 4 } else { 0 }).min(24);
        let name_width = names.column_width(digits + 1 + limit);
        let heading_width = name_width + 1;
        let room = columns.saturating_sub(heading_width + scores);
        // Cells grow to fill the panel, but stay near enough to square.
        let widest_cell = (room / classes).min(WIDEST_CELL);
        let cell_height =
            (rows.saturating_sub(1) / classes).min(widest_cell / 2).clamp(1, TALLEST_CELL);
        // An odd height has a middle row for the figure.
        let cell_height = cell_height - usize::from(cell_height.is_multiple_of(2));
        let cell_width = widest_cell.min(3 * cell_height + 5).max(narrowest);
        let across = self.scroll.1.window_at(self.focus.1, classes, room / cell_width);
        let down =
            self.scroll.0.window_at(self.focus.0, classes, rows.saturating_sub(1) / cell_height);

        let used = heading_width + across.len() * cell_width + scores;
        let area = left(left(area, columns.saturating_sub(used) / 2).1, used).0;
        let area = top(area, rows.saturating_sub(down.len() * cell_height + 1) / 2).1;
        let place = |line: Rect, slot: usize| {
            left(left(line, heading_width + slot * cell_width).1, cell_width).0
        };
        for (slot, class) in across.clone().enumerate() {
            let colour = screen.theme.class(class);
            let style = if self.detailed && class == self.focus.1 {
                colour.bold().underlined()
            } else {
                colour
            };
            self.write(screen, place(row(area, 0), slot), narrowest, &names.tag(class), style);
        }
        let titles = if self.detailed { " precision recall     F1" } else { " recall" };
        screen.line_right(area, &[screen.muted(titles)]);
        for (slot, actual) in down.clone().enumerate() {
            let band = top(top(area, 1 + slot * cell_height).1, cell_height).0;
            let line = row(band, (cell_height - 1) / 2);
            self.heading(screen, line, actual, name_width);
            for (slot, predicted) in across.clone().enumerate() {
                self.cell(screen, place(band, slot), narrowest, (actual, predicted));
            }
        }
        down
    }

    fn heading(&self, screen: &mut Screen, line: Rect, class: usize, name_width: usize) {
        let (colour, scores) = (screen.theme.class(class), &self.evaluation.classes[class]);
        let style = if class == self.focus.0 { colour.bold() } else { colour };
        if !self.detailed && class < self.shown.model.classes().len() {
            screen.zones.push((line, Action::PointClass(class)));
        }

        screen.line(line, &[styled(self.shown.classes.cell(class, name_width), style)]);
        let shown =
            |share, rows: usize| if rows == 0 { "–".into() } else { whole_percent(share) };
        let (precision, recall) =
            (shown(scores.precision, scores.predicted), shown(scores.recall, scores.support));
        let figures = match self.detailed {
            true if scores.support == 0 => screen.muted(format!("{precision:>4}      untested")),
            true => plain(format!("{precision:>4}{recall:>7}{:>7}", whole_percent(scores.f1))),
            false => plain(recall),
        };
        screen.line_right(line, &[figures]);
    }

    fn cell(
        &self,
        screen: &mut Screen,
        area: Rect,
        narrowest: usize,
        (actual, predicted): (usize, usize),
    ) {
        let count = self.evaluation.confusion.count(actual, predicted);
        let whole = match self.shares {
            Shares::OfColumn => self.evaluation.classes[predicted].predicted,
            _ => self.evaluation.classes[actual].support,
        };
        let share = count as f64 / whole.max(1) as f64;
        let (text, style) = match self.shares {
            _ if count == 0 => ("·".into(), screen.theme.muted()),
            Shares::Counts => (count.to_string(), screen.theme.shade(share, actual == predicted)),
            _ => (whole_percent(share), screen.theme.shade(share, actual == predicted)),
        };
        screen.tint(area, style);
        let line = row(area, usize::from(area.height).saturating_sub(1) / 2);
        let selected = self.detailed && (actual, predicted) == self.focus;
        match selected {
            true => {
                self.write(screen, line, narrowest, &format!("[{text}]"), style.bold().not_dim())
            }
            false => self.write(screen, line, narrowest, &text, style),
        }
        if self.detailed {
            screen.zones.push((area, Action::PointAt(actual, predicted)));
        }
    }

    /// Lines figures up on their last digit, as a block in the middle of the cell.
    fn write(&self, screen: &mut Screen, line: Rect, narrowest: usize, text: &str, style: Style) {
        let bracket = usize::from(self.detailed && !text.ends_with(']'));
        let slack = usize::from(line.width).saturating_sub(narrowest);
        let margin = if self.detailed { slack / 2 } else { slack.div_ceil(2) } + bracket;
        screen.line_right(right(line, margin).0, &[styled(clip(text, line.width.into()), style)]);
    }
}
