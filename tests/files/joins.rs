use bayeslens::data::Join;

use super::*;

const TEXTS: &str = "id,text\n1,red apple\n2,blue sky\n3,green leaf\n";

fn joined(texts: &str, labels: &str, on: &str) -> Result<Dataset> {
    let join = Some(Join { input: named("labels", labels), on: on.into() });
    load(&Source { join, ..input(texts).into() }, &Columns::default())
}

#[test]
fn rows_are_matched_by_key_in_any_order() {
    let data = joined(TEXTS, "label,ID\nb, 3\na,1.0\nb,2\n", "id").unwrap();
    assert_eq!(rows(&data), ["a: red apple", "b: blue sky", "b: green leaf"]);
    assert!(data.account().notices.is_empty());
}

#[test]
fn f10_keys_missing_on_either_side_are_counted() {
    let data = joined(TEXTS, "id,label\n1,a\n3,b\n8,a\n9,b\n", "id").unwrap();
    assert_eq!(skips(&data), [("its id is not in labels", 1, 3)]);
    assert_notices(&data, &["2 rows of labels with no match"]);
}

#[test]
fn f10_a_repeated_key_multiplies_no_row() {
    let data = joined(TEXTS, "id,label\n1,a\n1,a\n2,a\n2,b\n3,b\n", "id").unwrap();
    assert_eq!(rows(&data), ["a: red apple", "b: green leaf"]);
    assert_eq!(skips(&data), [("its id is on differing rows of labels", 1, 3)]);
    assert_notices(&data, &["2 rows of labels with the key of an earlier row"]);
}

#[test]
fn f10_rows_that_share_a_key_are_all_kept() {
    let data = joined(&format!("{TEXTS}1,red rose\n"), "id,label\n1,a\n2,b\n3,b\n", "id").unwrap();
    assert_eq!(data.len(), 4);
    assert_notices(&data, &["1 row of data with the key of an earlier row"]);
}

#[test]
fn a_column_that_both_files_have_counts_once() {
    let labels = "id,text,label\n1,red apple,a\n2,blue sky,b\n";
    assert_eq!(joined(TEXTS, labels, "id").unwrap().text_columns(), ["text"]);
}

#[test]
fn a_wrong_key_is_an_error() {
    assert_fails(joined(TEXTS, "id,label\n7,a\n8,b\n", "id"), &["--on"]);
    assert_fails(joined(TEXTS, "key,label\n1,a\n2,b\n", "id"), &["labels: there is no column"]);
}
