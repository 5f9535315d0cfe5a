//! The confusion matrix, or its fullest cells when it is too large for the page.

use bayeslens::Evaluation;

use crate::cli::report::Report;
use crate::cli::table::{Table, figures, text};
use crate::display::{score, thousands, width};

/// No page is wide enough for more.
const MOST_CLASSES: usize = 40;
const WORST_SHOWN: usize = 15;

pub fn confusion(report: &mut Report, evaluation: &Evaluation) {
    let room = report.room();
    let lines = (evaluation.classes.len() <= MOST_CLASSES).then(|| matrix(evaluation).lines(room));
    match lines.filter(|lines| width(&lines[0]) <= room) {
        Some(lines) => {
            report.heading("Confusion: actual ↓  predicted →");
            report.block(&lines);
        }
        None => worst(report, evaluation),
    }
}

/// Columns are headed by number: names are too wide, and right-to-left ones would reorder them.
fn matrix(evaluation: &Evaluation) -> Table {
    let answers = 0..evaluation.trained_classes;
    let cell = if answers.len() > 10 { 2 } else { 4 };
    let numbers = answers.clone().map(|class| figures(format!("{:cell$}", class + 1)));
    let columns = [figures(""), text("")].into_iter().chain(numbers).chain([figures("recall")]);
    let mut table = Table::new(columns);
    for (actual, class) in evaluation.classes.iter().enumerate() {
        let count = |predicted| match evaluation.confusion.count(actual, predicted) {
            0 => "·".to_owned(),
            count => count.to_string(),
        };
        let recall = if class.support == 0 { "–".into() } else { score(class.recall) };
        let name = [(actual + 1).to_string(), class.class.clone()];
        table.row(name.into_iter().chain(answers.clone().map(count)).chain([recall]));
    }
    table
}

fn worst(report: &mut Report, evaluation: &Evaluation) {
    let cells = evaluation.confusion.worst();
    report.heading("Worst confusions");
    if cells.is_empty() {
        return report.remark("No class was taken for another.");
    }
    let mut table =
        Table::new([text("actual"), text("predicted"), figures("rows"), figures("of the class")]);
    for cell in cells.iter().take(WORST_SHOWN) {
        let (actual, predicted) =
            (&evaluation.classes[cell.actual], &evaluation.classes[cell.predicted]);
        let share = score(cell.count as f64 / actual.support as f64);
        table.row([&actual.class, &predicted.class, &thousands(cell.count), &share]);
    }
    report.table(&table);
    report.remark("The whole matrix is too wide for this page; --json and the app have it.");
}
