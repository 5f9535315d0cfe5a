//! What the Lab shows beside the selected row: a sweep, the reliability chart, or the folds.

use bayeslens::{Evaluation, Point, Scale, Scores, Setting, Sweep};
use ratatui::layout::Rect;

use super::matrix::Matrix;
use super::plot::Plot;
use super::screen::{Screen, Spans, bold, bottom, plain, row, size, slim_bar, styled, top, widest};
use crate::display::{pad, score, thousands};
use crate::tui::app::{App, LabRow, Shares};
use crate::tui::session::Shown;

/// Each score's name, the letter that marks its line, and where to find it.
type Series = (&'static str, &'static str, fn(&Scores) -> f64);
const SERIES: [Series; 4] = [
    ("accuracy", "A", |scores| scores.accuracy),
    ("precision", "P", |scores| scores.precision),
    ("recall", "R", |scores| scores.recall),
    ("macro-F1", "F", |scores| scores.macro_f1),
];

/// Draws in `area`, with remarks on the border of the `panel` round it.
pub fn draw(screen: &mut Screen, panel: Rect, area: Rect, app: &App, shown: &Shown) {
    let (Some(selected), Some(evaluation)) = (app.lab.selected(), shown.evaluation()) else {
        return screen.placeholder(area, "Scoring the held-out rows…");
    };
    match (selected, &app.lab.sweep) {
        _ if selected.is_calibration() => reliability(screen, panel, area, evaluation),
        (LabRow::Setting(setting), Some(Ok(sweep))) if selected.is_swept() => {
            let fits = sweep.method.len() + 6 <= panel.width.into();
            screen.footnote(
                panel,
                &sweep.method.replace(" within the ", if fits { " within the " } else { " on " }),
            );
            let current = app.value(setting);
            let current = sweep.points.iter().position(|point| point.values[0] == current);
            match setting.scale {
                Scale::Choice => choices(screen, area, sweep, current),
                _ => curves(screen, area, setting, sweep, current),
            }
        }
        (_, Some(Err(error))) if selected.is_swept() => screen.placeholder(area, error),
        _ if selected.is_swept() => screen.placeholder(area, "Trying each value…"),
        (LabRow::Setting(_), _) if !evaluation.folds.is_empty() => folds(screen, area, evaluation),
        _ => {
            let counts = evaluation.counts;
            let parts = [
                ("train", counts.train),
                ("validation", counts.validation),
                ("test", counts.test),
                ("out", counts.excluded),
            ];
            let parts = parts
                .iter()
                .filter(|part| part.1 > 0)
                .map(|(name, rows)| format!("{} {name}", thousands(*rows)));
            screen.footnote(panel, &parts.collect::<Vec<_>>().join(", "));
            let class = match selected {
                LabRow::Class(class) => shown.classes.find(class).unwrap_or(0),
                LabRow::Setting(_) => 0,
            };
            let (shares, scroll) = (Shares::Counts, (&app.lab.matrix.0, &app.lab.matrix.1));
            Matrix { shown, evaluation, shares, focus: (class, class), scroll, detailed: false }
                .draw(screen, area);
        }
    }
}

/// The most accurate point; of equals, the one with the best macro-F1, and then the current one.
fn best(sweep: &Sweep, current: Option<usize>) -> Option<usize> {
    let merit = |at: usize| {
        let scores = sweep.points[at].scores;
        (scores.accuracy, scores.macro_f1, Some(at) == current)
    };
    (0..sweep.points.len()).reduce(|best, at| if merit(at) > merit(best) { at } else { best })
}

fn score_titles(screen: &Screen) -> Spans {
    let title =
        |(at, (name, ..)): (usize, &Series)| styled(format!(" {name}"), screen.theme.class(at));
    SERIES.iter().enumerate().map(title).collect()
}

/// Writes a row of a table of scores, with a bar for the accuracy if there is room.
fn score_row(
    screen: &mut Screen,
    line: Rect,
    name: &[ratatui::text::Span],
    scores: &Scores,
    bars: bool,
) {
    let figure =
        |&(name, _, of): &Series| plain(format!("{:>1$}", score(of(scores)), name.len() + 1));
    let rest = screen.line_right(line, &SERIES.iter().map(figure).collect::<Spans>());
    let rest = screen.line(rest, name);
    if bars && rest.width > 8 {
        let filled = slim_bar(scores.accuracy, usize::from(rest.width) - 1);
        screen.line(rest, &[styled(format!(" {filled}"), screen.theme.class(0))]);
    }
}

