use bayeslens::data::RowStream;

use super::*;

/// Each row's texts, for a model of these columns.
fn stream(bytes: impl AsRef<[u8]>, columns: &[&str]) -> Result<Vec<String>> {
    let columns: Vec<String> = columns.iter().map(|&name| name.into()).collect();
    texts(RowStream::open(&input(bytes), &ReadOptions::default(), &columns)?)
}

pub fn texts(mut stream: RowStream) -> Result<Vec<String>> {
    let mut found = Vec::new();
    while let Some(batch) = stream.next_batch()? {
        found.extend((0..batch.len()).map(|row| batch.texts(row).collect::<Vec<_>>().join("|")));
    }
    Ok(found)
}

#[test]
fn every_row_of_a_table_is_a_record() {
    let file = "id,Body,title\n1,one,first\n2,,\n,,\n4\n5,five,fifth, and more\n";
    let found = stream(file, &["title", "body"]).unwrap();
    assert_eq!(found, ["first|one", "|", "|", "|", "fifth, and more|five"]);
}

#[test]
fn every_format_streams() {
    let texts = SHOP.map(|(_, text)| text);
    let json = lines(SHOP.len(), |n| serde_json::json!({"text": texts[n]}).to_string());
    for bytes in [gzip(shop_csv(b'\t')), json.into(), workbook(&[("Stock", shop_sheet())])] {
        assert_eq!(stream(bytes, &["text"]).unwrap(), texts);
    }
    assert_eq!(stream("__label__a one\ntwo\n", &["text"]).unwrap(), ["one", "two"]);
}

#[test]
fn plain_text_has_a_record_on_every_line() {
    let cases: [&[&str]; 4] = [
        &["hello", "", "well, this is nice", "bye"],
        &["yes, please", "no, thanks"],
        &["\"so it begins", "and goes on", "until here\""],
        &["很快,好吃,量大", "不好吃", "还行,就是慢", "送得快,谢谢"],
    ];
    for lines in cases {
        assert_eq!(stream(lines.join("\n"), &["title", "body"]).unwrap(), lines);
    }
}

#[test]
fn one_headed_column_is_a_table() {
    let found = stream("text\nyes, please\n\n\"two\nlines\"\nno, thanks\n", &["text"]).unwrap();
    assert_eq!(found, ["yes, please", "", "two\nlines", "no, thanks"]);
}

#[test]
fn the_only_text_column_serves_under_any_name() {
    let texts = ["red apple pie", "blue sky above"];
    assert_eq!(stream("id,review\n1,red apple pie\n2,blue sky above\n", &["text"]).unwrap(), texts);
    assert_eq!(stream("red apple pie\t1\nblue sky above\t2\n", &["column 2"]).unwrap(), texts);
}

#[test]
fn a_missing_column_is_named() {
    assert_fails(stream("id,title\n1,red apple\n", &["title", "body"]), &["no column \"body\""]);
}

#[test]
fn a_long_input_comes_in_small_batches() {
    let file = format!("id,text\n{}", lines(50_000, |n| format!("{n},a row of a few words")));
    let mut stream =
        RowStream::open(&input(file), &ReadOptions::default(), &["text".into()]).unwrap();
    let mut next = 0;
    while let Some(batch) = stream.next_batch().unwrap() {
        assert!(batch.len() < 10_000);
        assert_eq!(batch.cells(0).next().unwrap(), next.to_string());
        next += batch.len();
    }
    assert_eq!(next, 50_000);
}
