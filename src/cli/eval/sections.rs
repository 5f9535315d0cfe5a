//! The parts of the readable report on an evaluation.

use bayeslens::data::Dataset;
use bayeslens::{Evaluation, Method, RowCounts, Scores, Stage, Trained};

use crate::cli::experiment::Experiment;
use crate::cli::report::Report;
use crate::cli::table::{Column, Table, figures, spare, text};
use crate::display::{bar, counted, sanitize, score, thousands};

/// What was read, and what was trained on it.
pub fn setup(report: &mut Report, experiment: &Experiment, trained: &Trained) {
    let Trained { model, evaluation, options, .. } = trained;
    let rows = &trained.rows;
    report.heading(rows.data().name());
    for (dataset, name) in experiment.datasets().zip(["Rows", "Test file"]) {
        account(report, name, dataset);
    }
    let RowCounts { excluded, .. } = evaluation.counts;
    let kept = rows.count() - excluded;
    let mut classes = format!("{}, in {}", evaluation.trained_classes, counted(kept, "row"));
    if excluded > 0 {
        let names: Vec<_> = options.exclude.iter().map(|class| sanitize(class)).collect();
        classes += &format!("; {} of {} excluded", counted(excluded, "row"), names.join(", "));
    }
    report.fact("Classes", &classes);

    let weighted = |column: &String| match model.settings().weight(column) {
        1.0 => sanitize(column).into_owned(),
        weight => format!("{} ×{weight}", sanitize(column)),
    };
    let columns: Vec<_> = model.columns().iter().map(weighted).collect();
    report.fact("Label", model.label_column());
    report.fact("Text", &columns.join(", "));
    let found = if options.is_named("language") { "" } else { " (detected)" };
    report.fact("Language", &format!("{}{found}", model.settings().words.language));
    report.fact("Split", &split(evaluation));
    let features = counted(model.vocabulary(), "feature");
    report.fact("Model", &format!("{}; {features}", model.settings().summary()));
    report.fact("Tuning", &tuning(trained));
}

fn account(report: &mut Report, name: &str, dataset: &Dataset) {
    let account = dataset.account();
    let (read, used) = (thousands(account.read), thousands(account.used));
    report.fact(name, &format!("{read} read, {used} used"));
    account.skipped.iter().for_each(|skip| report.fact("", &format!("skipped {skip}")));
}

fn split(Evaluation { method, counts, .. }: &Evaluation) -> String {
    let parts = [(counts.train, "train"), (counts.validation, "validation"), (counts.test, "test")];
    let parts = parts.iter().filter(|(rows, _)| *rows > 0);
    let parts: Vec<_> = parts.map(|(rows, part)| format!("{} {part}", thousands(*rows))).collect();
    let split = match method {
        Method::Split | Method::TestFile => parts.join(", "),
        Method::Folds(_) | Method::LeaveOneOut => method.to_string(),
    };
    match counts.repeated {
        0 => split,
        repeated => format!("{split}; {}", counted(repeated, "repeated text")),
    }
}

fn tuning(trained: &Trained) -> String {
    match trained.tuning {
        Some(tuning) => format!(
            "{} against the plain model's {}, by leave-one-out on {}; {} tried",
            score(tuning.accuracy),
            score(tuning.plain_accuracy),
            counted(tuning.rows, "training text"),
            counted(tuning.tried, "setting"),
        ),
        None if trained.options.plain => "none (--plain)".into(),
        None if trained.tiny => "none: with so few texts, the model is the plain one".into(),
        None => "none: every setting was named".into(),
    }
}

