//! The readable reports.

use unicode_width::UnicodeWidthStr;

use crate::support::*;

const HOSTILE: &str = "żółć漢字\x1b[31m\u{202E}";

#[test]
fn eval_shows_the_account_the_scores_and_the_matrix() {
    let desk = Desk::with(&(fruit_and_tools() + ",no label\n"));
    let outcome = desk.run("eval data.csv --plain --folds 3");
    let report = outcome.done();
    assert_line(report, "Rows 121 read, 120 used");
    assert_line(report, "Language english (detected)");
    assert_line(report, "mean 100.0% 100.0% 100.0% 100.0%");
    assert_line(report, "2 tool · 60 100.0%");
    for words in
        ["line 122", "macro-F1  100.0%", "baseline   50.0%", "calibration error", "reading"]
    {
        assert!(report.contains(words), "no {words:?} in\n{report}");
    }
}

#[test]
fn many_classes_get_their_worst_confusions_in_place_of_the_matrix() {
    let rows: String = (0..50).map(|n| format!("c{n},word{n} one\nc{n},word{n} two\n")).collect();
    let desk = Desk::with(&format!("label,text\n{rows}"));
    desk.write("test.csv", "label,text\nc1,word2\nc1,word1\n");
    let outcome = desk.run("eval data.csv --test test.csv --plain");
    assert_line(outcome.done(), "c1 c2 1 50.0%");
}

#[test]
fn only_a_sweep_of_one_number_has_a_chart() {
    let desk = Desk::with(&fruit_and_tools());
    let has_chart = |over| desk.run(&format!("sweep data.csv --plain {over}")).done().contains('┬');
    assert!(has_chart("--over alpha") && has_chart("--over alpha=0,1"));
    assert!(!has_chart("--over stem") && !has_chart("--over alpha=0,1 --over ngrams"));
}

#[test]
fn t1_codes_in_users_text_are_inert_everywhere() {
    let data = fruit_and_tools().replace("tool,", &format!("{HOSTILE},"));
    let desk = Desk::with_model(&format!("{data}fruit,saw drill {HOSTILE}\n"));
    for line in [
        "eval data.csv --plain",
        "words model",
        "explain model --query 'saw \x1b[31m\u{202E}'",
        "audit data.csv --plain",
        "predict model",
        "eval data.csv --exclude żółć漢字x",
        &format!("eval --{HOSTILE}"),
    ] {
        let Outcome { out, err, .. } = desk.pipe("saw", line);
        let shown = out + &err;
        assert!(shown.contains("żółć漢字"), "{line}:\n{shown}");
        assert!(!shown.contains(['\x1b', '\u{202E}']), "{line}:\n{shown:?}");
    }
}

#[test]
fn t1_wide_letters_keep_the_matrix_aligned() {
    let desk = Desk::with(&fruit_and_tools().replace("tool,", &format!("{HOSTILE},")));
    let outcome = desk.run("eval data.csv --plain");
    let matrix = outcome.done().split_once("predicted →\n").unwrap().1.lines().take(3);
    let widths: Vec<_> = matrix.map(UnicodeWidthStr::width).collect();
    assert_eq!(widths, [widths[0]; 3]);
}
