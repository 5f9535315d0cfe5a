//! The audit, and putting the data right.

use std::sync::Arc;

use bayeslens::data::Dataset;
use bayeslens::{Correction, Lab, Progress};

use crate::support::*;

fn corrections() -> [Correction; 2] {
    let teach =
        Correction::Teach { texts: vec!["=brand new, \"words\"".into()], class: "c1".into() };
    [Correction::Relabel { row: 0, class: "c2".into() }, teach]
}

#[test]
fn the_audit_puts_a_wrong_label_first_even_when_it_has_copies() {
    let right: String = (0..40).map(|n| format!("a,red apple p{n}\nb,blue sky q{n}\n")).collect();
    let mut lab = lab(&(right + &"b,red apple pie\n".repeat(2)));
    for settings in ["", "plain", "model=nbsvm", "model=bernoulli"] {
        let suspects = lab.audit(&options(settings), &Progress::new()).unwrap();
        let found: Vec<_> = suspects.iter().map(|s| (s.row, s.label, s.suggested)).collect();
        assert_eq!(found, [(80, 1, 0), (81, 1, 0)], "{settings}");
    }
}

#[test]
fn correcting_equals_training_afresh_and_the_saved_file_holds_the_corrections() {
    let rest = topics(100, 3, 1);
    let by_hand = format!("c2,first row\n{rest}c1,brand new words\n");
    let mut corrected = lab(&format!("c0,first row\n{rest}"));
    train(&mut corrected, "");
    corrected.correct(&corrections());

    let folder = tempfile::tempdir().unwrap();
    let saved = corrected.rows().save(&folder.path().join("corrected.csv")).unwrap();
    let mut reopened = Lab::new(Arc::new(Dataset::open(&saved[0]).unwrap()), None);
    let pinned = train(&mut corrected, "").pinned();
    let query = "first brand w0x1 v2x3";
    let [expected, live, from_file] = [&mut lab(&by_hand), &mut corrected, &mut reopened]
        .map(|lab| probabilities(&lab.fit_all(&pinned, &Progress::new()).unwrap(), query));
    assert_close(&live, &expected, 1e-9);
    assert_close(&from_file, &expected, 1e-9);
}

#[test]
fn corrections_leave_the_split_as_it_was_and_can_be_undone() {
    let mut lab = lab(&topics(100, 3, 2));
    let before = train(&mut lab, "");
    let held_out = before.answers[0];
    let relabel =
        Correction::Relabel { row: held_out.row, class: format!("c{}", (held_out.actual + 1) % 3) };
    lab.correct(&[relabel, corrections()[1].clone()]);
    let after = train(&mut lab, "");
    assert!(after.answers.iter().map(|a| a.row).eq(before.answers.iter().map(|a| a.row)));
    assert_eq!(after.evaluation.counts.train, before.evaluation.counts.train + 1);
    assert!(after.evaluation.notices().contains(&"1 test row has an edited label".to_owned()));
    assert_eq!(winner(&after.model, "brand new words"), Some("c1"));

    lab.correct(&[]);
    let undone = train(&mut lab, "");
    assert_eq!((undone.answers, undone.evaluation), (before.answers, before.evaluation));
}

#[test]
fn a_relabelled_test_row_is_saved_apart_from_the_training_rows() {
    let mut lab = lab_of("label,text", "a,red\nb,blue\n", Some("a,navy blue\n"));
    lab.correct(&[Correction::Relabel { row: 2, class: "b".into() }]);
    let folder = tempfile::tempdir().unwrap();
    let saved = lab.rows().save(&folder.path().join("out.csv")).unwrap();
    let texts: Vec<_> = saved.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    assert!(!texts[0].contains("navy") && texts[1].contains("b,navy blue,rows.csv,2"));
}
