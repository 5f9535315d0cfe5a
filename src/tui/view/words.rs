//! Every class's top ten side by side, and the list of words with bars that other views share.

use bayeslens::{Rank, WordScore};
use ratatui::layout::Rect;

use super::screen::{Screen, bold, left, plain, row, size, slim_bar, styled, top, widest};
use crate::display::{pad, thousands};
use crate::tui::app::{App, Words};
use crate::tui::keys::Action;
use crate::tui::session::Shown;

const NARROWEST_COLUMN: usize = 12;
const ROOMY_COLUMN: usize = 25;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let inner = screen.panel(area, &[plain("Each class's most telling words")]);
    let ((columns, rows), classes) = (size(inner), shown.model.classes().len());
    let band_height = Words::TOP + 3;
    let bands = (rows / band_height).max(1);
    // Few classes are squeezed in together; many must scroll anyway, so they get room.
    let narrowest = match classes <= columns / NARROWEST_COLUMN * bands {
        true => NARROWEST_COLUMN,
        false => ROOMY_COLUMN - 6,
    };
    let across = classes.div_ceil(bands).max(columns / ROOMY_COLUMN).min(columns / narrowest);
    let across = across.clamp(1, classes.max(1));
    let cursor = &app.words.class;
    let visible = cursor.window_at(cursor.at / across, classes.div_ceil(across), bands);
    let window = visible.start * across..classes.min(visible.end * across);
    screen.extent(area, &window, classes);
    let gap = if columns / across > ROOMY_COLUMN { 3 } else { 1 };
    let column_width = (columns + gap) / across;
    // Columns run on past the tenth word where there is room.
    let band_height = band_height.max(rows.saturating_sub(1) / visible.len().max(1));
    let listed =
        app.words.place.scrolled(usize::MAX, (band_height - 3).min(rows.saturating_sub(3))).len();
    for (slot, class) in window.enumerate() {
        let band = top(top(inner, slot / across * band_height + 1).1, band_height - 1).0;
        let area =
            left(left(band, slot % across * column_width).1, column_width.saturating_sub(gap)).0;
        column(screen, area, app, shown, class, listed);
    }
    if rows > visible.len() * band_height {
        let note = "Ranked by a cautious P(class|word), which a rare word cannot top by luck.";
        screen.line_centred(row(inner, rows - 1), &[screen.muted(note)]);
    }
}

fn column(screen: &mut Screen, area: Rect, app: &App, shown: &Shown, class: usize, listed: usize) {
    let (colour, room) = (screen.theme.class(class), usize::from(area.width));
    let name = screen.class(&shown.classes, class, room);
    screen.line(area, &[name.style(colour.bold())]);
    let rule = if class == app.words.class.at { "━" } else { "─" };
    screen.line(row(area, 1), &[styled(rule.repeat(room), colour)]);
    let list = top(area, 2).1;
    let words = shown.model.top_words(class, Rank::Confident, listed);
    if room >= ROOMY_COLUMN + 6 {
        bars(screen, list, &words.iter().collect::<Vec<_>>(), class, Rank::Confident);
    }
    for (place, word) in words.iter().enumerate() {
        let selected = (class, place) == (app.words.class.at, app.words.place.at);
        let at = row(list, place);
        screen.item(at, selected, Action::PointAt(place, class));
        if room < ROOMY_COLUMN + 6 {
            let figure = if room >= 17 {
                format!(" {:>4} ", whole_percent(word.bound))
            } else {
                String::new()
            };
            let text = pad(&word.word, room - figure.len());
            screen
                .line(at, &[if selected { bold(text) } else { plain(text) }, screen.muted(figure)]);
        }
    }
}

/// Words with a bar and a figure for what they are ranked by, and their number of rows.
pub fn bars(screen: &mut Screen, area: Rect, words: &[&WordScore], class: usize, rank: Rank) {
    let columns = usize::from(area.width);
    let most = words.iter().map(|word| word.rows as usize).max().unwrap_or(0);
    let digits = thousands(most).len().max(3);
    let room = columns.saturating_sub(digits + 7);
    let word_width =
        widest(words.iter().map(|word| word.word.as_str()), room * 2 / 3).max((room / 2).min(14));
    for (line, word) in words.iter().enumerate() {
        let share = if rank == Rank::Confident { word.bound } else { word.probability };
        let spans = [
            plain(pad(&word.word, word_width) + " "),
            styled(slim_bar(share, room - word_width), screen.theme.class(class)),
            plain(format!(" {:>4}", whole_percent(share))),
            screen.muted(format!(" {:>digits$}", thousands(word.rows as usize))),
        ];
        screen.line(row(area, line), &spans);
    }
}

/// A share without decimals, which is 100% or 0% only if it is exactly that.
pub fn whole_percent(share: f64) -> String {
    match share * 100.0 {
        points if points > 0.0 && points < 0.5 => "<1%".into(),
        points if points < 100.0 => format!("{:.0}%", points.min(99.0)),
        _ => "100%".into(),
    }
}
