//! The working that is shown is the working that gave the answer.

use bayeslens::{FeatureKind, Status};
use proptest::prelude::*;

use crate::support::*;

#[test]
fn a1_can_be_checked_by_hand() {
    let model = fit(CHINA, "");
    let explanation = model.explain(&[CHINA_QUERY]);
    let fractions = |class| -> Vec<_> {
        let fractions =
            explanation.features.iter().map(|e| model.fraction(e.feature, class).unwrap());
        fractions.map(|fraction| (fraction.numerator, fraction.denominator)).collect()
    };
    assert_eq!(fractions(1), [(6.0, 14.0), (1.0, 14.0), (1.0, 14.0)]);
    assert_eq!(fractions(0), [(2.0, 9.0); 3]);
    let products = [0.25 * (2.0f64 / 9.0).powi(5), 0.75 * (3.0f64 / 7.0).powi(3) / 196.0];
    assert_close(&explanation.scores, &products.map(f64::ln), 1e-12);
    let trace: Vec<_> =
        model.trace(&[CHINA_QUERY]).iter().map(|step| step.probabilities[1]).collect();
    assert_close(&trace, &[0.8526, 0.9178, 0.9556, 0.8737, 0.6898], 5e-5);
}

#[test]
fn each_word_is_known_unknown_or_removed_and_pairs_bridge_only_the_removed() {
    let model = fit("a,green tea\nb,black coffee\n", "language=en stopwords=on ngrams=2");
    let explanation = model.explain(&["Green the tea, black zzz coffee"]);
    let statuses: Vec<_> = explanation.tokens.iter().map(|t| (t.status, t.favours)).collect();
    let known = |at, class| (Status::Known(at), Some(class));
    let (removed, unknown) = ((Status::Removed, None), (Status::Unknown, None));
    assert_eq!(statuses, [known(0, 0), removed, known(1, 0), known(2, 1), unknown, known(3, 1)]);
    let phrases = explanation.features.iter().filter(|e| e.kind == FeatureKind::Phrase);
    assert_eq!(phrases.map(|e| e.text.as_str()).collect::<Vec<_>>(), ["Green tea"]);
}

#[test]
fn base_plus_contributions_is_the_log_odds_of_the_percentages() {
    let rows = topics(150, 3, 1);
    let extras =
        ["plain", "", "weighting=tfidf ngrams=3 edges=on pieces=on balance=on", "weighting=binary"];
    for variant in ["multinomial", "complement", "bernoulli", "nbsvm"] {
        for extra in extras {
            let model = fit(&rows, &format!("model={variant} {extra}"));
            proptest!(seeded(24), |(query in "([wv][0-3]x1?[0-9][ !]){0,12}", a in 0..3usize, b in 0..3usize)| {
                let contrast = model.explain(&[&query]).contrast(a, b);
                let sum = contrast.base + contrast.words.iter().map(|(_, term)| term).sum::<f64>();
                let found = probabilities(&model, &query);
                assert_close(&[sum, contrast.margin], &[(found[a] / found[b]).ln(); 2], 1e-8);
                if let Some(last) = model.trace(&[&query]).last() {
                    assert_close(&last.probabilities, &found, 0.0);
                }
            });
        }
    }
}

#[test]
fn a_held_out_row_gets_the_same_answer_as_a_query() {
    let rows: String =
        topics(120, 3, 2).lines().map(|row| row.replacen(' ', ",", 1) + "\n").collect();
    for settings in ["plain weight.title=5", "weight.title=0.5 ngrams=2", "model=nbsvm"] {
        let trained = train(&mut lab_of("label,title,text", &rows, None), settings);
        assert!(trained.answers.len() > 20);
        for answer in &trained.answers {
            let ranking = trained.model.explain(&trained.rows.texts(answer.row)).prediction.ranking;
            assert_eq!(ranking[0], (answer.predicted.unwrap(), answer.probability));
        }
    }
}

#[test]
fn edges_tell_where_a_word_stands() {
    let model = fit("a,dog bites man\nb,man bites dog\n", "edges=on");
    let texts: Vec<_> =
        model.explain(&["Dog and man"]).features.into_iter().map(|e| e.text).collect();
    assert_eq!(texts, ["Dog", "man", "Dog…", "…man"]);
    // Each of the two edges is seen once in a and never in b: (2/1)² to 1.
    assert_close(&[probability(&model, "Dog and man", "a")], &[0.8], 1e-12);
}

#[test]
fn a_predictor_that_has_met_many_words_answers_as_a_new_one_does() {
    let model = fit(&topics(60, 3, 3).replace("w1", "W1"), "stem=on ngrams=2");
    let mut predictor = model.predictor();
    for strangers in [0, 3_000, 0, 250_000, 0, 3_000, 0] {
        let text: String = (0..strangers).map(|n| format!("u{n} ")).collect();
        let text = text + "w1x3 V1X3 W1x4 w2x0s";
        assert_eq!(predictor.predict(&[&text]), model.predict(&text));
    }
}
