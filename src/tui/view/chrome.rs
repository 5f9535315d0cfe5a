//! What every view has round it: the tabs above; the model, its scores and the keys below.

use bayeslens::{Evaluation, Method, Scores};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

use super::screen::{Screen, Spans, bold, left, plain, right, row, styled, width};
use crate::display::{bar, clip, counted, score, thousands};
use crate::tui::app::{App, Opened, View};
use crate::tui::keys::{self, Action, Scope};
use crate::tui::paths;
use crate::tui::session::Shown;
use crate::tui::tasks::Slot;

const SPINNER: [char; 10] = ['⠋', '⠙', '⠹', '⠸', '⠼', '⠴', '⠦', '⠧', '⠇', '⠏'];

pub fn header(screen: &mut Screen, area: Rect, app: &App) {
    let brand = if area.width >= 70 { " bayeslens " } else { "" };
    let mut rest = screen.line(area, &[bold(brand)]);
    for view in View::ALL {
        let tab = match view == app.view {
            true => styled(format!("[{view:?}]"), screen.theme.accent()),
            false => plain(format!(" {view:?} ")),
        };
        screen.zones.push((left(rest, tab.width()).0, Action::Show(view)));
        rest = screen.line(rest, &[tab]);
    }
    let name = match &app.opened {
        Opened::Data(data) => data.dataset.name().into(),
        Opened::Model { path, .. } => path.to_string_lossy(),
        _ => "".into(),
    };
    let name = paths::split(name.trim_end_matches('/')).1;
    let unsaved = if app.corrections.are_unsaved() { "*" } else { "" };
    let name = clip(name, usize::from(rest.width).saturating_sub(3));
    screen.line_right(
        rest,
        &[screen.muted(name), styled(unsaved, screen.theme.warning()), plain(" ")],
    );
}

/// Two lines: what the model is, or the latest news; and how well it does.
pub fn status(screen: &mut Screen, area: Rect, app: &App) {
    let area = right(left(area, 1).1, 0).0;
    let news = match &app.notice {
        Some(notice) => vec![styled(notice, screen.theme.accent())],
        None => app.shown.as_ref().map_or(Vec::new(), |shown| match app.view {
            View::Lab if app.data().is_some() => lab_line(screen, app, shown),
            _ => model_line(screen, app, shown),
        }),
    };
    let rest = screen.line_right(area, &progress(screen, app));
    screen.line(rest, &news);
    if let Some(evaluation) = app.shown.as_ref().and_then(|shown| shown.evaluation()) {
        screen.line(row(area, 1), &scores_line(screen, app, evaluation, area.width.into()));
    }
}

fn progress(screen: &Screen, app: &App) -> Spans {
    let slots = [
        (Slot::Load, None),
        (Slot::Train, None),
        (Slot::Save, Some("saving")),
        (Slot::Audit, Some("auditing")),
        (Slot::Sweep, Some("sweeping")),
    ];
    let running = slots.iter().find_map(|&(slot, name)| Some((app.tasks.progress(slot)?, name)));
    let Some((progress, name)) = running else { return Vec::new() };
    let (name, spinner) =
        (name.unwrap_or(progress.stage().name()), SPINNER[app.ticks % SPINNER.len()]);
    vec![
        styled(format!(" {spinner} {name} "), screen.theme.accent()),
        styled(bar(progress.fraction(), 6).replace(' ', "·") + " ", screen.theme.class(0)),
    ]
}

fn model_line(screen: &Screen, app: &App, shown: &Shown) -> Spans {
    let tuning = shown.trained().and_then(|trained| trained.tuning);
    let kind = match tuning {
        _ if shown.is_plain() => "plain",
        Some(_) => "tuned",
        None if app.data().is_some() => "your settings",
        None => "saved",
    };
    let mut spans = corrections(screen, app, shown);
    spans.push(bold(kind));
    if let Some(tuning) = tuning {
        let gain = (tuning.accuracy - tuning.plain_accuracy) * 100.0;
        spans.push(plain(format!(" ({gain:+.1} in training)")));
    }
    spans.push(screen.muted(format!(": {}", shown.model.settings().summary())));
    spans
}

