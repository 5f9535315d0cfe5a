//! Probabilities, against the textbook and against scikit-learn.

use bayeslens::{Progress, Verdict};

use crate::support::*;

#[test]
fn a1_to_a4_the_textbook_example() {
    let cases = [
        ("plain", 0.6898),
        ("", 0.6898),
        ("model=bernoulli", 0.1911),
        ("weighting=binary", 0.3876),
        ("prior=uniform", 0.4257),
    ];
    for (settings, expected) in cases {
        assert_close(&[probability(&fit(CHINA, settings), CHINA_QUERY, "yes")], &[expected], 5e-5);
    }
}

#[test]
fn a5_without_smoothing_every_class_can_score_zero() {
    let model = fit(CHINA, "alpha=0");
    assert_eq!(model.predict("Beijing Tokyo").verdict, Verdict::AllZero);
    assert_eq!(probabilities(&model, "Beijing Tokyo"), [0.0, 0.0]);
    assert_eq!(probabilities(&model, "Beijing"), [0.0, 1.0]);
    // 3/4 × 5/8 against 1/4 × 1/3.
    assert_close(&[probability(&model, "Chinese", "yes")], &[45.0 / 53.0], 1e-12);
}

#[test]
fn without_smoothing_the_other_variants_reach_their_limits() {
    // Every "no" row has Japan, so a text without it is not one.
    let bernoulli = fit(CHINA, "alpha=0 model=bernoulli");
    assert_eq!(probabilities(&bernoulli, "Chinese"), [0.0, 1.0]);
    assert_eq!(probabilities(&bernoulli, "Chinese Tokyo Japan"), [1.0, 0.0]);
    assert_eq!(bernoulli.predict("Chinese Tokyo").verdict, Verdict::AllZero);
    assert_eq!(probabilities(&fit(CHINA, "alpha=0 model=complement"), "Chinese Tokyo"), [1.0, 0.0]);
}

/// The figures are scikit-learn's, from MultinomialNB, ComplementNB and BernoulliNB at alpha 0.5,
/// on CountVectorizer or TfidfVectorizer(sublinear_tf=True).
#[test]
fn every_variant_agrees_with_scikit_learn() {
    let rows = "tea,green tea with mint and more mint\ntea,black tea with milk\ntea,a pot of tea\n\
                coffee,black coffee with sugar and milk\ncoffee,strong strong coffee\n\
                juice,orange juice with mint\n";
    let cases = [
        ("model=multinomial", [0.259976, 0.210155, 0.529870]),
        ("model=complement", [0.578505, 0.226263, 0.195232]),
        ("model=bernoulli", [0.679494, 0.138823, 0.181683]),
        ("model=multinomial weighting=binary", [0.573799, 0.134333, 0.291868]),
        ("model=complement weighting=binary", [0.617848, 0.252727, 0.129426]),
        ("model=multinomial weighting=tfidf", [0.371126, 0.162474, 0.466400]),
        ("model=complement weighting=tfidf", [0.403893, 0.310428, 0.285679]),
        ("model=multinomial ngrams=2", [0.140221, 0.120666, 0.739112]),
        ("model=complement ngrams=2", [0.435208, 0.187746, 0.377045]),
        ("model=bernoulli ngrams=2", [0.458454, 0.025110, 0.516436]),
    ];
    for (settings, expected) in cases {
        let model = fit(rows, &format!("plain alpha=0.5 {settings}"));
        let found = probabilities(&model, "black mint mint with milk strong unheard");
        assert_close(&found, &expected, 2e-6);
    }
}

#[test]
fn balancing_scales_each_class_to_the_mean_size() {
    // Classes of 1 and 3 words both become 2: (2 + 1) / 4 against (2/3 + 1) / 4.
    let model = fit("a,red\nb,red blue blue\n", "balance=on");
    assert_close(&[probability(&model, "red", "a")], &[9.0 / 14.0], 1e-12);
}

#[test]
fn a_column_weight_counts_like_repeating_the_column() {
    let mut weighted = lab_of("label,title,text", "a,red,blue sky\nb,blue,red red sky\n", None);
    let weighted = weighted.fit_all(&options("weight.title=3"), &Progress::new()).unwrap();
    let repeated = fit("a,red red red blue sky\nb,blue blue blue red red sky\n", "");
    let by_column = weighted.predictor().predict(&["red", "sky"]);
    assert_eq!(by_column, repeated.predict("red red red sky"));
    assert_eq!(weighted.predict("red sky"), repeated.predict("red sky"));
}

#[test]
fn min_count_counts_occurrences_and_not_rows() {
    let model = fit("a,red red once\nb,blue\nb,blue sky\n", "min-count=2");
    assert_eq!([winner(&model, "red"), winner(&model, "once sky")], [Some("a"), None]);
}

#[test]
fn s1_a_word_said_100000_times_gives_finite_probabilities() {
    for variant in ["multinomial", "complement", "bernoulli", "nbsvm"] {
        let found =
            probabilities(&fit(CHINA, &format!("model={variant}")), &"Tokyo ".repeat(100_000));
        assert_close(&[found.iter().sum()], &[1.0], 1e-12);
    }
}

#[test]
fn s3_with_no_known_word_there_is_no_winner_and_the_ranking_holds_the_priors() {
    for variant in ["multinomial", "complement", "bernoulli", "nbsvm"] {
        let model = fit(CHINA, &format!("model={variant} pieces=on"));
        for query in ["zzqx", "...", "", "Tokyoite"] {
            assert_eq!(model.predict(query).verdict, Verdict::NoKnownWord);
            assert_close(&probabilities(&model, query), &[0.25, 0.75], 1e-12);
        }
    }
}

