//! The account of the data: what became of every row, the classes' shares, and the time taken.

use bayeslens::data::Dataset;
use bayeslens::{Evaluation, Stage};
use ratatui::style::Style;

use super::chrome::duration;
use super::dialogs::wrapped;
use super::screen::{Screen, Spans, plain, slim_bar, styled};
use crate::display::{counted, score, thousands};
use crate::tui::app::App;
use crate::tui::session::Shown;

/// Past this many classes, only the first are listed.
const MAX_CLASSES: usize = 300;

pub fn lines(screen: &Screen, app: &App, room: usize) -> Vec<Spans> {
    let mut lines = Vec::new();
    let mut section = |title: &str, body: Vec<Spans>| {
        if !body.is_empty() {
            lines.extend(
                [vec![vec![styled(title, screen.theme.accent())]], body, vec![vec![]]].concat(),
            );
        }
    };
    let text = |sentences: Vec<String>| -> Vec<Spans> {
        sentences.iter().flat_map(|sentence| wrapped(sentence, room, Style::new())).collect()
    };
    match app.data() {
        Some(data) => {
            for dataset in [&data.dataset].into_iter().chain(&data.test) {
                section(dataset.name(), text(rows_read(dataset)));
            }
        }
        None => section("Rows", text(vec![app.why_no_rows()])),
    }
    if let Some(shown) = &app.shown {
        section("Scoring", text(shown.evaluation().map_or(Vec::new(), rows_scored)));
        section("Model", text(model(app, shown)));
        section("The same from a shell", text(app.command_lines(room)));
        section("Classes, by their share of the training rows", classes(screen, shown, room));
    }
    lines.pop();
    lines
}

fn rows_read(dataset: &Dataset) -> Vec<String> {
    let account = dataset.account();
    let [used, skipped] = [account.used, account.skipped_rows()].map(thousands);
    let total = format!("{} read: {used} used, {skipped} skipped", counted(account.read, "row"));
    let details = account.skipped.iter().map(ToString::to_string).chain(account.notices.clone());
    [total].into_iter().chain(details.map(|detail| format!("· {detail}"))).collect()
}

fn rows_scored(evaluation: &Evaluation) -> Vec<String> {
    let counts = evaluation.counts;
    let parts = [
        (counts.train, "trained on"),
        (counts.validation, "kept for sweeps"),
        (counts.test, "scored"),
        (counts.excluded, "left out"),
    ];
    let parts = parts
        .iter()
        .filter(|part| part.0 > 0)
        .map(|&(rows, fate)| format!("{} {fate}", thousands(rows)));
    let total = format!("{}: {}", evaluation.method, parts.collect::<Vec<_>>().join(", "));
    [total]
        .into_iter()
        .chain(evaluation.notices().iter().map(|notice| format!("· {notice}")))
        .collect()
}

fn model(app: &App, shown: &Shown) -> Vec<String> {
    let (model, settings) = (&shown.model, shown.model.settings());
    let language = settings.value("language").unwrap_or_default();
    let mut lines = vec![
        format!("{} → {}; language: {language}", model.columns().join(" + "), model.label_column()),
        format!("{}; {}", settings.summary(), counted(model.vocabulary(), "term")),
    ];
    lines.extend(shown.trained().and_then(|trained| trained.tuning).map(|tuning| {
        let [plain, tuned] = [tuning.plain_accuracy, tuning.accuracy].map(score);
        let rows = thousands(tuning.rows);
        format!(
            "tuning tried {} settings on {rows} training rows: from {plain} to {tuned}",
            tuning.tried
        )
    }));
    if let Some(data) = app.data() {
        let reading = [(Stage::Reading, data.tables.reading_seconds)];
        let time =
            |&(stage, seconds): &(Stage, f64)| format!("{} {}", stage.name(), duration(seconds));
        lines.push(reading.iter().chain(&shown.seconds).map(time).collect::<Vec<_>>().join(", "));
    }
    lines
}

fn classes(screen: &Screen, shown: &Shown, room: usize) -> Vec<Spans> {
    let (names, rows) = (shown.model.classes(), shown.model.class_rows());
    let total = rows.iter().map(|&rows| f64::from(rows)).sum::<f64>().max(1.0);
    let largest = f64::from(rows.iter().copied().max().unwrap_or(1));
    let name_width = shown.classes.column_width(room / 3);
    let line = |(class, &rows): (usize, &u32)| {
        let filled = slim_bar(f64::from(rows) / largest, room.saturating_sub(name_width + 18));
        vec![
            screen.class_cell(&shown.classes, class, name_width),
            styled(format!(" {filled}"), screen.theme.class(class)),
            plain(format!(
                " {:>6} {:>9}",
                score(f64::from(rows) / total),
                thousands(rows as usize)
            )),
        ]
    };
    let mut lines: Vec<Spans> = rows.iter().enumerate().take(MAX_CLASSES).map(line).collect();
    if names.len() > MAX_CLASSES {
        lines
            .push(vec![screen.muted(format!("and {} more", thousands(names.len() - MAX_CLASSES)))]);
    }
    lines
}
