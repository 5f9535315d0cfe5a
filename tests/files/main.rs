//! Reading files as people really have them, through the library's public face.

mod columns;
mod formats;
mod headers;
mod joins;
mod labels;
mod limits;
mod properties;
mod quotes;
mod resaved;
mod streams;
mod writing;

use std::io::Write;

use anyhow::Result;
use bayeslens::Progress;
use bayeslens::data::{Columns, Dataset, Input, ReadOptions, Source};

/// Labels and texts that stand for an ordinary small file.
const SHOP: [(&str, &str); 6] = [
    ("fruit", "crisp red apples from the hill farm"),
    ("tools", "a claw hammer with an ash handle"),
    ("fruit", "ripe pears, sold by the crate"),
    ("tools", "the \"café\" corkscrew; folds flat"),
    ("fruit", "dark plums for jam\nand for pies"),
    ("tools", "two chisels in a canvas roll"),
];

fn named(name: &str, bytes: impl AsRef<[u8]>) -> Input {
    Input::Bytes { name: name.into(), bytes: bytes.as_ref().into() }
}

fn input(bytes: impl AsRef<[u8]>) -> Input {
    named("data", bytes)
}

fn load(source: &Source, columns: &Columns) -> Result<Dataset> {
    Ok(Dataset::load(source, None, columns, &Progress::new())?.0)
}

fn read_with(bytes: impl AsRef<[u8]>, read: ReadOptions) -> Result<Dataset> {
    load(&Source { read, ..input(bytes).into() }, &Columns::default())
}

fn try_read(bytes: impl AsRef<[u8]>) -> Result<Dataset> {
    read_with(bytes, ReadOptions::default())
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Dataset {
    try_read(bytes).unwrap()
}

fn read_pair(train: &str, test: &str) -> Result<Dataset> {
    let (source, test) = (input(train).into(), named("test", test));
    Ok(Dataset::load(&source, Some(&test), &Columns::default(), &Progress::new())?.1.unwrap())
}

fn choosing(label: &str, text: &[&str]) -> Columns {
    let text = text.iter().map(|&name| name.into()).collect();
    Columns { label: Some(label.into()), text, exact_labels: false }
}

/// Each row as `label: text | text`.
fn rows(data: &Dataset) -> Vec<String> {
    let row = |row| {
        let texts: Vec<_> =
            (0..data.text_columns().len()).map(|c| data.text(row, c).trim()).collect();
        format!("{}: {}", data.classes()[data.labels()[row] as usize], texts.join(" | "))
    };
    (0..data.len()).map(row).collect()
}

fn shop_rows() -> Vec<String> {
    SHOP.iter().map(|(label, text)| format!("{label}: {text}")).collect()
}

/// Each reason with its count and first line.
fn skips(data: &Dataset) -> Vec<(&str, usize, usize)> {
    data.account().skipped.iter().map(|skip| (&*skip.reason, skip.count, skip.line)).collect()
}

#[track_caller]
fn assert_says(message: &str, phrases: &[&str]) {
    assert!(phrases.iter().all(|phrase| message.contains(phrase)), "{phrases:?} in {message:?}");
}

#[track_caller]
fn assert_notices(data: &Dataset, phrases: &[&str]) {
    assert_says(&data.account().notices.join("\n"), phrases);
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, phrases: &[&str]) {
    assert_says(&format!("{:#}", result.err().expect("an error")), phrases);
}

/// Well-formed delimited text.
fn delimited<'a>(delimiter: u8, rows: impl IntoIterator<Item = [&'a str; 2]>) -> String {
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    rows.into_iter().for_each(|row| writer.write_record(row).unwrap());
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

fn shop_csv(delimiter: u8) -> String {
    delimited(delimiter, [["label", "text"]].into_iter().chain(SHOP.map(Into::into)))
}

/// A line for each number below `count`.
fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|n| line(n) + "\n").collect()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// A workbook of named sheets, each with rows of cells.
fn workbook(sheets: &[(&str, Vec<Vec<&str>>)]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        sheet.write_row_matrix(0, 0, rows.clone()).unwrap();
    }
    book.save_to_buffer().unwrap()
}

fn shop_sheet() -> Vec<Vec<&'static str>> {
    [vec!["label", "text"]].into_iter().chain(SHOP.map(|(label, text)| vec![label, text])).collect()
}
