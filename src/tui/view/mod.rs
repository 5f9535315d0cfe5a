//! Draws the app's state, and changes none of it. Each panel draws only the rows that it has room
//! for, so a frame costs the same with two classes as with two thousand.

mod account;
mod chrome;
mod classify;
mod dialogs;
mod errors;
mod explain;
mod lab;
mod lab_charts;
mod matrix;
mod picker;
mod plot;
mod query;
mod ranking;
mod rows;
mod screen;
mod vocabulary;
mod why;
mod words;
mod wrap;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::app::{App, Opened, View};
use super::keys::Action;
use super::theme::Theme;
use screen::{Screen, bottom, plain, styled, top};

/// Draws a frame, and returns its clickable parts.
pub fn draw(frame: &mut Frame, app: &App, theme: Theme) -> Vec<(Rect, Action)> {
    let (header, rest) = top(frame.area(), 1);
    let (body, footer) = bottom(rest, if rest.height >= 12 { 3 } else { 0 });
    let (status, hints) = bottom(footer, 1);
    let mut screen = Screen { buffer: frame.buffer_mut(), theme, zones: Vec::new(), cursor: None };
    chrome::header(&mut screen, header, app);
    draw_view(&mut screen, body, app);
    chrome::status(&mut screen, status, app);
    if let Some(dialog) = &app.dialog {
        screen.zones.clear();
        screen.cursor = None;
        dialogs::draw(&mut screen, body, app, dialog);
    }
    chrome::hints(&mut screen, hints, app);
    let Screen { zones, cursor, .. } = screen;
    cursor.into_iter().for_each(|at| frame.set_cursor_position(at));
    zones
}

fn draw_view(screen: &mut Screen, mut area: Rect, app: &App) {
    if matches!(app.view, View::Classify | View::Explain | View::Lab) {
        let (query, rest) = top(area, 3);
        query::draw(screen, query, app);
        area = rest;
    }
    let Some(shown) = &app.shown else { return draw_waiting(screen, area, app) };
    match (app.view, app.list()) {
        (_, Some(list)) => rows::draw(screen, area, app, list),
        (View::Classify, _) => classify::draw(screen, area, app, shown),
        (View::Explain, _) => explain::draw(screen, area, app, shown),
        (View::Words, _) => match &app.words.open {
            Some(vocabulary) => vocabulary::draw(screen, area, app, shown, vocabulary),
            None => words::draw(screen, area, app, shown),
        },
        (View::Errors, _) => errors::draw(screen, area, app, shown),
        (View::Lab, _) if app.data().is_some() => lab::draw(screen, area, app, shown),
        (View::Audit, _) if app.data().is_some() => {
            let inner = screen.panel(area, &[plain("Audit")]);
            screen.placeholder(inner, "Asking the other rows what they think of each label…");
        }
        (View::Lab | View::Audit, _) => {
            let inner = screen.panel(area, &[plain(format!("{:?}", app.view))]);
            screen.placeholder(inner, &app.why_no_rows());
        }
    }
}

/// What stands in for a view until there is a model.
fn draw_waiting(screen: &mut Screen, area: Rect, app: &App) {
    if let Opened::Failed(error) = &app.opened
        && !app.is_working()
    {
        let inner = screen.panel(area, &[styled("Cannot open that", screen.theme.warning())]);
        let rest = screen.paragraph(top(inner, 1).1, error, Style::new());
        screen.paragraph(top(rest, 1).1, "Ctrl-O opens a file.", screen.theme.muted());
        return;
    }
    let inner = screen.panel(area, &[]);
    let text = match app.is_working() {
        true => "Learning from the data. You can type already.",
        false => "Nothing is trained. F2 chooses columns; Ctrl-O opens a file.",
    };
    screen.placeholder(inner, text);
}
