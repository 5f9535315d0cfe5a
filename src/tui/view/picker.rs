//! Draws the column picker, with a preview of the rows that the choice would give.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::dialogs::clear;
use super::screen::{Screen, bold, plain, row, size, stack, styled, top, widest};
use crate::display::{clip, pad, thousands};
use crate::tui::app::Picker;
use crate::tui::keys::Action;

pub fn draw(screen: &mut Screen, area: Rect, picker: &Picker) {
    let (columns, rows) = size(area);
    let area = clear(screen, area, columns, rows);
    let wanted = picker.profiles.len() + 3 + if picker.problem.is_some() { 4 } else { 0 };
    let (upper, lower) = stack(area, wanted.min(rows * 3 / 4));
    let (step, question) = match picker.label {
        None => (1, "Which column is the label?"),
        Some(_) => (2, "Which columns hold the text?"),
    };
    let title =
        [styled(question, screen.theme.accent()), screen.muted(format!(" step {step} of 2"))];
    let mut inner = screen.panel(upper, &title);
    if let Some(problem) = &picker.problem {
        inner = top(screen.paragraph(inner, problem, screen.theme.warning()), 1).1;
    }
    list(screen, upper, inner, picker);
    preview(screen, lower, picker);
    screen.footnote(lower, "* different values in a sample of the rows");
}

fn list(screen: &mut Screen, panel: Rect, area: Rect, picker: &Picker) {
    let (heading, area) = top(area, 1);
    let window = picker.cursor.window(picker.profiles.len(), area.height.into());
    screen.extent(panel, &window, picker.profiles.len());
    let names = picker.profiles.iter().map(|profile| profile.name.as_str());
    let name_width = widest(names, usize::from(area.width) / 4).max(6);
    let titles = format!("      {} kind     values*  examples", pad("column", name_width));
    screen.line(heading, &[screen.muted(titles)]);
    for (line, at) in window.enumerate() {
        let (profile, line, selected) =
            (&picker.profiles[at], row(area, line), at == picker.cursor.at);
        let (role, likely) = match picker.label {
            None if selected => (styled("label ", screen.theme.accent()), true),
            None => (plain("      "), profile.label_candidate),
            Some(label) if label == at => (screen.muted("label "), false),
            Some(_) if picker.text.contains(&at) => (styled("[x]   ", screen.theme.accent()), true),
            Some(_) => (plain("[ ]   "), true),
        };
        let style = if likely { Style::new() } else { screen.theme.muted() };
        let name =
            styled(pad(&profile.name, name_width), if selected { style.bold() } else { style });
        let facts = format!(" {:<8} {:>7}  ", profile.kind, thousands(profile.distinct));
        screen.item(line, selected, Action::Point(at));
        screen.line(
            line,
            &[role, name, styled(facts, style), screen.muted(profile.samples.join(", "))],
        );
    }
}

fn preview(screen: &mut Screen, area: Rect, picker: &Picker) {
    let table = &picker.tables.table;
    let name = format!(": {}, {} rows", clip(table.name(), 40), thousands(table.len()));
    let inner = screen.panel(area, &[plain("Preview"), screen.muted(name)]);
    let (columns, rows) = size(inner);
    let label = picker.label.unwrap_or(picker.cursor.at);
    let rows = 0..rows.min(table.len());
    let label_width = widest(rows.clone().map(|at| table.cell(at, label)), columns / 4);
    for at in rows {
        let texts = picker.text.iter().filter(|&&column| column != label);
        let texts: Vec<_> = texts.map(|&column| clip(table.cell(at, column), columns)).collect();
        let spans = [
            bold(pad(table.cell(at, label), label_width)),
            screen.muted(" ← "),
            plain(texts.join(" │ ")),
        ];
        screen.line(row(inner, at), &spans);
    }
}
