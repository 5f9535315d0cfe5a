//! The query box, whose words take the colour of the class that they favour, and other text boxes.

use std::ops::Range;

use bayeslens::{Status, Token};
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use unicode_segmentation::UnicodeSegmentation;

use super::screen::{Screen, Spans, is_right_to_left, left, plain, row, styled};
use crate::display::{clip, width};
use crate::tui::app::App;
use crate::tui::editor::Editor;
use crate::tui::keys::Action;
use crate::tui::theme::Theme;

/// A word that multiplies the odds of its class by this much (in logs) or more is bold.
const STRONG: f64 = 1.0;

pub fn draw(screen: &mut Screen, area: Rect, app: &App) {
    let inner = screen.panel(area, &[plain("Query")]);
    let editor = &app.query.editor;
    let visible = text_box(screen, inner, editor, true);
    let Some(shown) = &app.shown else { return };
    let model = &shown.model;
    let language = model.settings().value("language").filter(|name| name != "none");
    let language = language.map_or(String::new(), |name| format!(" · {name}"));
    let room = usize::from(area.width).saturating_sub(20 + language.len());
    let label = clip(model.label_column(), room / 2);
    let columns = clip(&model.columns().join(" + "), room.saturating_sub(width(&label)));
    let border = row(area, 0).inner(Margin::new(2, 0));
    screen.line_right(border, &[screen.muted(format!(" {columns} → {label}{language} "))]);
    if editor.text().is_empty() {
        return suggest(screen, inner, app);
    }

    let (text, parts) = (editor.text(), app.query.parts(model));
    let placed = |token: &'_ Token| {
        let offset = parts[token.column].0;
        offset + token.span.start..offset + token.span.end
    };
    let tokens = &app.query.answer(model).tokens;
    let tokens = &tokens[tokens.partition_point(|token| placed(token).end <= visible.start)..];
    let tokens = &tokens[..tokens.partition_point(|token| placed(token).start < visible.end)];
    let styles = tokens.iter().map(|token| (placed(token), token_style(screen.theme, token)));
    screen.prose(inner, &painted(text, visible.clone(), styles));

    // A mark under each word says without colour what the colour says. A terminal may reorder
    // right-to-left words, and would leave the marks under the wrong ones.
    if is_right_to_left(&text[visible.clone()]) {
        return;
    }
    let border = Rect { y: inner.y + 1, height: u16::from(area.height > 2), ..inner };
    let (mut free, mut x, mut measured) = (0, 0, visible.start);
    for token in tokens {
        let start = placed(token).start.max(measured);
        (x, measured) = (x + width(&text[measured..start]), start);
        let mark = match (token.status, token.favours) {
            (Status::Known(_), Some(class)) => {
                styled(shown.classes.tag(class), screen.theme.class(class))
            }
            (Status::Known(_), None) => continue,
            (Status::Unknown, _) => screen.muted("?"),
            (Status::Removed, _) => screen.muted("×"),
        };
        if x >= free && x + mark.width() <= border.width.into() {
            free = x + mark.width() + 1;
            screen.line(left(border, x).1, &[mark]);
        }
    }
}

fn suggest(screen: &mut Screen, area: Rect, app: &App) {
    let Some((first, others)) = app.suggestions().split_first() else {
        screen.line(area, &[screen.muted("Type any text")]);
        return;
    };
    let mut rest = screen.line(area, &[screen.muted("Type any text, or press Enter to try ")]);
    for (at, query) in [first].into_iter().chain(others).enumerate() {
        let text = format!("{}“{query}”", if at == 0 { "" } else { " or " });
        if at == 0 || width(&text) <= rest.width.into() {
            screen.zones.push((left(rest, width(&text)).0, Action::Suggest(at)));
            rest = screen.line(rest, &[styled(text, screen.theme.muted().italic())]);
        }
    }
}

pub fn token_style(theme: Theme, token: &Token) -> Style {
    match (token.status, token.favours) {
        (Status::Known(_), Some(class)) if token.strength >= STRONG => theme.class(class).bold(),
        (Status::Known(_), Some(class)) => theme.class(class),
        (Status::Known(_), None) => Style::new(),
        (Status::Unknown, _) => theme.muted().underlined(),
        (Status::Removed, _) => theme.muted().crossed_out(),
    }
}

/// The `visible` part of `text`, with `styles` on the parts that they name, in order.
pub fn painted(
    text: &str,
    visible: Range<usize>,
    styles: impl IntoIterator<Item = (Range<usize>, Style)>,
) -> Spans {
    let (mut spans, mut done) = (Vec::new(), visible.start);
    for (part, style) in styles {
        let (start, end) = (part.start.clamp(done, visible.end), part.end.clamp(done, visible.end));
        spans.extend([plain(&text[done..start]), styled(&text[start..end], style)]);
        done = end;
    }
    spans.push(plain(&text[done..visible.end]));
    spans
}

/// Draws the part of a text box that holds its cursor, and returns that part's bytes.
pub fn text_box(screen: &mut Screen, area: Rect, editor: &Editor, focused: bool) -> Range<usize> {
    let (text, cursor, room) = (editor.text(), editor.cursor(), usize::from(area.width));
    let (before, after) = text.split_at(cursor);
    let ahead = fitting(after.graphemes(true), room / 4).1;
    let (back, behind) = fitting(before.graphemes(true).rev(), room.saturating_sub(ahead.max(1)));
    let visible = cursor - back..cursor + fitting(after.graphemes(true), room - behind).0;
    screen.prose(area, &[plain(&text[visible.clone()])]);
    if focused && !area.is_empty() {
        screen.cursor = Some(Position::new(area.x + behind as u16, area.y));
    }
    visible
}

/// The bytes and the cells of as many of `graphemes` as fit in `room`.
pub fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, room: usize) -> (usize, usize) {
    let (mut bytes, mut cells) = (0, 0);
    for grapheme in graphemes {
        if cells + width(grapheme) > room {
            break;
        }
        (bytes, cells) = (bytes + grapheme.len(), cells + width(grapheme));
    }
    (bytes, cells)
}