/// Accuracy, which is never shown without macro-F1 and the baseline.
pub fn headline(report: &mut Report, evaluation: &Evaluation) {
    let Evaluation { method, counts, scores, baseline, .. } = evaluation;
    report.heading(&match method {
        Method::Split => format!("Scores on {}", counted(counts.test, "held-out row")),
        Method::TestFile => format!("Scores on {} of the test file", counted(counts.test, "row")),
        _ => format!("Scores on {}, by {method}", counted(counts.test, "row")),
    });
    let means = format!("precision {}, recall {}", score(scores.precision), score(scores.recall));
    let mut table = Table::new([text(""), figures(""), spare(), text("")]);
    for (name, share, remark) in [
        ("accuracy", scores.accuracy, ""),
        ("macro-F1", scores.macro_f1, &means),
        ("baseline", *baseline, "always answering the largest class"),
    ] {
        table.row([name, &score(share), &bar(share, 24), remark]);
    }
    report.table(&table);
}

pub fn score_columns() -> [Column; 4] {
    ["accuracy", "precision", "recall", "macro-F1"].map(figures)
}

/// In the order of [`score_columns`].
pub fn shares(scores: &Scores) -> [f64; 4] {
    [scores.accuracy, scores.precision, scores.recall, scores.macro_f1]
}

pub fn folds(report: &mut Report, evaluation: &Evaluation) {
    if evaluation.folds.is_empty() {
        return;
    }
    let mut table = Table::new([text("fold")].into_iter().chain(score_columns()));
    for (fold, scores) in (1..).zip(&evaluation.folds) {
        table.row([format!("{fold}")].into_iter().chain(shares(scores).map(score)));
    }
    table.rule();
    let (mean, spread) = Scores::mean_and_spread(&evaluation.folds);
    table.row(["mean".into()].into_iter().chain(shares(&mean).map(score)));
    let spread = shares(&spread).map(|spread| format!("±{}", score(spread)));
    table.row(["spread".into()].into_iter().chain(spread));
    report.heading("Folds");
    report.table(&table);
}

pub fn classes(report: &mut Report, trained: &Trained) {
    let sizes = trained.model.class_rows();
    let total: f64 = sizes.iter().copied().map(f64::from).sum();
    let headings = ["trained", "share", "tested", "precision", "recall", "F1"].map(figures);
    let mut table =
        Table::new([figures(""), text("class")].into_iter().chain(headings).chain([spare()]));
    for (at, class) in trained.evaluation.classes.iter().enumerate() {
        let size = sizes.get(at).copied().unwrap_or(0);
        let tested = |share| if class.support == 0 { "–".into() } else { score(share) };
        table.row([
            (at + 1).to_string(),
            class.class.clone(),
            thousands(size as usize),
            score(f64::from(size) / total),
            thousands(class.support),
            if class.predicted == 0 { "–".into() } else { score(class.precision) },
            tested(class.recall),
            if class.support == 0 { "untested".into() } else { score(class.f1) },
            bar(class.f1, 10),
        ]);
    }
    report.heading("Classes");
    report.table(&table);
}

pub fn calibration(report: &mut Report, trained: &Trained) {
    let evaluation = &trained.evaluation;
    let kind = if trained.model.settings().calibrate { "calibrated" } else { "not calibrated" };
    let error = 100.0 * evaluation.calibration_error;
    report.heading(&format!("Probabilities ({kind}): calibration error {error:.1} points"));
    let mut table = Table::new(["--unsure", "coverage", "accuracy"].map(figures));
    for threshold in &evaluation.thresholds {
        let accuracy =
            if threshold.coverage > 0.0 { score(threshold.accuracy) } else { "–".into() };
        table.row([format!("{:.2}", threshold.probability), score(threshold.coverage), accuracy]);
    }
    report.table(&table);
    report.remark("Answering only at that probability or more: the rows answered, and how well.");
}

pub fn times(report: &mut Report, seconds: &[(Stage, f64)]) {
    let duration = |seconds: f64| match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    };
    let total = seconds.iter().map(|(_, seconds)| seconds).sum();
    report.heading(&format!("Time: {}", duration(total)));
    let mut table = Table::new(seconds.iter().map(|(stage, _)| figures(stage.name())));
    table.row(seconds.iter().map(|&(_, seconds)| duration(seconds)));
    report.table(&table);
}
