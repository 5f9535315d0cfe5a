//! The Explain view: the whole calculation for the query, and each class's probability word by word.

use bayeslens::{Status, Verdict};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::plot::Plot;
use super::screen::{
    Screen, bold, bottom, left, plain, right, row, size, stack, styled, top, widest,
};
use super::wrap::wrap;
use crate::display::working::{Figures, Line, Working, words_with};
use crate::display::{clip, pad, pad_left, percent};
use crate::tui::app::App;
use crate::tui::keys::Action;
use crate::tui::session::Shown;

const FIGURES: [&str; 3] = ["count", "fraction", "log"];
const LEAST_CHART_ROWS: usize = 7;
const NARROWEST_CLASS: usize = 12;
const WIDEST_CLASS: usize = 32;
/// The most lines that the chart can keep apart.
const MAX_TRACES: usize = 4;

pub fn draw(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let (model, (columns, rows)) = (&*shown.model, size(area));
    let explanation = app.query.answer(model);
    let working = Working { model, explanation, classes: &[] };
    let notes = notes(app, shown, &working, columns.saturating_sub(4), rows >= 24);
    let wanted = explanation.features.len() + working.totals().len() + notes.len() + 4;
    let airy = usize::from(rows >= 24);
    let most = rows.saturating_sub(LEAST_CHART_ROWS.max(rows / 3) - 1);
    // In a small window the figures come first, and the chart has what they leave.
    let fewest = wanted.min(wanted - explanation.features.len() + 4);
    let (table, chart) = stack(area, (wanted + 3 * airy).min(most).max(fewest));
    draw_table(screen, table, app, shown, &notes);
    if chart.height >= 5 {
        draw_chart(screen, chart, app, shown);
    }
}

/// The likeliest classes and the selected one, in their own order so that they do not swap places.
fn leading(app: &App, shown: &Shown, count: usize) -> Vec<usize> {
    let ranking = &app.query.answer(&shown.model).prediction.ranking;
    let mut classes: Vec<usize> =
        ranking.iter().take(count.max(1)).map(|&(class, _)| class).collect();
    let selected = app.query.selected(&shown.model);
    if !classes.contains(&selected) {
        classes.pop();
        classes.push(selected);
    }
    classes.sort_unstable();
    classes
}

/// The lines under the table: the words that count for nothing, and the formulas.
fn notes(app: &App, shown: &Shown, working: &Working, room: usize, roomy: bool) -> Vec<String> {
    let texts = app.query.texts(&shown.model);
    let dropped =
        [(Status::Unknown, "unknown"), (Status::Removed, "removed")].map(|(status, name)| {
            let words = words_with(status, working.explanation, &texts);
            (!words.is_empty())
                .then(|| format!("{name}: {}", words[..words.len().min(30)].join(" ")))
        });
    let verdict = match working.explanation.prediction.verdict {
        Verdict::Winner(_) => None,
        Verdict::NoKnownWord => Some("no known words: these are the priors".to_owned()),
        Verdict::AllZero => Some("every class scores zero".to_owned()),
    };
    let remarks: Vec<String> = [verdict].into_iter().chain(dropped).flatten().collect();
    let mut notes: Vec<String> =
        (!remarks.is_empty()).then(|| remarks.join(" · ")).into_iter().collect();
    for rule in working.rules().iter().take(if roomy { 2 } else { usize::from(shown.is_plain()) }) {
        notes.extend(wrap(rule, room, 2).into_iter().map(|line| rule[line].to_owned()));
    }
    notes
}

/// The widths of the table's columns, each with the gap before it.
struct Widths {
    word: usize,
    term: usize,
    times: usize,
    /// A class's count, fraction and log.
    figures: [usize; 3],
}

impl Widths {
    fn of(lines: &[Line], columns: usize) -> Self {
        let figures = std::array::from_fn(|part| {
            let cells = lines.iter().flat_map(|line| &line.cells);
            match widest(cells.map(|cell| parts(cell)[part]), 20) {
                0 => 0,
                widest => widest.max(FIGURES[part].len()) + 1,
            }
        });
        let is_reduced =
            |line: &Line| !line.term.is_empty() && line.term != line.word.to_lowercase();
        let terms = widest(lines.iter().map(|line| line.term.as_str()), columns / 7).max(4) + 1;
        let mut widths = Self {
            word: widest(lines.iter().map(|line| line.word.as_str()), (columns / 6).max(11)) + 1,
            term: if lines.iter().any(is_reduced) { terms } else { 0 },
            times: widest(lines.iter().map(|line| line.times.as_str()), 11).max(5),
            figures,
        };
        // Two classes side by side matter more than the counts, which the fractions imply.
        if widths.heading() + 2 * widths.class() > columns {
            widths.figures[0] = 0;
        }
        widths
    }

    fn heading(&self) -> usize {
        self.word + self.term + self.times
    }

    fn class(&self) -> usize {
        (self.figures.iter().sum::<usize>() + 1).max(NARROWEST_CLASS)
    }

    fn lay_out(&self, parts: [&str; 3]) -> String {
        parts.iter().zip(self.figures).map(|(part, width)| pad_left(part, width)).collect()
    }
}

fn parts(cell: &Figures) -> [&str; 3] {
    [&cell.count, &cell.fraction, &cell.value]
}

