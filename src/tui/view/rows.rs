//! A list of rows, and one row with its words coloured by the class that each favours.

use bayeslens::Trained;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;

use super::query::{fitting, painted, token_style};
use super::screen::{Screen, Spans, bold, bottom, left, plain, row, size, stack, top};
use super::wrap::wrap;
use super::{ranking, why};
use crate::display::{clip, counted, pad, percent, thousands};
use crate::tui::app::{App, Item, RowList, Subject};
use crate::tui::cursor::Cursor;
use crate::tui::keys::Action;
use crate::tui::paths;
use crate::tui::session::Shown;

/// An open row shows no more lines of a column than this.
const MAX_LINES: usize = 300;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, list: &RowList) {
    let (columns, rows) = size(area);
    let (Some(trained), Some(item)) = (list.shown.trained(), list.selected()) else {
        let inner = screen.panel(area, &title(screen, list, columns));
        return screen.placeholder(
            inner,
            match &list.subject {
                Subject::FailedAudit(error) => error,
                Subject::Suspects => "The other rows dispute no label.",
                _ => "There is no such row.",
            },
        );
    };
    let mut area = area;
    if list.open.is_none() {
        let (upper, lower) = top(area, (list.items.len() + 3).min(rows * 3 / 5));
        draw_list(screen, upper, app, list);
        if lower.height < 12 {
            return draw_text(screen, lower, app, list, trained, None);
        }
        area = lower;
    }
    let (text, side) = left(area, columns * 11 / 20);
    draw_text(screen, text, app, list, trained, list.open.as_ref());
    if let Some(reading) = list.reading() {
        let shown = &list.shown;
        let (upper, lower) =
            stack(side, (shown.model.classes().len() + 2).min(usize::from(side.height) * 2 / 5));
        ranking::draw(screen, upper, shown, &reading.prediction, None);
        let label = shown.classes.find(trained.rows.label(item.row));
        why::draw(
            screen,
            lower,
            shown,
            reading,
            label.filter(|&c| c < shown.model.classes().len()),
        );
    }
}

fn title(screen: &Screen, list: &RowList, columns: usize) -> Spans {
    let name = |class| screen.class(&list.shown.classes, class, columns.saturating_sub(36) / 2);
    let rows = counted(list.items.len(), "row");
    match &list.subject {
        &Subject::Cell(actual, predicted) if actual == predicted => {
            vec![plain(format!("{rows} of ")), name(actual), plain(" answered rightly")]
        }
        &Subject::Cell(actual, predicted) => {
            vec![plain(format!("{rows} of ")), name(actual), plain(" taken for "), name(predicted)]
        }
        Subject::Word(word) => vec![plain(format!("{rows} with “{}”", clip(word, 30)))],
        Subject::Suspects => vec![plain(format!("{rows} whose label the other rows dispute"))],
        Subject::FailedAudit(_) => vec![plain("Audit")],
    }
}

fn draw_list(screen: &mut Screen, area: Rect, app: &App, list: &RowList) {
    let inner = screen.panel(area, &title(screen, list, area.width.into()));
    let (heading, inner) = top(inner, 1);
    let ((columns, rows), shown) = (size(inner), &list.shown);
    let window = list.cursor.window(list.items.len(), rows);
    screen.extent(area, &window, list.items.len());
    let class_width = shown.classes.column_width(columns / 5).max("suggested".len());
    let audit = matches!(list.subject, Subject::Suspects);
    let mut titles = pad("label", class_width + 1);
    titles += &if audit { pad("suggested", class_width + 1) } else { String::new() };
    titles += if list.items[0].guess.is_some() { "  sure  text" } else { "text" };
    screen.line(heading, &[screen.muted(titles)]);
    for (line, at) in window.enumerate() {
        let (item, line) = (&list.items[at], row(inner, line));
        screen.item(line, at == list.cursor.at, Action::Point(at));
        let mut spans = vec![label(screen, app, shown, item.row, class_width)];
        if let Some((class, probability)) = item.guess {
            if audit {
                spans.extend([screen.class_cell(&shown.classes, class, class_width), plain(" ")]);
            }
            spans.push(plain(format!("{:>6}  ", percent(probability))));
        }
        let rest = screen.line(line, &spans);
        snippet(screen, rest, shown, item);
        if at == list.cursor.at {
            screen.tint(line, Style::new().bold());
        }
    }
}

