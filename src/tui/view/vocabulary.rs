//! One class's whole vocabulary, and all that is known of the selected word.

use bayeslens::{Rank, WordScore};
use ratatui::layout::{Margin, Rect};

use super::screen::{Screen, bold, left, plain, row, size, slim_bar, stack, styled, top};
use super::words::{bars, whole_percent};
use super::{query, rows};
use crate::display::{clip, counted, thousands};
use crate::tui::app::{App, Vocabulary};
use crate::tui::jobs::MAX_USES;
use crate::tui::keys::Action;
use crate::tui::session::Shown;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown, vocabulary: &Vocabulary) {
    let (filter, body) = top(area, 3);
    draw_filter(screen, filter, vocabulary);
    let (list, detail) = left(body, usize::from(body.width) * 9 / 20);
    let class = app.words.class.at;
    let name = screen.class(&shown.classes, class, usize::from(list.width).saturating_sub(6));
    let inner = screen.panel(list, &[name]);
    let (heading, inner) = top(inner, 1);
    let measure = if vocabulary.rank == Rank::Confident { "P at least" } else { "P(class|word)" };
    screen.line(heading, &[screen.muted("word")]);
    screen.line_right(heading, &[screen.muted(format!("{measure}, rows"))]);
    let window = vocabulary.cursor.window(vocabulary.matches.len(), inner.height.into());
    screen.extent(list, &window, vocabulary.matches.len());
    let words: Vec<_> = window.clone().filter_map(|at| vocabulary.get(at)).collect();
    bars(screen, inner, &words, class, vocabulary.rank);
    for (line, at) in window.enumerate() {
        screen.item(row(inner, line), at == vocabulary.cursor.at, Action::Point(at));
    }
    match vocabulary.selected() {
        Some(word) => draw_word(screen, detail, app, shown, word),
        None => {
            let inner = screen.panel(detail, &[]);
            let listed = vocabulary.words.is_some();
            screen.placeholder(
                inner,
                if listed { "This class has no such word." } else { "Sorting…" },
            );
        }
    }
}

fn draw_filter(screen: &mut Screen, area: Rect, vocabulary: &Vocabulary) {
    let inner = screen.panel(area, &[plain("Filter")]);
    query::text_box(screen, inner, &vocabulary.filter, true);
    if vocabulary.filter.text().is_empty() {
        screen.line(inner, &[screen.muted("Type part of a word")]);
    }
    let orders = Rank::ALL.map(|rank| match rank == vocabulary.rank {
        true => styled(format!("[{}]", rank.name()), screen.theme.accent()),
        false => screen.muted(format!(" {} ", rank.name())),
    });
    screen.line_right(row(area, 0).inner(Margin::new(2, 0)), &orders);
}

fn draw_word(screen: &mut Screen, area: Rect, app: &App, shown: &Shown, word: &WordScore) {
    let mut detail = shown.model.word(word.feature);
    detail.classes.sort_by_key(|used| std::cmp::Reverse(used.rows));
    let (upper, lower) =
        stack(area, (detail.classes.len() + 4).min(usize::from(area.height) * 3 / 5));
    let mut title = vec![plain(clip(&word.word, 20))];
    if detail.term != word.word.to_lowercase() {
        title.push(screen.muted(format!(" → {}", clip(&detail.term, 20))));
    }
    let inner = screen.panel(upper, &title);
    let forms = detail.forms.iter().take(12).flat_map(|(form, count)| {
        [plain(clip(form, 24)), screen.muted(format!(" {}  ", thousands(*count as usize)))]
    });
    screen.line(inner, &[screen.muted("written: ")].into_iter().chain(forms).collect::<Vec<_>>());
    screen.line_right(row(inner, 1), &[screen.muted("P(class|word)   rows   count")]);

    let table = top(inner, 2).1;
    let (columns, mut rows) = size(table);
    if detail.classes.len() > rows && rows > 0 {
        rows -= 1;
        let others = &detail.classes[rows..];
        let used = others.iter().map(|used| used.rows as usize).sum();
        let text = format!("{} more classes: {}", others.len(), counted(used, "row"));
        screen.line(row(table, rows), &[screen.muted(text)]);
    }
    let listed = &detail.classes[..rows.min(detail.classes.len())];
    let room = columns.saturating_sub(21);
    let name_width = shown.classes.column_width(room * 4 / 5);
    for (line, used) in listed.iter().enumerate() {
        let name = shown.classes.cell(used.class, name_width);
        let share = slim_bar(used.probability, room.saturating_sub(name_width));
        let decimals = usize::from(used.count.fract() != 0.0);
        let spans = [
            styled(format!("{name} {share}"), screen.theme.class(used.class)),
            bold(format!(" {:>4}", whole_percent(used.probability))),
            plain(format!(" {:>6} {:>7.decimals$}", thousands(used.rows as usize), used.count)),
        ];
        screen.line(row(table, line), &spans);
    }

    let inner = screen.panel(lower, &[plain("Rows that use it")]);
    let (Some(_), Some(uses)) = (shown.trained(), &app.words.uses) else {
        let waiting = app.data().is_some();
        return screen
            .placeholder(inner, &if waiting { "Looking…".into() } else { app.why_no_rows() });
    };
    let more = if uses.len() == MAX_USES { "the first " } else { "" };
    screen.footnote(lower, &format!("Enter lists {more}{}", counted(uses.len(), "row")));
    for (line, item) in uses.iter().take(inner.height.into()).enumerate() {
        let label = rows::label(screen, app, shown, item.row, shown.classes.tag_width);
        let rest = screen.line(row(inner, line), &[label]);
        rows::snippet(screen, rest, shown, item);
    }
}
