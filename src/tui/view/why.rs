//! The words that separate the leader from one rival, as log-odds that add up to the margin.

use bayeslens::{Explanation, Verdict};
use ratatui::layout::Rect;

use super::screen::{Screen, plain, row, size, slim_bar, styled, widest};
use crate::display::{clip, pad, width};
use crate::tui::session::Shown;

/// `rival` is the class to explain the leader against; by default the runner-up.
pub fn draw(
    screen: &mut Screen,
    area: Rect,
    shown: &Shown,
    answer: &Explanation,
    rival: Option<usize>,
) {
    let Verdict::Winner(leader) = answer.prediction.verdict else {
        let inner = screen.panel(area, &[plain("Why")]);
        let reason = match answer.prediction.verdict {
            Verdict::AllZero => {
                "With alpha 0, one unseen word rules a class out, and each class has one."
            }
            _ if answer.tokens.is_empty() => "The words that decide will be listed here.",
            _ => "The model knows none of these words, so there is no winner.",
        };
        return screen.placeholder(inner, reason);
    };
    let runner_up = answer.prediction.ranking.get(1).map_or(leader, |&(class, _)| class);
    let rival = rival.filter(|&class| class != leader).unwrap_or(runner_up);
    let room = usize::from(area.width).saturating_sub(14);
    let rival_room =
        (room / 2).max(room.saturating_sub(width(&clip(shown.classes.name(leader), room))));
    let rival_name = clip(shown.classes.name(rival), rival_room);
    let leader_name = clip(shown.classes.name(leader), room.saturating_sub(width(&rival_name)));
    let title = [
        plain("Why "),
        styled(leader_name, screen.theme.class(leader)),
        plain(", not "),
        styled(rival_name, screen.theme.class(rival)),
    ];
    let inner = screen.panel(area, &title);
    let (columns, rows) = size(inner);
    let contrast = answer.contrast(leader, rival);
    screen.footnote(area, &format!("log-odds {}", signed(contrast.margin)));

    let mut terms = contrast.words;
    terms.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    // What does not fit is summed, so that the column always adds up to the margin.
    let mut last = vec![("(base)".to_owned(), contrast.base)];
    if terms.len() + 1 > rows {
        let apart = rows > 4;
        let rest = terms.split_off(rows.saturating_sub(1 + usize::from(apart)));
        let sum: f64 = rest.iter().map(|(_, term)| term).sum();
        match apart {
            true => last.insert(0, (format!("({} more)", rest.len()), sum)),
            false => last = vec![("(the rest)".into(), sum + contrast.base)],
        }
    }
    let (words, terms) = (terms.len(), [terms, last].concat());
    let largest = terms[..words].iter().map(|(_, term)| term.abs()).filter(|size| size.is_finite());
    let largest = largest.fold(contrast.base.abs().clamp(1.0, 1e3), f64::max);
    let word_width = widest(terms.iter().map(|(word, _)| word.as_str()), columns / 2).max(10);
    for (line, (word, term)) in terms.iter().enumerate() {
        let word = pad(word, word_width);
        let colour = screen.theme.class(if *term >= 0.0 { leader } else { rival });
        let spans = [
            if line < words { plain(word) } else { screen.muted(word) },
            plain(format!(" {:>5} ", signed(*term))),
            styled(slim_bar(term.abs() / largest, columns.saturating_sub(word_width + 7)), colour),
        ];
        screen.line(row(inner, line), &spans);
    }
}

fn signed(value: f64) -> String {
    let sign = if value < 0.0 { '−' } else { '+' };
    match value.abs() {
        size if !size.is_finite() => format!("{sign}∞"),
        size if size < 0.05 => "0.0".into(),
        size if size >= 99.95 => format!("{sign}{size:.0}"),
        size => format!("{sign}{size:.1}"),
    }
}
