//! Tuning and calibration: honest, repeatable, and of some use.

use bayeslens::{Cancelled, Prior, Progress, Trained, Variant};

use crate::support::*;

fn assert_same(a: &Trained, b: &Trained) {
    assert_eq!(a.model.settings(), b.model.settings());
    assert_eq!((&a.answers, &a.evaluation), (&b.answers, &b.evaluation));
}

#[test]
fn the_test_rows_labels_change_no_setting_and_no_weight() {
    let (rows, test) = (topics(300, 3, 1), topics(100, 3, 2));
    let relabelled = test.replace("c0,", "c1,").replace("c2,", "c0,");
    for settings in ["", "model=nbsvm"] {
        let [a, b] = [&test, &relabelled]
            .map(|test| train(&mut lab_of("label,text", &rows, Some(test)), settings));
        assert_ne!(a.evaluation.scores, b.evaluation.scores);
        assert_eq!((a.model.settings(), a.tuning), (b.model.settings(), b.tuning));
        let [a, b] = [a, b].map(|trained| trained.model.explain(&[&rows]));
        assert_eq!((&a.base, a.scale), (&b.base, b.scale));
        assert!(a.features.iter().map(|e| &e.weights).eq(b.features.iter().map(|e| &e.weights)));
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    // Large enough to be tokenised in several shards.
    let rows = topics(1500, 9, 3);
    for settings in ["", "model=nbsvm pieces=off"] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| train(&mut lab(&rows), settings))
        });
        assert_same(&one, &five);
    }
}

#[test]
fn tuning_finds_word_pairs_where_only_order_tells_and_stays_plain_where_nothing_helps() {
    let rows = |a: &str, b: &str| -> String {
        (0..60).map(|n| format!("a,{a} p{n}\nb,{b} q{n}\n")).collect()
    };
    let ordered = train(&mut lab(&rows("dog bites man", "man bites dog")), "");
    assert_eq!((ordered.model.settings().ngrams, ordered.evaluation.scores.accuracy), (2, 1.0));
    assert!(ordered.tuning.unwrap().plain_accuracy <= 0.5);
    let easy = train(&mut lab(&rows("red", "blue")), "");
    assert_eq!(easy.model.settings().summary(), "multinomial, alpha 1");
}

#[test]
fn a_named_setting_is_fixed() {
    let trained =
        train(&mut lab(&topics(200, 3, 4)), "model=bernoulli alpha=7 ngrams=3 prior=uniform");
    let settings = trained.model.settings();
    let found = (settings.variant, settings.alpha, settings.ngrams, settings.prior);
    assert_eq!(found, (Variant::Bernoulli, 7.0, 3, Prior::Uniform));
}

#[test]
fn pinned_options_give_the_tuned_model_again() {
    let rows = topics(200, 3, 5);
    for settings in ["", "model=nbsvm"] {
        let tuned = train(&mut lab(&rows), settings);
        assert_same(&tuned, &lab(&rows).train(&tuned.pinned(), &Progress::new()).unwrap());
    }
}

#[test]
fn a_lab_that_has_been_used_gives_what_a_fresh_one_does() {
    let rows = topics(150, 4, 6);
    let mut used = lab(&rows);
    let changes = [
        "plain",
        "",
        "alpha=3",
        "plain ngrams=2",
        "plain exclude=c1",
        "plain seed=2",
        "folds=3",
        "plain model=bernoulli",
        "plain min-count=9",
        "plain weight.text=3",
        "model=nbsvm",
        "plain",
    ];
    for settings in changes {
        let cancelled = Progress::new();
        cancelled.cancel();
        assert!(used.train(&options(settings), &cancelled).err().unwrap().is::<Cancelled>());
        assert_same(&train(&mut used, settings), &train(&mut lab(&rows), settings));
    }
}

#[test]
fn calibration_mends_overconfidence_on_whole_rows_and_on_two_words_and_keeps_every_answer() {
    let (rows, whole) = (topics(1500, 3, 7), topics(2000, 3, 8));
    let cut = |row: &str| row.split(' ').take(2).collect::<Vec<_>>().join(" ") + "\n";
    for test in [whole.clone(), whole.lines().map(cut).collect()] {
        let mut lab = lab_of("label,text", &rows, Some(&test));
        let [raw, fitted] = ["plain", "plain calibrate=on"].map(|s| train(&mut lab, s).evaluation);
        assert!(raw.calibration_error > 0.1, "{}", raw.calibration_error);
        assert!(fitted.calibration_error < 0.05, "{}", fitted.calibration_error);
        assert_eq!(raw.confusion, fitted.confusion);
    }
}

#[test]
fn the_svm_learns_that_one_word_outweighs_many_that_only_repeat_each_other() {
    // The last word always tells the class; six others move together, and mislead one time in five.
    let row = |n: usize| {
        let (class, lean) = (n % 3, if n.is_multiple_of(5) { (n + 1) % 3 } else { n % 3 });
        format!("c{class},a{lean} b{lean} c{lean} d{lean} e{lean} f{lean} id{n} sure{class}\n")
    };
    let mut lab = lab(&(0..300).map(row).collect::<String>());
    assert!(train(&mut lab, "plain").evaluation.scores.accuracy < 0.9);
    assert_eq!(train(&mut lab, "model=nbsvm").evaluation.scores.accuracy, 1.0);
}
