//! Changes of model: whatever the path, the result on screen is that of a fresh run.

use std::sync::Arc;

use bayeslens::data::{Columns, Dataset};
use bayeslens::{Lab, Options, Progress, Trained};

use super::*;
use crate::tui::Start;
use crate::tui::app::Message;

fn tuned_shop() -> Driver {
    Driver::open(shop(&DEPARTMENTS, 120), Options::default())
}

fn fresh(options: &Options) -> Trained {
    let (source, progress) = (shop(&DEPARTMENTS, 120).into(), Progress::new());
    let (data, _) = Dataset::load(&source, None, &Columns::default(), &progress).unwrap();
    Lab::new(Arc::new(data), None).train(options, &progress).unwrap()
}

#[track_caller]
pub fn assert_same(shown: &Trained, expected: &Trained) {
    assert_eq!(shown.model.settings(), expected.model.settings());
    assert_eq!(shown.evaluation, expected.evaluation);
    assert_eq!(shown.answers, expected.answers);
    let query = "red kettle free money lunch";
    assert_eq!(shown.model.predict(query), expected.model.predict(query));
}

#[test]
fn the_plain_model_comes_first_and_the_tuned_one_is_swapped_in() {
    let mut driver = Driver::paused(Driver::start(shop(&DEPARTMENTS, 120)), Options::default());
    let mut seen = Vec::new();
    while let Some(job) = driver.jobs.pop_front() {
        for report in Driver::reports(job) {
            driver.tell(Message::Report(report));
            seen.push(["plain:", "accuracy", "tuned ("].map(|text| driver.has(text)));
        }
    }
    seen.dedup();
    let (o, x) = (false, true);
    assert_eq!(seen, [[o, o, o], [x, o, o], [x, x, o], [o, x, x]]);
}

#[test]
fn one_key_switches_between_tuned_and_plain_without_training_again() {
    let mut driver = tuned_shop();
    driver.paused = true;
    assert_same(&driver.press("Ctrl-T").shows("plain:").trained(), &fresh(&options(true, &[])));
    assert_same(&driver.press("Ctrl-T").shows("tuned (").trained(), &fresh(&Options::default()));
    assert!(driver.jobs.is_empty());
}

#[test]
fn a_change_moves_one_setting_and_gives_the_result_of_a_fresh_run() {
    let mut driver = tuned_shop();
    let before = driver.trained();
    driver.press("Shift-Tab").select("stopwords").press("→");
    let mut expected = before.pinned();
    expected.set("stopwords", "on").unwrap();
    assert_same(&driver.trained(), &fresh(&expected));
    assert_same(&driver.press("Ctrl-G").trained(), &before);
}

#[test]
fn a_burst_of_changes_gives_the_result_of_a_fresh_run_however_late_old_results_come() {
    let mut driver = plain_shop();
    driver.paused = true;
    driver.press("Shift-Tab ←");
    let finished_too_late = Driver::reports(driver.jobs.pop_back().unwrap());
    driver.press("←").select("stem").press("→").select("weight.title").press("→ →");
    driver.select("toys").press("→").select("ngrams").press("→ → ←").resume();
    finished_too_late.into_iter().for_each(|report| driver.tell(Message::Report(report)));

    let named = [("alpha", "0.1"), ("stem", "on"), ("weight.title", "3"), ("ngrams", "2")];
    let mut expected = options(true, &named);
    expected.exclude.push("toys".into());
    assert_same(&driver.trained(), &fresh(&expected));
    assert_eq!(
        driver.command(),
        "bayeslens eval - --text title:3 --text description --plain --exclude toys --stem on \
         --ngrams 2 --alpha 0.1"
    );
}

#[test]
fn a_long_command_is_quoted_and_broken_as_a_shell_allows() {
    let mut driver = Driver::open(shop(&["pots & pans", "garden", "toys"], 60), options(true, &[]));
    let lines = driver.press("Shift-Tab").select("pots & pans").press("→").app.command_lines(30);
    assert_eq!(lines, ["bayeslens eval - --plain \\", "--exclude 'pots & pans'"]);
}

#[test]
fn each_score_says_how_far_the_last_change_moved_it() {
    // Left out in turn, two rows of the ten are wrong at alpha 1, and four are at 100.
    let mut driver = lesson();
    driver.press("Shift-Tab Enter").type_text("100").press("Enter").shows("accuracy 60.0% ▼20.0");
}

#[test]
fn a_value_that_cannot_be_trained_leaves_the_last_result() {
    let mut driver = plain_shop();
    driver.press("Shift-Tab Enter").type_text("-3").press("Enter").shows("alpha cannot be");
    driver.press("Esc").select("weight.title").press("←").select("weight.description").press("←");
    driver
        .shows("every text column has weight 0")
        .press("Esc")
        .shows("--text title:0 --text description --plain");
}

#[test]
fn a_weight_follows_its_column_from_the_name_that_was_typed() {
    let columns = Columns { text: vec!["1".into(), "DESCRIPTION".into()], ..Columns::default() };
    let start = Start::Data { source: shop(&DEPARTMENTS, 60).into(), test: None, columns };
    let mut driver =
        Driver::paused(start, options(true, &[("weight.1", "5"), ("weight.DESCRIPTION", "2")]));
    assert!(driver.resume().command().contains("--text title:5 --text description:2"));
    driver.press("F2 Enter Space Enter").shows("description → label");
    assert!(driver.command().ends_with("--label label --text description:2 --plain"));
}

#[test]
fn a_row_sent_to_the_query_box_gets_the_answer_that_it_has_in_the_matrix() {
    let named = [("weight.title", "5"), ("ngrams", "2")];
    let mut driver = Driver::open(shop(&DEPARTMENTS, 120), options(true, &named));
    driver.press("Tab Tab Tab Enter");
    let (class, probability) = driver.app.list().unwrap().selected().unwrap().guess.unwrap();
    driver.press("Enter Enter").shows("[Classify]").shows(" │ goes well");
    let model = driver.trained().model;
    let (winner, shown) = driver.app.query.answer(&model).prediction.ranking[0];
    assert!(winner == class && (shown - probability).abs() < 1e-6);
}
