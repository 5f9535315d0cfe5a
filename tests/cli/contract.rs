//! The JSON that scripts rely on.

use serde_json::json;

use crate::support::*;

#[test]
fn eval_accounts_for_every_row_and_scores_each_class() {
    let desk = Desk::with(&(fruit_and_tools() + "fruit,\nother,a cup\nother,a mug\n"));
    let outcome = desk.run("eval data.csv --plain --exclude other --split 60:20:20 --json");
    let json = outcome.json();
    let rows = ["read", "skipped", "excluded", "train", "validation", "test"];
    assert_eq!(rows.map(|name| json["rows"][name].as_u64().unwrap()), [123, 1, 2, 72, 24, 24]);
    assert!(outcome.err.contains("line 122"));
    assert_eq!(json["settings"]["model"], "multinomial");
    for (name, share) in [("accuracy", 1.0), ("macro_f1", 1.0), ("baseline", 0.5)] {
        assert_near(&json[name], share);
    }
    assert!((0.0..0.2).contains(&json["calibration_error"].as_f64().unwrap()));
    let tool = &json["classes"][1];
    assert_eq!((&tool["class"], &tool["support"]), (&json!("tool"), &json!(12)));
    ["precision", "recall", "f1"].iter().for_each(|name| assert_near(&tool[name], 1.0));
    assert_eq!(json["confusion"][0], json!({"actual": "fruit", "predicted": "fruit", "count": 12}));
    assert!(["reading", "training", "scoring"].iter().all(|stage| json["seconds"][stage].is_f64()));
}

#[test]
fn train_fits_on_all_rows() {
    let json = Desk::with(&fruit_and_tools()).run("train data.csv -o model --json").json();
    assert_eq!((&json["rows"]["train"], &json["model"]["rows"]), (&json!(96), &json!(120)));
}

#[test]
fn explain_adds_up_to_the_log_odds_for_every_variant() {
    let desk = Desk::with(&fruit_and_tools());
    for model in ["multinomial", "complement", "bernoulli", "nbsvm"] {
        let line = format!("explain data.csv --model {model} --query 'pear saw pear qq' --json");
        let json = desk.run(&line).json();
        let number = |value: &serde_json::Value| value.as_f64().unwrap();
        let words = json["words"].as_array().unwrap();
        let sum: f64 = words.iter().map(|word| number(&word["contribution"])).sum();
        assert_near(&json["margin"], number(&json["base"]) + sum);
        let [first, second] = [0, 1].map(|place| number(&json["ranking"][place]["probability"]));
        assert_near(&json["margin"], (first / second).ln());
        assert_eq!(json["class"], json["ranking"][0]["class"]);
        assert_eq!(json["against"], json["ranking"][1]["class"]);
        assert!(words.iter().any(|word| word["text"] == "pear"));
        assert_eq!(json["unknown"], json!(["qq"]));
    }
}

#[test]
fn explain_compares_with_the_class_that_is_asked_for() {
    let desk = Desk::with("label,text\na,red red\nb,red blue\nc,green green\n");
    let json = desk.run("explain data.csv --query red --against C --json").json();
    assert_eq!((&json["class"], &json["against"]), (&json!("a"), &json!("c")));
    assert_near(&json["margin"], 3f64.ln());
}

#[test]
fn words_are_the_same_from_data_and_from_its_model() {
    let desk = Desk::with_model(TEXTBOOK);
    let json = desk.run("words data.csv --rank frequent --top 1 --json").json();
    assert_eq!(json, desk.run("words model --rank frequent --top 1 --json").json());
    assert_eq!(json[1]["class"], "yes");
    let [word] = &json[1]["words"].as_array().unwrap()[..] else { panic!("not one word") };
    assert_eq!(word["word"].as_str().unwrap().to_lowercase(), "chinese");
    assert_eq!(word["rows"], 3);
    assert_near(&word["probability"], 0.75);
}

#[test]
fn sweep_has_a_point_for_each_combination() {
    let desk = Desk::with(&fruit_and_tools());
    let json = desk.run("sweep data.csv --plain --over stem --over alpha=0.5,2 --json").json();
    let points = json.as_array().unwrap();
    let settings = points.iter().map(|p| json!([p["settings"]["stem"], p["settings"]["alpha"]]));
    let expected = json!([[false, 0.5], [false, 2], [true, 0.5], [true, 2]]);
    assert_eq!(settings.collect::<serde_json::Value>(), expected);
    for name in ["accuracy", "precision", "recall", "macro_f1"] {
        assert_near(&points[3][name], 1.0);
    }
}

#[test]
fn audit_finds_the_wrong_label_and_says_where_it_is() {
    let desk = Desk::with(&(fruit_and_tools() + "tool,\ntool,apple and pear\n"));
    let suspect = &desk.run("audit data.csv --plain --top 1 --json").json()[0];
    let fields = ["row", "file", "line", "label", "suggested", "text"].map(|name| &suspect[name]);
    assert_eq!(json!(fields), json!([122, "data.csv", 123, "tool", "fruit", "apple and pear"]));
}

#[test]
fn a_weight_follows_its_column_however_that_is_named() {
    let desk = Desk::with("label,Title,a:b\nx,red,blue\ny,blue,red\n");
    for title in ["Title", "title", "2"] {
        let line = format!("eval data.csv --label label --text a:b --text {title}:5 --json");
        assert_eq!(desk.run(&line).json()["settings"]["weight.Title"], 5);
    }
}
