//! Text in other scripts, from training rows to a query.

use crate::support::*;

#[test]
fn w2_to_w8_a_query_finds_the_word_as_training_wrote_it() {
    let cases = [
        ("我喜欢足球", "足球", ""),
        ("ฉันชอบฟุตบอล", "ฟุตบอล", ""),
        ("می\u{200c}روم", "میروم", ""),
        ("كيف", "کیف", ""),
        ("۱۲", "12", ""),
        ("cafe\u{301}", "café", ""),
        ("don’t", "don't", ""),
        ("STRASSE", "Straße", ""),
        ("IŞIK", "ışık", "language=turkish"),
        ("İYİ", "iyi", "language=turkish"),
        ("🎉", "yay🎉🎉", ""),
        ("αντίθετε", "αντίθετε", "language=greek stem=on"),
    ];
    for (trained, query, settings) in cases {
        let model = fit(&format!("n,💔 other\np,{trained}\n"), settings);
        assert_eq!(winner(&model, query), Some("p"), "{trained}");
    }
}

#[test]
fn w6_negations_are_never_stop_words() {
    let model = fit("p,tasty\nn,not tasty\n", "language=english stopwords=on");
    assert_eq!(winner(&model, "not tasty"), Some("n"));
    assert_eq!(winner(&fit("p,tasty\nn,not tasty\n", "stopwords=on"), "not tasty"), Some("n"));
}

#[test]
fn the_language_is_found_from_the_training_rows_unless_it_is_named() {
    let rows = "a,Die Kinder spielen heute nachmittag im Garten hinter dem alten Haus\n\
                b,Wir fahren morgen mit dem Zug in die Stadt und kaufen frisches Brot\n";
    assert_eq!(train(&mut lab(rows), "").value("language"), "german");
    assert_eq!(train(&mut lab(rows), "language=fr").value("language"), "french");
    assert_eq!(winner(&fit(rows, "stem=on"), "Kindern"), Some("a"));
}

#[test]
fn a_stop_word_file_may_be_a_list_or_a_row_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let utf16 = "\u{feff}red\r\nsky".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [b"red\nsky\n".to_vec(), b"\"Red\",SKY".to_vec(), utf16] {
        let path = folder.path().join("stop.txt");
        std::fs::write(&path, bytes).unwrap();
        let mut options = options("");
        options.set("stopwords", path.to_str().unwrap()).unwrap();
        let model =
            lab("a,red apple\nb,blue sky\n").fit_all(&options, &Default::default()).unwrap();
        assert_eq!([winner(&model, "red sky"), winner(&model, "red blue")], [None, Some("b")]);
    }
}
