//! Draws the dialog that lies over the view.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use ratatui::widgets::{Clear, Widget};

use super::query::text_box;
use super::screen::{Screen, Spans, bold, left, plain, row, size, styled, top};
use super::wrap::wrap;
use super::{account, picker};
use crate::display::{clip, counted, pad};
use crate::tui::app::{App, Chooser, Dialog, OpenForm, Purpose, Risk, SaveForm, SaveKind};
use crate::tui::cursor::Cursor;
use crate::tui::editor::Editor;
use crate::tui::keys::{self, Action};
use crate::tui::paths;

const WIDTH: usize = 76;
const KEY_WIDTH: usize = 21;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, dialog: &Dialog) {
    let room = usize::from(area.width).min(WIDTH).saturating_sub(4);
    match dialog {
        Dialog::Help(scroll, under) => {
            let lines = help(screen, app, under.as_deref());
            page(screen, area, plain("Keys"), &lines, scroll);
        }
        Dialog::Account(scroll) => {
            let lines = account::lines(screen, app, room);
            page(screen, area, plain("Data"), &lines, scroll);
        }
        Dialog::Message(title, text, scroll) => {
            let title = styled(*title, screen.theme.warning());
            page(screen, area, title, &wrapped(text, room, Style::new()), scroll);
        }
        Dialog::Confirm(question, risk) => {
            let mut lines = [vec![vec![]], wrapped(question, room, Style::new().bold())].concat();
            let mut answers = vec![bold("y"), plain(" yes   "), bold("n"), plain(" no   ")];
            if app.corrections.are_unsaved() && !matches!(risk, Risk::Replace(..)) {
                answers.extend([bold("Ctrl-S"), plain(" save them")]);
            }
            lines.extend([vec![], answers, vec![]]);
            page(
                screen,
                area,
                styled("Are you sure?", screen.theme.warning()),
                &lines,
                &Cursor::default(),
            );
        }
        Dialog::Open(form) => open(screen, area, form),
        Dialog::Save(form) => save(screen, area, app, form),
        Dialog::Choose(chooser) => choose(screen, area, app, chooser),
        Dialog::Picker(picker) => picker::draw(screen, area, picker),
    }
}

/// Fades the view, and clears a place in the middle of it.
pub fn clear(screen: &mut Screen, area: Rect, columns: usize, rows: usize) -> Rect {
    let (width, height) = size(area);
    let area_at =
        left(top(area, height.saturating_sub(rows) / 2).1, width.saturating_sub(columns) / 2).1;
    let place = left(top(area_at, rows).0, columns).0;
    screen.tint(area, Style::reset().patch(screen.theme.muted()));
    let margin =
        Rect { x: place.x.saturating_sub(2), width: place.width + 4, ..place }.intersection(area);
    // A wide letter just outside would spill into the cleared cells.
    for y in (margin.top()..margin.bottom()).filter(|_| margin.x > area.x) {
        let cell = &mut screen.buffer[(margin.x - 1, y)];
        if crate::display::width(cell.symbol()) > 1 {
            cell.reset();
        }
    }
    Clear.render(margin, screen.buffer);
    place
}

pub fn wrapped(text: &str, room: usize, style: Style) -> Vec<Spans> {
    wrap(text, room, 200).into_iter().map(|line| vec![styled(&text[line], style)]).collect()
}

fn page(screen: &mut Screen, area: Rect, title: Span<'static>, lines: &[Spans], scroll: &Cursor) {
    let place = clear(screen, area, WIDTH, lines.len() + 2);
    let inner = screen.panel(place, &[title]);
    let window = scroll.scrolled(lines.len(), inner.height.into());
    screen.extent(place, &window, lines.len());
    for (at, line) in lines[window].iter().enumerate() {
        screen.line(row(inner, at), line);
    }
}

/// Every key, starting with those that hold where the user is.
fn help(screen: &Screen, app: &App, under: Option<&Dialog>) -> Vec<Spans> {
    let here = under.map_or(app.view_scopes(), Dialog::scopes);
    let mut scopes: Vec<_> = keys::scopes().collect();
    scopes.sort_by_key(|scope| *scope == keys::Scope::Typing || !here.contains(scope));
    let mut lines = Vec::new();
    for scope in scopes {
        lines.push(vec![styled(scope.title(), screen.theme.accent())]);
        let line = |binding: &keys::Binding| {
            vec![bold(pad(&binding.label(), KEY_WIDTH)), plain(binding.help)]
        };
        lines.extend(keys::bindings(scope).map(line));
        lines.push(Vec::new());
    }
    lines.push(vec![screen.muted("Under the query, a number is the class that a word favours;")]);
    lines.push(vec![screen.muted("? marks an unknown word, and × one that the settings remove.")]);
    lines
}

