//! Which rows are held out, and what is said about them.

use std::collections::HashSet;

use bayeslens::{Axis, Method, Progress};
use proptest::prelude::*;

use crate::support::*;

fn distinct(class: &str, rows: usize) -> String {
    (0..rows).map(|row| format!("{class},{class}word text{class}{row}\n")).collect()
}

fn supports(trained: &bayeslens::Trained) -> Vec<usize> {
    trained.evaluation.classes.iter().map(|class| class.support).collect()
}

#[test]
fn l4_a_class_of_one_row_is_trained_on_and_marked_untested() {
    let mut lab = lab(&(distinct("a", 50) + &distinct("b", 50) + &distinct("c", 1)));
    for (settings, expected) in [("", [10, 10, 0]), ("plain folds=5", [50, 50, 0])] {
        let trained = train(&mut lab, settings);
        assert_eq!((supports(&trained), trained.model.class_rows()[2]), (expected.to_vec(), 1));
        assert_eq!(trained.evaluation.notices(), ["untested, with no held-out row: c"]);
    }
}

#[test]
fn l6_a_file_sorted_by_label_has_both_classes_in_every_part_on_every_run() {
    let rows = distinct("a", 500) + &distinct("b", 500);
    let split = train(&mut lab(&rows), "plain split=60:20:20");
    let counts = split.evaluation.counts;
    assert_eq!((counts.train, counts.validation, counts.test), (600, 200, 200));
    assert_eq!((supports(&split), split.model.class_rows()), (vec![100, 100], &[300, 300][..]));
    assert_eq!(split.answers, train(&mut lab(&rows), "plain split=60:20:20").answers);
    assert_ne!(split.answers, train(&mut lab(&rows), "plain split=60:20:20 seed=1").answers);
    // A fold that lacked a class, on either side, could not be faultless.
    let folds = train(&mut lab(&rows), "plain folds=2").evaluation.folds;
    assert_eq!(folds.iter().map(|fold| fold.accuracy).collect::<Vec<_>>(), [1.0, 1.0]);
}

#[test]
fn l7_copies_cannot_vouch_for_each_other_even_in_tuning() {
    let mut dice = Dice::new(3);
    let mut row = |_| {
        let words: Vec<_> = (0..6).map(|_| format!("n{}", dice.roll(2000))).collect();
        format!("c{},{}\n", dice.roll(2), words.join(" "))
    };
    let mut lab = lab(&(0..200).map(&mut row).collect::<String>().repeat(5));
    for settings in ["plain", "", "folds=5", "model=nbsvm"] {
        let trained = train(&mut lab, settings);
        assert!(trained.evaluation.scores.accuracy < 0.7, "{settings}");
        assert!(trained.tuning.is_none_or(|tuning| tuning.accuracy < 0.7));
        assert_eq!(
            (trained.evaluation.counts.repeated, trained.evaluation.counts.overlap),
            (800, 0)
        );
    }
}

#[test]
fn l9_a_test_files_new_class_is_wrong_and_its_overlap_is_reported() {
    let test = "a,RED apple!\nb,blue sea\nz,red moon\n";
    let trained = train(&mut lab_of("label,text", "a,red apple\nb,blue sky\n", Some(test)), "");
    assert_eq!(trained.evaluation.scores.accuracy, 2.0 / 3.0);
    assert_eq!(trained.model.classes(), ["a", "b"]);
    assert_eq!(winner(&trained.model, "moon sea"), None);
    let notices = trained.evaluation.notices().join("\n");
    assert!(notices.contains("1 test row overlaps") && notices.contains("training lacks (z)"));
}

#[test]
fn a_tiny_file_trains_on_every_row_and_is_scored_by_leave_one_out() {
    let trained = train(&mut lab(CHINA), "");
    assert_eq!((trained.evaluation.method, trained.is_plain()), (Method::LeaveOneOut, true));
    assert_eq!(trained.model.class_rows(), [1, 3]);
    // Left out, the only "no" row has no class to go to.
    assert_eq!((trained.evaluation.scores.accuracy, trained.evaluation.baseline), (0.75, 0.75));
}

#[test]
fn excluded_classes_are_counted_and_too_few_classes_or_texts_are_refused() {
    let mut lab = lab(&(distinct("a", 3) + &distinct("b", 3) + &distinct("c", 4)));
    let trained = train(&mut lab, "exclude=B");
    assert_eq!(
        (trained.model.classes().join(" "), trained.evaluation.counts.excluded),
        ("a c".into(), 3)
    );
    let mut refusal =
        |settings| lab.train(&options(settings), &Progress::new()).err().unwrap().to_string();
    assert!(refusal("exclude=a exclude=b").contains("two classes"));
    assert!(refusal("folds=11").contains("too few for 11 folds"));
    assert!(refusal("split=999:1").contains("no row is left"));
}

#[test]
fn a_sweep_says_how_it_scored_and_never_looks_at_a_test_row() {
    let rows = topics(200, 3, 4);
    let axes = [Axis { setting: "alpha".into(), values: vec!["0".into(), "1".into()] }];
    let sweep = |test: &str, settings| {
        let mut lab = lab_of("label,text", &rows, Some(test));
        lab.sweep(&options(settings), &axes, &Progress::new()).unwrap()
    };
    let methods = [
        ("", "5-fold cross-validation within the training rows"),
        ("split=6:2:2", "the validation rows"),
    ];
    for (settings, method) in methods {
        let found = sweep(&topics(50, 3, 5), settings);
        assert_eq!(found, sweep("c0,something else\n", settings));
        assert_eq!((found.method.as_str(), found.points.len()), (method, 2));
    }
}

#[test]
fn a_sweep_by_folds_scores_what_training_by_folds_does() {
    let mut lab = lab(&topics(200, 3, 4));
    let axes =
        ["weighting", "ngrams"].map(|name| Axis { setting: name.into(), values: Vec::new() });
    let sweep = lab.sweep(&options("plain folds=3"), &axes, &Progress::new()).unwrap();
    assert_eq!(sweep.points.len(), 9);
    for point in sweep.points {
        let settings =
            format!("plain folds=3 weighting={} ngrams={}", point.values[0], point.values[1]);
        assert_eq!(point.scores, train(&mut lab, &settings).evaluation.scores);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn every_row_is_in_one_part_and_no_text_is_on_both_sides(
        rows in prop::collection::vec((0..4u8, 0..60u8), 60..150), seed in 0..100u8,
    ) {
        let csv: String = rows.iter().map(|(class, text)| format!("c{class},text t{text}\n")).collect();
        let trained = train(&mut lab(&csv), &format!("plain split=60:20:20 seed={seed}"));
        let counts = trained.evaluation.counts;
        prop_assert_eq!(counts.train + counts.validation + counts.test, rows.len());
        let tested: HashSet<_> = trained.answers.iter().map(|answer| rows[answer.row].1).collect();
        prop_assert_eq!(rows.iter().filter(|row| tested.contains(&row.1)).count(), counts.test);
        for text in tested {
            prop_assert_eq!(winner(&trained.model, &format!("t{text}")), None);
        }
    }
}
