//! An evaluation as JSON. Scripts rely on these names: add to them, but change none.

use bayeslens::data::{Dataset, Skip};
use bayeslens::{Cell, Evaluation, Scores, Stage, Trained};
use serde_json::{Map, Value, json};

use crate::cli::experiment::Experiment;

pub fn json(experiment: &Experiment, trained: &Trained, seconds: &[(Stage, f64)]) -> Value {
    let Trained { model, evaluation, .. } = trained;
    let Evaluation { scores, classes, folds, .. } = evaluation;
    let cell = |&Cell { actual, predicted, count }: &Cell| {
        let (actual, predicted) = (&classes[actual].class, &classes[predicted].class);
        json!({ "actual": actual, "predicted": predicted, "count": count })
    };
    let class = |(at, scores)| {
        let mut class = json!(scores);
        class["train"] = json!(model.class_rows().get(at).unwrap_or(&0));
        class
    };
    let summary = (!folds.is_empty()).then(|| Scores::mean_and_spread(folds));
    let accounts = experiment.datasets().flat_map(|dataset| dataset.account().notices.clone());
    json!({
        "rows": rows(experiment, evaluation),
        "files": experiment.datasets().map(|dataset| account(dataset)).collect::<Value>(),
        "columns": { "label": model.label_column(), "text": model.columns() },
        "settings": model.settings().to_json(),
        "tuning": trained.tuning.map(|tuning| json!({
            "plain_accuracy": tuning.plain_accuracy,
            "accuracy": tuning.accuracy,
            "rows": tuning.rows,
            "tried": tuning.tried,
        })),
        "features": model.vocabulary(),
        "method": evaluation.method.to_string(),
        "accuracy": scores.accuracy,
        "precision": scores.precision,
        "recall": scores.recall,
        "macro_f1": scores.macro_f1,
        "baseline": evaluation.baseline,
        "calibration_error": evaluation.calibration_error,
        "classes": classes.iter().enumerate().map(class).collect::<Value>(),
        "confusion": evaluation.confusion.cells().iter().map(cell).collect::<Value>(),
        "folds": folds,
        "folds_mean": summary.map(|(mean, _)| mean),
        "folds_spread": summary.map(|(_, spread)| spread),
        "reliability": evaluation.reliability,
        "thresholds": evaluation.thresholds,
        "notices": accounts.chain(evaluation.notices()).collect::<Value>(),
        "seconds": (seconds.iter())
            .map(|&(stage, seconds)| (stage.name().to_owned(), json!(seconds)))
            .collect::<Map<_, _>>(),
    })
}

/// Over the data and any test file together.
fn rows(experiment: &Experiment, evaluation: &Evaluation) -> Value {
    let accounts = || experiment.datasets().map(|dataset| dataset.account());
    let read: usize = accounts().map(|account| account.read).sum();
    let used: usize = accounts().map(|account| account.used).sum();
    let mut rows = json!(evaluation.counts);
    rows["read"] = json!(read);
    rows["skipped"] = json!(read - used);
    rows
}

fn account(dataset: &Dataset) -> Value {
    let account = dataset.account();
    let skip = |Skip { reason, count, file, line }: &Skip| json!({ "reason": reason, "count": count, "file": file, "line": line });
    json!({
        "name": dataset.name(),
        "read": account.read,
        "used": account.used,
        "skipped": account.skipped.iter().map(skip).collect::<Value>(),
    })
}
