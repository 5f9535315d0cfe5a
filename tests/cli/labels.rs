//! What the user is told about odd labels and test files.

use serde_json::json;

use crate::support::*;

#[test]
fn l3_spellings_of_a_label_are_one_class_with_a_notice() {
    let rows = "Tea,green leaf\nTea ,black leaf\ntea,hot pot\nＴｅａ,mint leaf\nCoffee,dark bean\n";
    let desk = Desk::with(&format!("label,text\n{rows}"));
    let classes = |outcome: &Outcome| -> Vec<String> {
        let classes = outcome.json()["classes"].as_array().unwrap().clone();
        classes.iter().map(|class| class["class"].as_str().unwrap().to_owned()).collect()
    };
    let merged = desk.run("eval data.csv --json");
    assert_eq!(classes(&merged), ["Coffee", "Tea"]);
    assert!(merged.err.contains("--exact-labels"), "{}", merged.err);
    let exact = classes(&desk.run("eval data.csv --exact-labels --json"));
    assert!(exact.contains(&"Tea".into()) && exact.contains(&"tea".into()));
}

#[test]
fn l4_a_class_with_no_test_row_is_marked_untested() {
    let outcome = Desk::with(&(fruit_and_tools() + "moon,a crater\n")).run("eval data.csv");
    assert_line(outcome.done(), "2 moon 1 1.0% 0 – – untested");
}

#[test]
fn l5_unusable_data_is_told_apart() {
    let cases = [
        ("label,text\na,red apple\na,blue sky\n", "one class"),
        ("label,text\n", "header"),
        ("", "empty"),
    ];
    for (data, words) in cases {
        Desk::with(data).run("eval data.csv").refused(1, words);
    }
}

#[test]
fn l9_a_test_files_new_classes_and_copies_are_reported() {
    let desk = Desk::with(TEXTBOOK);
    desk.write("test.csv", "label,text\nyes,Chinese Macao\nmaybe,Beijing Macao\n");
    let outcome = desk.run("eval data.csv --test test.csv --json");
    let json = outcome.json();
    assert_near(&json["accuracy"], 0.5);
    assert_eq!((&json["rows"]["test"], &json["rows"]["overlap"]), (&json!(2), &json!(1)));
    assert!(outcome.err.contains("maybe") && outcome.err.contains("overlap"), "{}", outcome.err);
    assert_line(desk.run("eval data.csv --test test.csv").done(), "3 maybe · 1 0.0%");
}

#[test]
fn l10_a_test_file_without_labels_points_to_predict() {
    let desk = Desk::with(TEXTBOOK);
    desk.write("test.csv", "text\nChinese Macao\nTokyo Japan\n");
    desk.run("eval data.csv --test test.csv").refused(1, "predict");
}

#[test]
fn a_setting_that_the_language_lacks_is_named() {
    let outcome = Desk::with(TEXTBOOK).run("eval data.csv --language de --lemmatize on");
    assert_line(outcome.done(), "Language german");
    assert!(outcome.err.contains("no lemmas"));
}
