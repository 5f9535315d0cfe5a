//! The first screen: ranking and matrix on the left, telling words and reasons on the right.

use bayeslens::Rank;
use ratatui::layout::Rect;

use super::screen::{Screen, left, plain, size, stack, styled, top};
use super::{matrix, ranking, why, words};
use crate::display::clip;
use crate::tui::app::{App, Words};
use crate::tui::session::Shown;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let ((columns, rows), classes) = (size(area), shown.model.classes().len());
    if columns < 56 || rows < 10 {
        return ranking::of_query(screen, area, app, shown);
    }
    let (answers, reasons) = left(area, columns * 11 / 20);
    let selected = app.query.selected(&shown.model);

    let airy = 2 * classes + 3;
    let ranking_rows = if airy + classes + 3 <= rows { airy } else { (classes + 2).min(rows / 2) };
    let (ranking, confusion) = top(answers, ranking_rows);
    ranking::of_query(screen, ranking, app, shown);
    matrix::overview(screen, confusion, app, shown, selected);

    let listed = Words::TOP.max(rows / 2 - 2).min(rows - 6);
    let (telling, why) = stack(reasons, listed + 2);
    let name = clip(shown.classes.name(selected), usize::from(telling.width).saturating_sub(24));
    let title = [styled(name, screen.theme.class(selected)), plain(": most telling words")];
    let inner = screen.panel(telling, &title);
    let top_words = shown.model.top_words(selected, Rank::Confident, listed);
    words::bars(screen, inner, &top_words.iter().collect::<Vec<_>>(), selected, Rank::Confident);
    why::draw(screen, why, shown, app.query.answer(&shown.model), app.query.picked);
}