#[test]
fn s4_unknown_words_do_not_hand_the_query_to_the_smallest_class() {
    let rows = "a,red apple\n".repeat(50) + &"b,blue sky\n".repeat(50) + "c,moon\n";
    assert_close(&[probability(&fit(&rows, "plain"), "red zz zz zz", "a")], &[0.974], 5e-4);
}

#[test]
fn s5_an_exact_tie_goes_to_the_first_class_on_any_number_of_threads() {
    for threads in [1, 2, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let model = pool.install(|| fit("b,same blue\na,same red\n", "plain"));
        assert_eq!(model.predict("same").ranking, [(0, 0.5), (1, 0.5)]);
        assert_eq!(winner(&model, "same"), Some("a"));
    }
}

#[test]
fn mirrored_classes_tie_exactly_however_long_the_text() {
    for classes in [2, 3, 9] {
        for length in 1..30 {
            // Each class has words of its own, in the same numbers as every other.
            let text = |class, times: fn(usize) -> usize| -> String {
                (0..length).map(|word| format!("c{class}w{word} ").repeat(times(word))).collect()
            };
            let row = |class| format!("{class},{}\n", text(class, |word| 1 + word % 7));
            let model = fit(&(0..classes).map(row).collect::<String>(), "plain");
            let ranking = model.predict(&(text(1, |_| 1) + &text(0, |_| 1))).ranking;
            assert_eq!(ranking[..2], [(0, ranking[0].1), (1, ranking[0].1)], "{length} words");
        }
    }
}

#[test]
fn mirrored_classes_tie_exactly_when_other_classes_share_some_of_their_words() {
    for length in 30..70 {
        let text = |class, step, times: fn(usize) -> usize| -> String {
            let words = (0..length).step_by(step);
            words.map(|word| format!("c{class}w{word} ").repeat(times(word))).collect()
        };
        let own = |class| format!("{class},{}\n", text(class, 1, |word| 1 + word % 7));
        let shared = text(0, 2, |_| 1) + &text(1, 2, |_| 1);
        let other = |class| format!("{class},{shared} {}\n", text(class, 1, |_| 20));
        let model = fit(&(0..2).map(own).chain((2..9).map(other)).collect::<String>(), "plain");
        let ranking = model.predict(&(text(1, 1, |_| 1) + &text(0, 1, |_| 1))).ranking;
        assert_eq!(ranking[..2], [(0, ranking[0].1), (1, ranking[0].1)], "{length} words");
    }
}

#[test]
fn texts_scored_together_over_many_classes_get_the_textbook_probabilities() {
    const CLASSES: usize = 300;
    const WORDS: usize = 60;
    let mut dice = Dice::new(5);
    // The low words are in most classes, and the high ones in few.
    let mut text = || -> Vec<usize> {
        (0..12).map(|_| dice.roll(WORDS as u32).min(dice.roll(WORDS as u32)) as usize).collect()
    };
    let spell = |text: &Vec<usize>| text.iter().map(|word| format!("w{word} ")).collect::<String>();
    let classes: Vec<_> = (0..CLASSES).map(|_| [text(), text()]).collect();
    let mut rows: String = String::new();
    for (class, texts) in classes.iter().enumerate() {
        rows.extend(texts.iter().map(|text| format!("{class},{}\n", spell(text))));
    }
    let model = fit(&rows, "plain");
    assert_eq!(model.vocabulary(), WORDS);

    let queries: Vec<_> = (0..50).map(|_| text()).collect();
    let spelled: Vec<_> = queries.iter().map(spell).collect();
    let answers = model.predictor().predict_top(spelled.iter().map(|text| [text.as_str()]), 3);
    assert_eq!(answers.len(), queries.len());
    for (query, answer) in queries.iter().zip(answers) {
        // Every class has two rows and 24 words, so only the numerators differ.
        let product = |texts: &[Vec<usize>; 2]| -> f64 {
            let count = |word| texts.iter().flatten().filter(|&other| other == word).count();
            query.iter().map(|word| count(word) as f64 + 1.0).product()
        };
        let mut products: Vec<f64> = classes.iter().map(product).collect();
        let total: f64 = products.iter().sum();
        let (of_ranked, found): (Vec<_>, Vec<_>) =
            answer.ranking.iter().map(|&(class, share)| (products[class] / total, share)).unzip();
        products.sort_by(|a, b| b.total_cmp(a));
        assert_close(&found, &of_ranked, 1e-12);
        assert_close(&found, &[0, 1, 2].map(|place| products[place] / total), 1e-12);
    }
}

#[test]
fn binary_weighting_is_the_same_after_plain_counts_as_on_its_own() {
    let mut lab = lab(CHINA);
    lab.fit_all(&options("plain"), &Progress::new()).unwrap();
    let model = lab.fit_all(&options("plain weighting=binary"), &Progress::new()).unwrap();
    // Chinese, Tokyo and Japan: 4, 1 and 1 in 12 against 2 in 9 each.
    let (yes, no) = (0.75 * 4.0 / 12f64.powi(3), 0.25 * (2.0f64 / 9.0).powi(3));
    assert_close(&[probability(&model, CHINA_QUERY, "yes")], &[yes / (yes + no)], 1e-12);
}