fn field(screen: &mut Screen, line: Rect, name: &str, editor: &Editor, focused: bool) -> Rect {
    let name = pad(name, 11);
    let rest = screen
        .line(line, &[if focused { styled(name, screen.theme.accent()) } else { plain(name) }]);
    text_box(screen, rest, editor, focused);
    rest
}

fn open(screen: &mut Screen, area: Rect, form: &OpenForm) {
    let place = clear(screen, area, WIDTH, 18);
    let inner = screen.panel(place, &[plain("Open")]);
    for (at, ((name, empty), editor)) in OpenForm::FIELDS.iter().zip(&form.fields).enumerate() {
        screen.item(row(inner, at), at == form.cursor.at, Action::Point(at));
        let rest = field(screen, row(inner, at), name, editor, at == form.cursor.at);
        if editor.text().is_empty() {
            screen.line(rest, &[screen.muted(*empty)]);
        }
    }
    completions(screen, place, top(inner, form.fields.len() + 1).1, &form.completions);
}

fn completions(screen: &mut Screen, panel: Rect, area: Rect, paths: &[String]) {
    let (columns, rows) = size(area);
    screen.extent(panel, &(0..paths.len().min(2 * rows)), paths.len());
    for (at, path) in paths.iter().take(2 * rows).enumerate() {
        let line = left(
            left(row(area, at % rows), at / rows * columns / 2).1,
            (columns / 2).saturating_sub(1),
        )
        .0;
        let folder = paths::split(path.trim_end_matches(std::path::is_separator)).0;
        screen.line(line, &[screen.muted(&path[folder.len()..])]);
        screen.zones.push((line, Action::Suggest(at)));
    }
}

fn save(screen: &mut Screen, area: Rect, app: &App, form: &SaveForm) {
    let place = clear(screen, area, WIDTH, 12);
    let inner = screen.panel(place, &[plain("Save")]);
    let corrections = counted(app.corrections.len(), "correction");
    let kinds = [
        (SaveKind::Model, "The model", "these settings, fitted on all rows".to_owned()),
        (SaveKind::Rows, "The rows", format!("a new CSV, with {corrections}")),
    ];
    for (at, (kind, name, about)) in kinds.into_iter().enumerate() {
        let (name, selected) = (pad(name, 11), kind == form.kind);
        screen.item(row(inner, at), selected, Action::Point(at));
        screen.line(
            row(inner, at),
            &[if selected { bold(name) } else { plain(name) }, screen.muted(about)],
        );
    }
    field(screen, row(inner, 3), "To", &form.paths[form.kind as usize], true);
    completions(screen, place, top(inner, 5).1, &form.completions);
}

fn choose(screen: &mut Screen, area: Rect, app: &App, chooser: &Chooser) {
    let place = clear(screen, area, 56, (chooser.choices.len() + 5).min(24));
    let (title, prompt) = match &chooser.purpose {
        Purpose::Teach(texts) => (format!("Teach “{}” to", clip(&texts.join(" "), 36)), "Class"),
        Purpose::Relabel(_) => ("Relabel the row as".into(), "Class"),
        Purpose::Value(name) => (format!("Set {}", clip(name, 40)), "Value"),
    };
    let inner = screen.panel(place, &[plain(title)]);
    let rest = field(screen, row(inner, 0), prompt, &chooser.typed, true);
    if chooser.typed.text().is_empty() {
        screen.line(rest, &[screen.muted("select one, or type")]);
    }
    let list = top(inner, 2).1;
    if chooser.matches.is_empty() {
        screen.placeholder(list, "No class has that in its name.");
    }
    let window = chooser.cursor.window(chooser.matches.len(), list.height.into());
    screen.extent(place, &window, chooser.matches.len());
    for (line, at) in window.enumerate() {
        let (line, typed) = (row(list, line), clip(chooser.typed.text().trim(), 36));
        screen.item(line, at == chooser.cursor.at, Action::Point(at));
        let text = match (chooser.matches[at].map(|at| &chooser.choices[at]), &chooser.purpose) {
            (Some(value), Purpose::Value(_)) => plain(value),
            (None, _) => plain(typed),
            (Some(name), _) => {
                let classes = app.shown.as_ref().map(|shown| &shown.classes);
                let known = classes.and_then(|classes| Some((classes, classes.find(name)?)));
                known.map_or(plain(name), |(classes, class)| {
                    screen.class(classes, class, line.width.into())
                })
            }
        };
        screen.line(line, &[text]);
    }
}
