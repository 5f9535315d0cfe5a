use std::fs;

use bayeslens::Cancelled;

use super::*;

fn encoded(name: &str) -> ReadOptions {
    ReadOptions { encoding: Some(name.into()), ..ReadOptions::default() }
}

#[test]
fn f5_another_encoding_is_asked_for_and_never_guessed() {
    let clean = shop_csv(b',');
    let bytes = encoding_rs::WINDOWS_1252.encode(&clean).0;
    assert_fails(try_read(&bytes), &["data: line 5", "--encoding windows-1252"]);
    assert_eq!(rows(&read_with(&bytes, encoded("windows-1252")).unwrap()), shop_rows());
    assert_fails(read_with(&bytes, encoded("klingon")), &["not a known encoding"]);
}

#[test]
fn a_bad_byte_is_found_in_any_cell() {
    let long = "word ".repeat(30);
    let rows: [&[u8]; 2] = [b"a\xc3,\xa9", &[b"a,\"", long.as_bytes(), b"\xe9\""].concat()];
    for row in rows {
        assert_fails(try_read([b"label,text\nb,fine\n", row].concat()), &["line 3 is not UTF-8"]);
    }
}

#[test]
fn utf16_without_its_mark_is_not_read_as_utf8() {
    let bytes: Vec<u8> =
        "label,text\na,one\nb,two\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_fails(try_read(&bytes), &["--encoding utf-16le"]);
    assert_eq!(read_with(&bytes, encoded("utf-16le")).unwrap().len(), 2);
}

#[test]
fn f5_a_folder_skips_and_names_a_file_that_is_not_utf8() {
    let folder = tempfile::tempdir().unwrap();
    let files: [(&str, &[u8]); 6] = [
        ("tools/old/1.txt", b"a hammer"),
        ("fruit/1.txt", b"a pear"),
        ("fruit/2.txt", b"caf\xe9 cherries"),
        ("fruit/3.txt.gz", &gzip("a plum")),
        ("fruit/.DS_Store", b"\0\0"),
        ("README", b"about these"),
    ];
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let data = Dataset::open(folder.path()).unwrap();
    assert_eq!(rows(&data), ["fruit: a pear", "fruit: a plum", "tools: a hammer"]);
    assert_says(&data.account().skipped[0].to_string(), &["1 row", "UTF-8", "2.txt"]);
    assert_notices(&data, &["README"]);
    assert!(data.origin(1).file.ends_with("3.txt.gz"));
}

#[test]
fn train_and_test_folders_are_not_classes() {
    let folder = tempfile::tempdir().unwrap();
    for class in ["train/a", "train/b", "test/a"] {
        fs::create_dir_all(folder.path().join(class)).unwrap();
        fs::write(folder.path().join(class).join("1.txt"), "words").unwrap();
    }
    assert_fails(Dataset::open(folder.path()), &["--test"]);
}

#[test]
fn fasttext_lines_have_one_label_each() {
    let data = read("__label__a one, two\n\nthree __label__b\n__label__a __label__b four\nfive\n");
    assert_eq!(rows(&data), ["a: one, two", "b: three"]);
    assert_eq!(skips(&data), [("more than one label", 1, 4), ("no label", 1, 5)]);
}

#[test]
fn a_bad_json_line_costs_only_itself() {
    let data = read(
        "{\"label\":1,\"text\":\"one\"}\n{\"label\":2,\"text\":\"cut\n\
         {\"label\":2.0,\"text\":\"two\"}\n{\"label\":1,\n{\"label\":1,\"text\":\"three\"}\n",
    );
    assert_eq!(rows(&data), ["1: one", "2: two", "1: three"]);
    assert_eq!(skips(&data), [("not valid JSON", 2, 2)]);
}

#[test]
fn a_broken_json_array_names_the_line() {
    assert_fails(try_read("[\n{\"label\":1,\n\"text\" \"one\"}\n]"), &["line 3 is not valid JSON"]);
    assert_fails(try_read("[[\"a\", \"one\"], [\"b\", \"two\"]]"), &["not an object"]);
}

#[test]
fn a_zipped_file_that_is_cut_short_is_refused() {
    let zipped = gzip(shop_csv(b','));
    assert_fails(try_read(&zipped[..zipped.len() - 12]), &["cut short"]);
}

#[test]
fn a_workbook_with_two_tables_asks_which() {
    let book = workbook(&[("Spring", shop_sheet()), ("Autumn", shop_sheet()[..5].to_vec())]);
    assert_fails(try_read(&book), &["Spring, Autumn", "--sheet"]);
    let autumn = ReadOptions { sheet: Some("autumn".into()), ..ReadOptions::default() };
    assert_eq!(read_with(&book, autumn).unwrap().len(), 4);
}

#[test]
fn numbers_in_a_workbook_are_labels_as_they_are_shown() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["label", "text"]).unwrap();
    sheet.write_column(1, 0, [1.0, 2.5]).unwrap().write_column(1, 1, ["one", "two"]).unwrap();
    assert_eq!(rows(&read(book.save_to_buffer().unwrap())), ["1: one", "2.5: two"]);
}

#[test]
fn several_files_are_one_dataset() {
    let stack = |last| {
        let inputs =
            vec![input("label,text\na,one\n"), named("more", "TEXT\tLabel\ntwo\tb\n"), last];
        load(&Source { inputs, ..Source::default() }, &Columns::default())
    };
    let data = stack(named("bare", "a,three\na,four\n")).unwrap();
    assert_eq!(rows(&data), ["a: one", "b: two", "a: three", "a: four"]);
    assert_eq!((data.origin(1).file, data.origin(1).line), ("more", 2));
    assert_fails(stack(named("odd", "class,text\nb,three\n")), &["label"]);
}

#[test]
fn reading_reports_progress_and_can_be_cancelled() {
    let (source, progress) = (input(shop_csv(b',')).into(), Progress::new());
    Dataset::load(&source, None, &Columns::default(), &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    let error = Dataset::load(&source, None, &Columns::default(), &progress).err().unwrap();
    assert!(error.is::<Cancelled>());
}