/// The Lab lists the settings itself, which leaves this line for the other scores and the times.
fn lab_line(screen: &Screen, app: &App, shown: &Shown) -> Spans {
    let mut spans = corrections(screen, app, shown);
    if let Some(evaluation) = shown.evaluation() {
        spans.extend(figure(screen, app, "precision", evaluation, |scores| scores.precision));
        spans.extend(figure(screen, app, "recall", evaluation, |scores| scores.recall));
    }
    let mut stages = shown.seconds.clone();
    stages.sort_by(|a, b| b.1.total_cmp(&a.1));
    let times =
        stages.iter().map(|(stage, seconds)| format!("{} {}", stage.name(), duration(*seconds)));
    spans.push(screen.muted(times.collect::<Vec<_>>().join("  ")));
    spans
}

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.1} s") }
}

fn corrections(screen: &Screen, app: &App, shown: &Shown) -> Spans {
    let edited = shown.evaluation().map_or(0, |evaluation| evaluation.counts.edited);
    let made = app.corrections.len();
    let text = match (edited, made) {
        (0, 0) => return Vec::new(),
        (0, _) => counted(made, "correction"),
        _ => format!("{} edited", counted(edited, "held-out label")),
    };
    vec![styled(text, screen.theme.warning()), plain("  ")]
}

fn scores_line(screen: &Screen, app: &App, evaluation: &Evaluation, room: usize) -> Spans {
    let mut spans = figure(screen, app, "accuracy", evaluation, |scores| scores.accuracy);
    spans.extend(figure(screen, app, "macro-F1", evaluation, |scores| scores.macro_f1));
    spans.extend([screen.muted("baseline "), plain(score(evaluation.baseline)), plain("  ")]);
    let (rows, method) = (thousands(evaluation.counts.test), evaluation.method);
    let (long, short) = match method {
        Method::Split => (format!("on {rows} held-out rows"), format!("{rows} held out")),
        Method::TestFile => {
            (format!("on {rows} rows of the test file"), format!("{rows} test rows"))
        }
        Method::Folds(folds) => {
            (format!("by {method} on {rows} rows"), format!("by {folds} folds"))
        }
        Method::LeaveOneOut => (format!("by {method} on {rows} rows"), format!("by {method}")),
    };
    let fits = width(&spans) + long.len() <= room;
    spans.push(screen.muted(if fits { long } else { short }));
    spans
}

/// A score, with how far the last change moved it.
fn figure(
    screen: &Screen,
    app: &App,
    name: &str,
    now: &Evaluation,
    of: fn(&Scores) -> f64,
) -> Spans {
    let mut spans = vec![screen.muted(format!("{name} ")), bold(score(of(&now.scores)))];
    spans.extend(app.previous.map(|before| change(screen, of(&now.scores) - of(&before))));
    spans.push(plain("  "));
    spans
}

fn change(screen: &Screen, by: f64) -> Span<'static> {
    match by * 100.0 {
        points if points >= 0.05 => styled(format!(" ▲{points:.1}"), screen.theme.class(0)),
        points if points <= -0.05 => styled(format!(" ▼{:.1}", -points), screen.theme.class(1)),
        _ => screen.muted(" ="),
    }
}

/// As many of the keys that hold now as fit. Help and quit always do.
pub fn hints(screen: &mut Screen, area: Rect, app: &App) {
    let mut scopes = app.scopes();
    scopes.retain(|&scope| {
        scope != Scope::Always && !(scope == Scope::Query && app.query.is_empty())
    });
    let mut offered: Vec<_> = scopes.into_iter().flat_map(keys::bindings).collect();
    offered.retain(|binding| !binding.hint.is_empty());
    offered.sort_by_key(|binding| !matches!(binding.keys[0].1, Action::Turn(_)));
    let always: Vec<_> = keys::bindings(Scope::Always).filter(|b| !b.hint.is_empty()).collect();
    let hint = |binding: &keys::Binding| {
        [
            styled(format!(" {}", binding.short_label()), Style::new().bold()),
            screen.muted(format!(" {} ", binding.hint)),
        ]
    };
    let mut used: usize = always.iter().map(|binding| width(&hint(binding))).sum();
    offered.retain(|binding| {
        let fits = used + width(&hint(binding)) <= usize::from(area.width) + 1;
        used += if fits { width(&hint(binding)) } else { 0 };
        fits
    });
    let hints: Vec<_> = offered.iter().chain(&always).map(|b| (hint(b), b.keys[0].1)).collect();
    let mut rest = area;
    for (spans, action) in hints {
        if !matches!(action, Action::Step(_) | Action::Side(_)) {
            screen.zones.push((left(rest, width(&spans)).0, action));
        }
        rest = screen.line(rest, &spans);
    }
}
