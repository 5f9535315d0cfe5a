//! The Lab: the settings, a chart for the selected one, and the command that gives the same result.

use bayeslens::Group;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::screen::{Screen, bold, bottom, left, plain, right, row, size, stack, styled, top};

use super::{lab_charts, matrix, ranking};
use crate::display::clip;
use crate::tui::app::{App, LabRow};
use crate::tui::keys::Action;
use crate::tui::session::Shown;

const VALUE_WIDTH: usize = 11;
const CLASS_ABOUT: &str = "Leaves this class's rows in, or out of both training and scoring.";

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let area = command(screen, area, app);
    let ((columns, rows), classes) = (size(area), shown.model.classes().len());
    let (side, mut main) = left(area, (columns / 4).max(30));
    if columns >= 120 && rows >= 28 {
        settings(screen, side, app);
        let (upper, lower) = top(main, rows * 3 / 5);
        let (ranking, confusion) = left(lower, usize::from(lower.width) * 2 / 5);
        ranking::of_query(screen, ranking, app, shown);
        matrix::overview(screen, confusion, app, shown, app.query.selected(&shown.model));
        main = upper;
    } else {
        let (list, ranking) = stack(side, rows.saturating_sub(classes.min(rows / 5) + 1));
        settings(screen, list, app);
        ranking::of_query(screen, ranking, app, shown);
    }

    let (name, about) = match app.lab.selected() {
        Some(LabRow::Setting(setting)) => (setting.name.as_str(), setting.about),
        Some(LabRow::Class(class)) => (class, CLASS_ABOUT),
        None => return,
    };
    let inner = screen.panel(main, &[plain(clip(name, 30))]);
    let mut chart = screen.paragraph(inner, about, Style::new());
    if chart.height > 14 {
        chart = top(chart, 1).1;
    }
    lab_charts::draw(screen, main, chart, app, shown);
}

/// Writes the command under the panels, with no border to spoil copying it; returns the room left.
fn command(screen: &mut Screen, area: Rect, app: &App) -> Rect {
    let (room, most) = (usize::from(area.width).saturating_sub(3), usize::from(area.height) / 5);
    let mut lines = app.command_lines(room);
    if lines.len() > most && most > 0 {
        lines[most - 1] = "… F3 has the whole command".into();
    }
    lines.truncate(most);
    let (rest, foot) = bottom(area, lines.len());
    for (at, text) in lines.into_iter().enumerate() {
        let prompt = screen.muted(if at == 0 { " $ " } else { "   " });
        screen.line(row(foot, at), &[prompt, plain(text)]);
    }
    rest
}

fn settings(screen: &mut Screen, area: Rect, app: &App) {
    let inner = screen.panel(area, &[plain("Settings")]);
    let lab = &app.lab;
    let group = |at| match lab.row(at) {
        Some(LabRow::Setting(setting)) => match setting.group {
            Group::Columns => "columns",
            Group::Words => "words",
            Group::Model => "model",
            Group::Split => "split",
        },
        _ => "classes",
    };
    // Each line is a row, or the heading of the group that starts with that row.
    let mut lines = Vec::new();
    for at in 0..lab.len() {
        if at == 0 || (at <= lab.settings.len() && group(at) != group(at - 1)) {
            lines.push((at, true));
        }
        lines.push((at, false));
    }
    let selected = lines.iter().rposition(|&(at, _)| at == lab.cursor.at).unwrap_or(0);
    // A line or two stay in sight on both sides of the selection.
    for neighbour in [selected + 2, selected.saturating_sub(1)] {
        lab.cursor.window_at(neighbour, lines.len(), inner.height.into());
    }
    let window = lab.cursor.window_at(selected, lines.len(), inner.height.into());
    let more = match (window.start > 0, window.end < lines.len()) {
        (true, true) => " ↑↓ more ",
        (true, false) => " ↑ more ",
        (false, true) => " ↓ more ",
        (false, false) => "",
    };
    screen.line_right(right(area, 2).0, &[screen.muted(more)]);
    for (line, &(at, is_heading)) in lines[window].iter().enumerate() {
        let line = row(inner, line);
        if is_heading {
            let rule = "─".repeat(usize::from(line.width).saturating_sub(group(at).len() + 1));
            screen.line(line, &[screen.muted(format!("{} {rule}", group(at)))]);
        } else if let Some(entry) = lab.row(at) {
            screen.item(line, at == lab.cursor.at, Action::Point(at));
            setting(screen, line, app, entry, at == lab.cursor.at);
        }
    }
}

fn setting(screen: &mut Screen, line: Rect, app: &App, entry: LabRow, selected: bool) {
    let (name, value) = match entry {
        LabRow::Setting(setting) => (setting.name.as_str(), app.value(setting)),
        LabRow::Class(class) => (class, if app.is_excluded(class) { "out" } else { "in" }.into()),
    };
    let value = clip(&value, VALUE_WIDTH);
    let value = match selected {
        true => styled(format!(" ◂ {value} ▸"), screen.theme.accent()),
        false if ["off", "out"].contains(&value.as_str()) => screen.muted(format!(" {value}  ")),
        false => plain(format!(" {value}  ")),
    };
    let rest = screen.line_right(line, &[value]);
    if selected {
        screen.zones.push((left(left(line, rest.width.into()).1, 3).0, Action::Side(-1)));
        screen.zones.push((right(line, 2).1, Action::Side(1)));
    }
    screen.line(rest, &[if selected { bold(name) } else { plain(name) }]);
}
