use bayeslens::data::{Quote, RowStream};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

/// Bytes of any kind, and often the ones that mean something to a reader.
fn rubble() -> impl Strategy<Value = Vec<u8>> {
    let starts = [
        "",
        "label,text\n",
        "text\tlabel\r",
        "{\"label\":",
        "[{\"text\":",
        "__label__",
        "PK\x03\x04",
        "\x1f",
    ];
    let marks =
        "\"~\"\"~,~,~\t~;~\n~\n~\r~ ~a~b~1~é~漢~\u{feff}~{~}~[~]~:~\\~\0~NaN~```~__label__~a,b c\n";
    let mark =
        select(marks.split('~').collect::<Vec<_>>()).prop_map(|mark| mark.as_bytes().to_vec());
    let piece = prop_oneof![200 => mark, 1 => vec(any::<u8>(), 1..4), 4 => Just(vec![b'x'; 70])];
    let marked = (select(starts.to_vec()), vec(piece, 0..60))
        .prop_map(|(start, pieces)| [start.into(), pieces.concat()].concat());
    prop_oneof![9 => marked, 1 => vec(any::<u8>(), 0..200)]
}

fn cases(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(3);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(cases(1500))]

    #[test]
    fn any_bytes_give_an_error_or_an_account_that_adds_up(bytes in rubble()) {
        if let Ok(data) = try_read(&bytes) {
            let account = data.account();
            prop_assert_eq!(account.read, account.used + account.skipped_rows());
            prop_assert_eq!(rows(&data).len(), account.used);
        }
        let stream = RowStream::open(&input(&bytes), &ReadOptions::default(), &["text".into()]);
        stream.and_then(streams::texts).ok();
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_damaged_workbook_never_gives_other_rows(at in 0..5000_usize, byte: u8) {
        let mut book = workbook(&[("Stock", shop_sheet())]);
        let at = at % book.len();
        book[at] = byte;
        if let Ok(data) = try_read(book) {
            prop_assert_eq!(rows(&data), shop_rows());
        }
    }

    #[test]
    fn stray_quotes_never_merge_rows_silently(texts in vec("[\"]?[a-z]{1,5}[ a-z\"]{0,8}", 4..30)) {
        let body = lines(texts.len(), |n| format!("{},{}", ["ham", "spam"][n % 2], texts[n]));
        match try_read(format!("label,text\n{body}")) {
            Ok(data) => prop_assert_eq!(data.len(), texts.len()),
            Err(error) => prop_assert!(error.to_string().contains("--quote line")),
        }
    }
}

proptest! {
    #![proptest_config(cases(8))]

    /// The rows repeat until they fill several of the reader's windows.
    #[test]
    fn well_formed_rows_read_back_exactly(texts in vec("x[a-cé漢 ,;\"\r\n]{0,150}", 2..20)) {
        let all: Vec<_> = (0..3000).map(|n| [["a", "b"][n % 2], &*texts[n % texts.len()]]).collect();
        let csv = delimited(b',', [["label", "text"]].into_iter().chain(all.clone()));
        let json = lines(all.len(), |n| serde_json::json!({"label": all[n][0], "text": all[n][1]}).to_string());
        for file in [csv, json] {
            let options = ReadOptions { quote: Some(Quote::Double), ..ReadOptions::default() };
            let data = read_with(file, options).unwrap();
            prop_assert!((0..data.len()).map(|row| data.text(row, 0)).eq(all.iter().map(|row| row[1])));
        }
    }
}
