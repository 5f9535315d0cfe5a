//! Saved models: whole when they open, and a clear refusal when they do not.

use std::fs;

use bayeslens::{ModelFile, Rank, Trained};
use proptest::prelude::*;

use crate::support::*;

/// The magic number, the version and the checksum.
const HEADER: usize = 16;

fn saved(trained: &Trained) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.model");
    let (model, evaluation) = (trained.model.clone(), trained.evaluation.clone());
    ModelFile { model, evaluation, source: "rows.csv".into() }.save(&path).unwrap();
    fs::read(path).unwrap()
}

fn refusal(bytes: &[u8]) -> String {
    ModelFile::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn every_kind_of_model_opens_as_it_was_saved_and_saves_the_same_bytes_each_time() {
    let rows = topics(100, 3, 1);
    let kinds = [
        "",
        "plain alpha=0",
        "model=bernoulli",
        "model=nbsvm",
        "weighting=tfidf ngrams=3 edges=on pieces=on",
    ];
    for settings in kinds {
        let trained = train(&mut lab(&rows), settings);
        let bytes = saved(&trained);
        assert_eq!(bytes, saved(&train(&mut lab(&rows), settings)));
        let opened = ModelFile::from_bytes(&bytes).unwrap();
        assert_eq!(opened.evaluation, trained.evaluation);
        let [after, before] = [&opened.model, &trained.model].map(|model| {
            let words = model.top_words(1, Rank::Confident, 99).into_iter();
            words.map(|word| (word.word, word.rows, word.bound)).collect::<Vec<_>>()
        });
        assert_eq!(after, before);
        for query in rows.lines().take(10) {
            let [after, before] = [&opened.model, &trained.model].map(|m| probabilities(m, query));
            assert_close(&after, &before, 1e-12);
        }
    }
}

#[test]
fn a_model_holds_no_word_of_a_test_file() {
    let trained =
        train(&mut lab_of("label,text", "a,red\nb,blue\n", Some("a,red secret\n")), "pieces=on");
    let bytes = String::from_utf8_lossy(&saved(&trained)).into_owned();
    assert!(bytes.contains("blue") && !bytes.contains("sec"));
}

#[test]
fn the_order_of_a_models_words_tells_nothing_of_the_rows() {
    let bytes = |rows| saved(&train(&mut lab(rows), ""));
    assert_eq!(
        bytes("a,my secret plan\nb,我喜欢足球\n"),
        bytes("a,plan my secret\nb,足欢球我喜\n")
    );
}

/// These files stay as they are: every later release must open them and give these answers.
#[test]
fn models_in_format_1_still_give_their_answers() {
    let open = |bytes: &[u8]| ModelFile::from_bytes(bytes).unwrap();
    let plain = open(include_bytes!("../fixtures/format-1-plain.model"));
    let (spam, ham) = (0.4 * 4.0 * 3.0 / (34.0 * 34.0), 0.6 * 2.0 / (42.0 * 42.0));
    assert_close(&[probability(&plain.model, "free money", "spam")], &[spam / (spam + ham)], 1e-12);
    assert_eq!(plain.evaluation.scores.accuracy, 0.8);

    // These use every optional part, and their answers were recorded when they were saved.
    let query = "Winning the free prizes at meetings!";
    let complement = open(include_bytes!("../fixtures/format-1-complement.model"));
    let nbsvm = open(include_bytes!("../fixtures/format-1-nbsvm.model"));
    let found = [complement, nbsvm].map(|file| probability(&file.model, query, "spam"));
    assert_close(&found, &[0.716289, 0.764715], 1e-6);
}

#[test]
fn f6_any_cut_or_flipped_bit_is_noticed() {
    let bytes = saved(&train(&mut lab(CHINA), ""));
    for length in 1..bytes.len() {
        assert!(refusal(&bytes[..length]).contains("damaged"));
    }
    for at in HEADER - 4..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(refusal(&flipped).contains("damaged"));
    }
    let mut newer = bytes;
    newer[10] += 1;
    assert!(refusal(&newer).contains("newer format"));
    assert!(refusal(CHINA.as_bytes()).contains("not a bayeslens model"));
}

#[test]
fn the_loader_never_panics_even_when_the_checksum_fits() {
    let kinds =
        ["model=bernoulli alpha=0", "model=nbsvm weighting=tfidf ngrams=2 edges=on pieces=on"];
    let models = kinds.map(|settings| saved(&train(&mut lab(CHINA), settings)));
    let edits = prop::collection::vec(
        (any::<prop::sample::Index>(), prop_oneof![0..8u8, any::<u8>()]),
        1..4,
    );
    proptest!(seeded(2000), |(kind in 0..2usize, edits in edits, noise: Vec<u8>)| {
        prop_assert!(ModelFile::from_bytes(&noise).is_err());
        let mut bytes = models[kind].clone();
        let (header, contents) = bytes.split_at_mut(HEADER);
        edits.iter().for_each(|(at, byte)| *at.get_mut(contents) = *byte);
        header[HEADER - 4..].copy_from_slice(&crc32fast::hash(contents).to_le_bytes());
        if let Ok(ModelFile { model, evaluation, .. }) = ModelFile::from_bytes(&bytes) {
            prop_assert_eq!(model.explain(&[CHINA_QUERY]).scores.len(), model.classes().len());
            model.top_words(0, Rank::Confident, 5);
            evaluation.notices();
        }
    });
}
