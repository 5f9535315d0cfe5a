//! Worked examples, from a file through a saved model to the printed answer.

use crate::support::*;

#[test]
fn a1_to_a4_the_textbook_probabilities() {
    let cases = [
        ("--plain", 0.6898),
        ("", 0.6898),
        ("--plain --model bernoulli", 0.1911),
        ("--plain --weighting binary", 0.3876),
        ("--plain --prior uniform", 0.4257),
    ];
    let desk = Desk::with(TEXTBOOK);
    for (options, expected) in cases {
        desk.run(&format!("train data.csv {options} -o model")).done();
        let answer = desk.pipe(QUERY, "predict model --json").json();
        let ranking = answer["ranking"].as_array().unwrap();
        let yes = ranking.iter().find(|ranked| ranked["class"] == "yes").unwrap();
        assert_near(&yes["probability"], expected);
        assert_eq!(answer["class"], if expected > 0.5 { "yes" } else { "no" });
    }
}

#[test]
fn a1_explain_shows_every_figure_of_the_calculation() {
    let outcome = Desk::with(TEXTBOOK).run(&format!("explain data.csv --query '{QUERY}'"));
    let report = outcome.done();
    assert_line(report, "Chinese ×3 5 6/14=3/7 −0.847 1 2/9 −1.504");
    assert_line(report, "Tokyo ×1 0 1/14 −2.639 1 2/9 −1.504");
    assert_line(report, "prior 3/4 −0.288 1/4 −1.386");
    assert_line(report, "sum −8.108 −8.907");
    assert_line(report, "probability 69.0% 31.0%");
    let trace = report.split_once("Word by word").unwrap().1.lines().skip(2);
    let shares: Vec<_> = trace.map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!(shares, ["85.3%", "91.8%", "95.6%", "87.4%", "69.0%"]);
}

#[test]
fn a2_explain_shows_what_absent_words_add() {
    let line = format!("explain data.csv --model bernoulli --query '{QUERY}'");
    let outcome = Desk::with(TEXTBOOK).run(&line);
    // ln 2 against ln 4; then ln((1/3)³(2/3)³) against ln((1/5)(4/5)²(3/5)³).
    assert_line(outcome.done(), "Chinese ×1 1 2/3 0.693 3 4/5 1.386");
    assert_line(outcome.done(), "all absent −4.512 −3.588");
    assert_line(outcome.done(), "probability 80.9% 19.1%");
}

#[test]
fn a5_without_smoothing_every_class_can_score_zero() {
    let desk = Desk::with(TEXTBOOK);
    desk.run("train data.csv --alpha 0 -o model").done();
    assert_eq!(desk.pipe("Beijing Tokyo", "predict model").done(), "(every class scores zero)\n");
    let answer = desk.pipe("Beijing Tokyo", "predict model --json").json();
    assert!(answer["class"].is_null());
    assert_near(&answer["ranking"][0]["probability"], 0.0);
    let explained = desk.run("explain model --query 'Beijing Tokyo'");
    assert!(explained.done().contains("every class scores zero") && !explained.out.contains("NaN"));
}

#[test]
fn s2_no_answer_is_shown_as_certain() {
    let desk = Desk::with_model(TEXTBOOK);
    let text = "Tokyo ".repeat(200);
    assert_eq!(desk.pipe(&text, "predict model --top 2").done(), "no\t>99.9%\tyes\t<0.1%\n");
    desk.write("new.csv", format!("id,text\n1,{text}\n"));
    assert!(desk.run("predict model new.csv").done().ends_with(",no,0.9999\n"));
    assert!(!desk.run(&format!("explain model --query '{text}'")).done().contains("100"));
}

#[test]
fn s3_with_no_known_word_there_are_only_the_priors() {
    let desk = Desk::with_model(TEXTBOOK);
    assert_eq!(desk.pipe("zzqx\n...\n\n", "predict model").done(), "(no known words)\n".repeat(3));
    let answer = desk.pipe("zzqx", "predict model --json").json();
    assert!(answer["class"].is_null());
    assert_near(&answer["ranking"][0]["probability"], 0.75);
    assert!(desk.run("explain model --query ''").done().contains("these are the priors"));
    let explained = desk.run("explain model --query zzqx --json").json();
    assert!(explained["class"].is_null());
    assert_eq!(explained["unknown"][0], "zzqx");
}