fn choices(screen: &mut Screen, area: Rect, sweep: &Sweep, current: Option<usize>) {
    let (area, legend) = bottom(area, 1);
    let (best, count) = (best(sweep, current), sweep.points.len());
    // With room, every score gets a bar; with less, only the accuracy does.
    let rows = usize::from(area.height);
    let pitch = if rows > count * 5 {
        5
    } else if rows > count * 2 {
        2
    } else {
        1
    };
    let area = top(area, usize::from(rows > count * pitch + 1)).1;
    let name_width = widest(sweep.points.iter().map(|point| point.values[0].as_str()), 11);
    if pitch < 5 {
        screen.line_right(area, &score_titles(screen));
    }
    for (at, Point { values, scores, .. }) in sweep.points.iter().enumerate() {
        let name = pad(&values[0], name_width);
        let name = [
            styled(if Some(at) == current { "●" } else { " " }, screen.theme.accent()),
            styled(if Some(at) == best { "★ " } else { "  " }, screen.theme.warning()),
            if Some(at) == current { bold(name) } else { plain(name) },
        ];
        let lines = top(area, at * pitch + usize::from(pitch < 5)).1;
        if pitch < 5 {
            score_row(screen, row(lines, 0), &name, scores, pitch == 1);
            let filled = slim_bar(scores.accuracy, usize::from(area.width).saturating_sub(2));
            let under = [styled(format!("  {filled}"), screen.theme.class(0))];
            screen.line(row(lines, 1), if pitch == 2 { &under } else { &[] });
            continue;
        }
        screen.line(lines, &name);
        for (line, (series, _, of)) in SERIES.iter().enumerate() {
            let rest = super::screen::left(row(lines, line), name_width + 5).1;
            let rest = screen.line(
                rest,
                &[screen.muted(pad(series, 10)), plain(format!("{:>6} ", score(of(scores))))],
            );
            screen.line(
                rest,
                &[styled(slim_bar(of(scores), rest.width.into()), screen.theme.class(line))],
            );
        }
    }
    let marks = [
        styled("●", screen.theme.accent()),
        screen.muted(" now  "),
        styled("★", screen.theme.warning()),
        screen.muted(" best"),
    ];
    screen.line(legend, &marks);
}

fn curves(
    screen: &mut Screen,
    area: Rect,
    setting: &Setting,
    sweep: &Sweep,
    current: Option<usize>,
) {
    let (points, best) = (&sweep.points, best(sweep, current));
    let (area, legend) = bottom(area, 2);
    let xs = positions(setting.scale, points);
    let shares = || points.iter().flat_map(|point| SERIES.map(|(.., of)| of(&point.scores)));
    let (low, high) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
    // The range is a multiple of four points, so that the ticks are whole numbers.
    let high = (high * 100.0).ceil().max(4.0);
    let range = ((high - low * 100.0) / 4.0).ceil().max(1.0) * 4.0;
    let (low, high) = ((high - range).max(0.0) / 100.0, high.max(range) / 100.0);
    let mut plot = Plot::new(screen, area, low, high);
    let marks = [(current, "●", screen.theme.accent()), (best, "★", screen.theme.warning())];
    current.into_iter().for_each(|at| plot.rule(screen, xs[at], screen.theme.muted()));
    for (slot, (_, _, of)) in SERIES.iter().enumerate().rev() {
        let line: Vec<_> =
            xs.iter().zip(points).map(|(&x, point)| (x, of(&point.scores))).collect();
        plot.line(screen, &line, screen.theme.class(slot));
    }
    // Where the two marks would touch, the rule still shows the current value.
    if let Some(at) = best {
        plot.mark(screen, (xs[at], points[at].scores.accuracy), "★", screen.theme.warning());
    }
    let mut summary = Vec::new();
    for ((at, mark, style), word) in marks.into_iter().zip(["now", "best"]) {
        let Some(at) = at else { continue };
        let (value, accuracy) = (&points[at].values[0], points[at].scores.accuracy);
        plot.mark(screen, (xs[at], accuracy), mark, style);
        plot.label(screen, xs[at], &[styled(value, style)]);
        summary.extend([
            styled(mark, style),
            screen.muted(format!(" {word} ")),
            bold(value),
            plain(format!(": {}   ", score(accuracy))),
        ]);
    }
    for (slot, (_, letter, of)) in SERIES.iter().enumerate() {
        // Letters stand at different points, as the lines often run together.
        let at = (slot * (points.len() - 1) / 4).min(points.len() - 1);
        plot.mark(
            screen,
            (xs[at], of(&points[at].scores)),
            letter,
            screen.theme.class(slot).bold(),
        );
    }
    for at in [0, points.len() - 1].into_iter().chain(0..points.len()) {
        plot.label(screen, xs[at], &[screen.muted(&points[at].values[0])]);
    }
    let key = |(slot, (name, letter, _)): (usize, &Series)| {
        styled(format!("{letter} {name}  "), screen.theme.class(slot))
    };
    screen.line(legend, &SERIES.iter().enumerate().map(key).collect::<Spans>());
    screen.line(row(legend, 1), &summary);
}