fn draw_table(screen: &mut Screen, area: Rect, app: &App, shown: &Shown, notes: &[String]) {
    let (model, explanation) = (&*shown.model, app.query.answer(&shown.model));

    let inner = screen.panel(area, &[plain("The working")]);
    let (mut inner, foot) = bottom(inner, notes.len());
    for (at, note) in notes.iter().enumerate() {
        screen.line(row(foot, at), &[screen.muted(note)]);
    }
    let columns = usize::from(inner.width);
    let candidates = leading(app, shown, columns / NARROWEST_CLASS);
    let working = Working { model, explanation, classes: &candidates };
    let (totals, terms) = (working.totals(), explanation.features.len());
    let airy = usize::from(inner.height) >= terms + totals.len() + 5;
    if airy {
        inner = bottom(top(inner, 1).1, 1).0;
    }
    let room = usize::from(inner.height).saturating_sub(2 + totals.len());
    let window = app.query.table.scrolled(terms, room);
    if window.len() < terms {
        let extent = format!(" {}–{} of {terms}: PgUp PgDn ", window.start + 1, window.end);
        screen.line_right(right(area, 2).0, &[screen.muted(extent)]);
    }
    let lines: Vec<Line> = window.clone().map(|at| working.term(at)).chain(totals).collect();

    let widths = Widths::of(&lines, columns);
    let room = columns.saturating_sub(widths.heading());
    let classes = leading(app, shown, (room / widths.class()).min(candidates.len()));
    let class_width = (room / classes.len()).min(WIDEST_CLASS.max(widths.class()));
    let cell = |line: Rect, slot: usize| {
        left(left(line, widths.heading() + slot * class_width).1, class_width).0
    };
    let titles =
        [pad("word", widths.word), pad("term", widths.term), pad_left("times", widths.times)];
    screen.line(row(inner, 1), &[screen.muted(titles.concat())]);
    let selected = app.query.selected(model);
    for (slot, &class) in classes.iter().enumerate() {
        let name = screen.class(&shown.classes, class, class_width.saturating_sub(2));
        screen.line_right(
            cell(inner, slot),
            &[screen.pointer(class == selected), name.patch_style(Style::new().bold())],
        );
        screen.line_right(cell(row(inner, 1), slot), &[screen.muted(widths.lay_out(FIGURES))]);
        screen.zones.push((cell(inner, slot), Action::PointClass(class)));
    }
    for (at, line) in lines.iter().enumerate() {
        let (is_term, is_last) = (at < window.len(), at + 1 == lines.len());
        let place = row(inner, 2 + at + usize::from(airy && is_last));
        let word = pad(&line.word, widths.word);
        let word = if is_term {
            plain(word)
        } else if is_last {
            bold(word)
        } else {
            styled(word, Style::new().italic())
        };
        let term = pad(&clip(&line.term, widths.term.saturating_sub(1)), widths.term);
        screen.line(place, &[word, screen.muted(term), plain(pad_left(&line.times, widths.times))]);
        let weights = is_term.then(|| &explanation.features[window.start + at].weights);
        let favoured =
            weights.and_then(|w| classes.iter().max_by(|&&a, &&b| w[a].total_cmp(&w[b])));
        for (slot, class) in classes.iter().enumerate() {
            let Some(figures) =
                candidates.iter().position(|c| c == class).map(|at| &line.cells[at])
            else {
                continue;
            };
            let style = match is_last || favoured == Some(class) {
                true => screen.theme.class(*class).bold(),
                false => Style::new(),
            };
            screen.line_right(cell(place, slot), &[styled(widths.lay_out(parts(figures)), style)]);
        }
    }
}

fn draw_chart(screen: &mut Screen, area: Rect, app: &App, shown: &Shown) {
    let inner = screen.panel(area, &[plain("Word by word")]);
    let (model, steps) = (&shown.model, app.query.trace(&shown.model));
    let Some(last) = steps.last() else {
        return screen
            .placeholder(inner, "Each known word will move the probabilities from the priors.");
    };
    let mut classes = leading(app, shown, MAX_TRACES.min(inner.height.into()));
    classes.sort_by(|&a, &b| last.probabilities[b].total_cmp(&last.probabilities[a]));
    let name_width = shown.classes.column_width(usize::from(inner.width) / 5);
    let (chart, legend) = right(inner, name_width + 9);
    let mut plot = Plot::new(screen, chart, 0.0, 1.0);
    let x = |step: usize| step as f64 / steps.len() as f64;
    let points = |class: usize| {
        let shares = steps.iter().map(|step| step.probabilities[class]);
        let shares = [model.priors()[class]].into_iter().chain(shares);
        shares.enumerate().map(|(step, share)| (x(step), share)).collect::<Vec<_>>()
    };
    for &class in classes.iter().rev() {
        plot.line(screen, &points(class), screen.theme.class(class));
    }
    for (line, &class) in classes.iter().enumerate() {
        let (tag, style) = (shown.classes.tag(class), screen.theme.class(class).bold());
        for point in points(class).into_iter().rev().step_by(steps.len().div_ceil(12)) {
            plot.mark(screen, point, &tag, style);
        }
        let name = screen.class_cell(&shown.classes, class, name_width);
        let share = plain(format!(" {:>6}", percent(last.probabilities[class])));
        screen.line_right(row(legend, line), &[name, share]);
    }
    plot.label(screen, 0.0, &[screen.muted("prior")]);
    for (step, word) in steps.iter().enumerate().rev() {
        plot.label(screen, x(step + 1), &[plain(clip(&word.word, 14))]);
    }
}
