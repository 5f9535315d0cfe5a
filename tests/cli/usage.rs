//! Exit codes, and errors that say what to do next.

use crate::support::*;

#[test]
fn wrong_usage_exits_with_2() {
    let desk = Desk::with_model(&fruit_and_tools());
    let cases = [
        ("eval", "--demo"),
        ("evl data.csv", "bayeslens eval"),
        ("--plain eval data.csv", "bayeslens eval"),
        ("eval data.csv --alpah 1", "--alpha"),
        ("eval data.csv --alpha -1", "give a number"),
        ("eval data.csv --model svm", "nbsvm"),
        ("eval data.csv --language klingon", "two-letter code"),
        ("eval data.csv --label lable", "\"label\""),
        ("eval data.csv --exclude friut", "\"fruit\""),
        ("eval data.csv --text text:-1", "give a number"),
        ("eval data.csv --join data.csv", "--on"),
        ("eval data.csv --delimiter ab", "one ASCII character"),
        ("eval data.csv --encoding klingon", "windows-1252"),
        ("eval model", "needs data"),
        ("words model --alpha 2", "is a model"),
        ("words model --top 0", "from 1"),
        ("explain model --query saw --against friut", "\"fruit\""),
        ("predict model --unsure 90", "from 0 to 1"),
        ("sweep data.csv --over alpah", "did you mean alpha"),
        ("sweep data.csv --over alpha=x", "give a number"),
        ("sweep data.csv --over alpha --over alpha", "twice"),
        ("sweep data.csv --over seed", "cannot be swept"),
        ("train data.csv", "--output"),
    ];
    for (line, words) in cases {
        desk.run(line).refused(2, words);
    }
}

#[test]
fn an_ambiguous_label_is_wrong_usage_and_names_the_candidates() {
    let row = |n: usize| {
        let (colour, season) = (["red", "blue"][n % 2], ["spring", "summer", "winter"][n % 3]);
        format!("{colour},{season},a warm coat with {n} buttons on it\n")
    };
    let desk = Desk::with(&format!("colour,season,text\n{}", (0..60).map(row).collect::<String>()));
    let outcome = desk.run("eval data.csv");
    ["colour", "season", "--label"].iter().for_each(|words| outcome.refused(2, words));
    desk.run("eval data.csv --plain --label season").done();
}

#[test]
fn failure_exits_with_1() {
    let desk = Desk::with(TEXTBOOK);
    desk.run("eval missing.csv").refused(1, "missing.csv");
    desk.run("predict missing.model").refused(1, "missing.model");
}

#[test]
fn without_a_terminal_the_app_names_a_command() {
    let outcome = Desk::with(TEXTBOOK).run("data.csv --no-mouse");
    outcome.refused(1, "bayeslens eval");
}
