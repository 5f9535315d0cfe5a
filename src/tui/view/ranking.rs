//! The classes in order of probability, each with its bar.

use bayeslens::{Prediction, Verdict};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::screen::{Screen, plain, row, size, slim_bar, styled};
use crate::display::{bar, percent};
use crate::tui::app::App;
use crate::tui::cursor::Cursor;
use crate::tui::keys::Action;
use crate::tui::session::Shown;

/// The ranking of the query, whose classes can be selected.
pub fn of_query(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let prediction = &app.query.answer(&shown.model).prediction;
    let selection = (&app.query.ranking, app.query.place(&shown.model));
    draw(screen, area, shown, prediction, Some(selection));
}

pub fn draw(
    screen: &mut Screen,
    area: Rect,
    shown: &Shown,
    prediction: &Prediction,
    selection: Option<(&Cursor, usize)>,
) {
    let title = match prediction.verdict {
        Verdict::Winner(_) => vec![plain("Ranking")],
        Verdict::NoKnownWord => vec![plain("Priors"), screen.muted(": no known words")],
        Verdict::AllZero => vec![styled("every class scores zero", screen.theme.warning())],
    };
    let inner = screen.panel(area, &title);
    let ((columns, rows), classes) = (size(inner), prediction.ranking.len());
    // With room to spare, a blank line between the bars makes them easier to read from afar.
    let pitch = if rows > 2 * classes { 2 } else { 1 };
    let window = match selection {
        Some((cursor, place)) => cursor.window_at(place, classes, rows),
        None => 0..classes.min(rows),
    };
    screen.extent(area, &window, classes);
    let name_width = shown.classes.column_width(columns.saturating_sub(8) * 5 / 8);
    let bar_width = columns.saturating_sub(name_width + 8);
    for (line, place) in window.enumerate() {
        let (class, probability) = prediction.ranking[place];
        let at = row(inner, line * pitch + pitch - 1);
        if let Some((_, selected)) = selection {
            screen.item(at, place == selected, Action::PointClass(class));
        }
        let colour = screen.theme.class(class);
        let (name_style, bar_style, figure) = match prediction.verdict {
            Verdict::Winner(winner) if winner == class => {
                (colour.bold(), colour, percent(probability))
            }
            Verdict::Winner(_) => (colour, colour, percent(probability)),
            Verdict::NoKnownWord => (colour, screen.theme.muted(), percent(probability)),
            Verdict::AllZero => (colour, colour, "0".into()),
        };
        let draw_bar = if prediction.winner().is_some() { bar } else { slim_bar };

        let spans = [
            styled(shown.classes.cell(class, name_width) + " ", name_style),
            styled(draw_bar(probability, bar_width), bar_style),
            styled(format!(" {figure:>6}"), Style { fg: None, ..name_style }),
        ];
        screen.line(at, &spans);
    }
}
