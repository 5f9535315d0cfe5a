//! The Errors view: the full matrix with each class's scores, and the worst confusions.

use bayeslens::Evaluation;
use ratatui::layout::Rect;

use super::matrix::{self, Matrix};
use super::screen::{Screen, bold, bottom, left, plain, row, size};
use super::words::whole_percent;
use crate::display::counted;
use crate::tui::app::{App, Shares};
use crate::tui::keys::Action;
use crate::tui::session::Shown;

const LIST_WIDTH: usize = 38;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let errors = &app.errors;
    let unit = match errors.shares {
        Shares::Counts => "counts",
        Shares::OfRow => "shares of the row",
        Shares::OfColumn => "shares of the column",
    };
    let title = [plain(format!("Confusion in {unit}")), screen.muted(": actual ↓  predicted →")];
    let rows = usize::from(area.height);
    let (upper, lower) = bottom(area, (shown.worst.len().max(1) + 2).min(rows.div_ceil(4)));
    let inner = screen.panel(upper, &title);
    let Some(evaluation) = shown.evaluation() else {
        return screen.placeholder(inner, "Scoring the held-out rows…");
    };
    let (grid, caption) = bottom(inner, 1);
    let (focus, scroll) = (errors.selected(shown), (&errors.rows, &errors.columns));
    let matrix = Matrix { shown, evaluation, shares: errors.shares, focus, scroll, detailed: true };
    let window = matrix.draw(screen, grid);
    screen.extent(upper, &window, evaluation.classes.len());
    describe(screen, caption, shown, evaluation, focus);
    worst(screen, lower, app, shown);
}

/// The selected cell in words.
fn describe(
    screen: &mut Screen,
    area: Rect,
    shown: &Shown,
    evaluation: &Evaluation,
    cell: (usize, usize),
) {
    let (actual, predicted) = cell;
    let (count, support) =
        (evaluation.confusion.count(actual, predicted), evaluation.classes[actual].support);
    let name =
        |class| screen.class(&shown.classes, class, usize::from(area.width).saturating_sub(36) / 2);
    let mut spans = vec![bold(counted(count, "row")), plain(" of "), name(actual)];
    spans.push(screen.muted(format!(" ({})", whole_percent(count as f64 / support.max(1) as f64))));
    match actual == predicted {
        true => spans.push(plain(" answered rightly")),
        false => spans.extend([plain(" taken for "), name(predicted)]),
    }
    screen.line_centred(area, &spans);
}

fn worst(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let inner = screen.panel(area, &[plain("Worst confusions")]);
    if shown.worst.is_empty() {
        return screen.placeholder(inner, "No row was taken for another class.");
    }
    let (columns, rows) = size(inner);

    let across = (columns / LIST_WIDTH.max(2 * shown.classes.column_width(26) + 10)).max(1);
    let (place, page) = (app.errors.place(shown), (across * rows).max(1));
    let start = place.unwrap_or(0) / page * page;
    for (at, cell) in shown.worst.iter().enumerate().skip(start).take(across * rows) {
        let (column, line) = ((at - start) / rows, (at - start) % rows);
        let line = left(
            left(row(inner, line), column * (columns + 2) / across).1,
            ((columns + 2) / across).saturating_sub(2),
        )
        .0;
        screen.item(line, place == Some(at), Action::PointAt(cell.actual, cell.predicted));
        matrix::confusion(screen, line, shown, cell);
    }
}