/// A row's class as it stands now, with a star if the user gave it.
pub fn label(screen: &Screen, app: &App, shown: &Shown, row: usize, cells: usize) -> Span<'static> {
    let given = app.corrections.label(row);
    let name = given.or(shown.trained().map(|trained| trained.rows.label(row))).unwrap_or_default();
    let mut cell = match shown.classes.find(name) {
        Some(class) => screen.class_cell(&shown.classes, class, cells),
        None => plain(pad(name, cells)),
    };
    cell.content += if given.is_some() { "*" } else { " " };
    cell
}

/// As much of a row's text as fits on a line: its start, or else the part round its marked word.
pub fn snippet(screen: &mut Screen, area: Rect, shown: &Shown, item: &Item) {
    let Some(trained) = shown.trained() else { return };
    let (texts, room) = (trained.rows.texts(item.row), usize::from(area.width));
    let spans = match &item.mark {
        Some((column, mark)) => {
            let text = texts[*column];
            let after = fitting(text[mark.start..].graphemes(true), room);
            let before =
                fitting(text[..mark.start].graphemes(true).rev(), (room / 3).max(room - after.1));
            let start = mark.start - before.0;
            let end = start + fitting(text[start..].graphemes(true), room + 2).0;
            let mut spans =
                painted(text, start..end, [(mark.clone(), Style::new().bold().reversed())]);
            if start > 0 && before.0 > 0 {
                let first = text[start..].graphemes(true).next().map_or(0, str::len).min(before.0);
                spans[0] = plain(format!("…{}", &text[start + first..mark.start]));
            }
            spans
        }
        None => {
            let starts =
                texts.iter().map(|text| &text[..fitting(text.graphemes(true), room + 2).0]);
            vec![plain(starts.collect::<Vec<_>>().join(" │ "))]
        }
    };
    screen.prose(area, &spans);
}

fn draw_text(
    screen: &mut Screen,
    area: Rect,
    app: &App,
    list: &RowList,
    trained: &Trained,
    scroll: Option<&Cursor>,
) {
    let Some(item) = list.selected() else { return };
    let origin = trained.rows.origin(item.row).map_or("Taught".into(), |origin| {
        format!("{}, line {}", clip(paths::split(origin.file).1, 24), thousands(origin.line))
    });
    let inner = screen.panel(area, &[plain(origin)]);
    let (heading, mut inner) = top(inner, 1);
    let (shown, (columns, mut rows)) = (&list.shown, size(inner));
    let name = app.corrections.label(item.row).unwrap_or(trained.rows.label(item.row));
    let name_room = columns.saturating_sub(20) / 2;
    let label = shown
        .classes
        .find(name)
        .map_or(plain(clip(name, name_room)), |c| screen.class(&shown.classes, c, name_room));
    let mut spans = vec![screen.muted("label "), label];
    if let Some((class, probability)) = item.guess {
        let guess = screen.class(&shown.classes, class, name_room);
        spans.extend([screen.muted(" → "), guess, bold(format!(" {}", percent(probability)))]);
    }
    screen.line(heading, &spans);
    let is_guess = |&(class, probability): &(usize, f64)| {
        item.guess.is_none_or(|guess| guess.0 == class && (guess.1 - probability).abs() < 1e-3)
    };
    if list.reading().is_some_and(|reading| !reading.prediction.ranking.iter().any(is_guess))
        && columns < usize::from(screen.buffer.area.width) * 2 / 3
    {
        let note = "→ is the answer with this row left out. The ranking has learned from it.";
        let (rest, foot) = bottom(inner, wrap(note, columns, 3).len());
        screen.paragraph(foot, note, screen.theme.muted());
        (inner, rows) = (rest, rest.height.into());
    }

    let texts = trained.rows.texts(item.row);
    let limit = if scroll.is_some() { MAX_LINES } else { rows + 1 };
    let lines =
        |(column, text)| wrap(text, columns, limit).into_iter().map(move |line| (column, line));
    let lines: Vec<_> = texts.iter().copied().enumerate().flat_map(lines).collect();
    let window =
        scroll.map_or(0..rows.min(lines.len()), |scroll| scroll.scrolled(lines.len(), rows));
    match scroll {
        Some(_) => screen.extent(area, &window, lines.len()),
        None if lines.len() > rows => screen.footnote(area, "Enter shows more"),
        None => {}
    }
    let tokens = list.reading().map_or(&[][..], |reading| &reading.tokens);
    for (at, (column, line)) in lines[window].iter().cloned().enumerate() {
        let first =
            tokens.partition_point(|token| (token.column, token.span.end) <= (column, line.start));
        let inside =
            tokens[first..].iter().take_while(|t| t.column == column && t.span.start < line.end);
        let styles = inside.map(|token| (token.span.clone(), token_style(screen.theme, token)));
        screen.prose(row(inner, at), &painted(texts[column], line.clone(), styles));
    }
}