/// Where each value stands along the axis, from 0 to 1. Short lists of numbers are evenly spaced.
fn positions(scale: Scale, points: &[Point]) -> Vec<f64> {
    let log = |point: &Point| point.values[0].parse().map_or(0.0, f64::log10);
    let lowest = points.iter().map(log).filter(|x| x.is_finite()).fold(f64::INFINITY, f64::min);
    let place = |(at, point)| match scale {
        // Zero has no logarithm; it stands one power of ten below the rest.
        Scale::Log => log(point).max(lowest - 1.0),
        _ => at as f64,
    };
    let xs: Vec<f64> = points.iter().enumerate().map(place).collect();
    let (first, last) = (xs[0], xs[xs.len() - 1]);
    xs.iter().map(|x| (x - first) / (last - first).max(f64::MIN_POSITIVE)).collect()
}

fn reliability(screen: &mut Screen, panel: Rect, area: Rect, evaluation: &Evaluation) {
    screen.footnote(
        panel,
        &format!("calibration error {:.1} points", evaluation.calibration_error * 100.0),
    );
    let (area, legend) = bottom(area, if area.height > 14 { 2 } else { 1 });
    let mut plot = Plot::new(screen, area, 0.0, 1.0);
    plot.line(screen, &[(0.0, 0.0), (1.0, 1.0)], screen.theme.muted());
    let bins = &evaluation.reliability;
    let points: Vec<_> = bins.iter().map(|bin| (bin.confidence, bin.accuracy)).collect();
    plot.line(screen, &points, screen.theme.class(0));
    for (bin, &point) in bins.iter().zip(&points) {
        let mark = if bin.rows * 20 >= evaluation.counts.test { "●" } else { "•" };
        plot.mark(screen, point, mark, screen.theme.accent());
    }
    for share in [0, 100, 50, 25, 75] {
        plot.label(screen, f64::from(share) / 100.0, &[screen.muted(format!("{share}%"))]);
    }
    screen.line(legend, &[screen.muted("↑ right  → how sure; honest is the diagonal")]);
    let thresholds =
        evaluation.thresholds.iter().filter(|t| t.coverage > 0.0).step_by(2).map(|t| {
            format!(
                "{:.0}% sure: {} of rows, {} right",
                t.probability * 100.0,
                score(t.coverage),
                score(t.accuracy)
            )
        });
    screen.line(row(legend, 1), &[plain(thresholds.collect::<Vec<_>>().join(" · "))]);
}

fn folds(screen: &mut Screen, area: Rect, evaluation: &Evaluation) {
    screen.line_right(area, &score_titles(screen));
    let (mean, spread) = Scores::mean_and_spread(&evaluation.folds);
    let listed = evaluation.folds.len().min(size(area).1.saturating_sub(3));
    for (at, scores) in evaluation.folds.iter().take(listed).enumerate() {
        let more = if at + 1 == listed && listed < evaluation.folds.len() { "…" } else { " " };
        score_row(
            screen,
            row(area, at + 1),
            &[plain(format!("fold {:<2}{more}", at + 1))],
            scores,
            true,
        );
    }
    score_row(screen, row(area, listed + 1), &[bold("mean    ")], &mean, true);
    score_row(screen, row(area, listed + 2), &[screen.muted("spread ±")], &spread, false);
}
