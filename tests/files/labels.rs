use bayeslens::data::NoSuchName;

use super::*;

fn labelled(labels: &[&str]) -> String {
    format!("label,text\n{}", lines(labels.len(), |n| format!("{},some words {n}", labels[n])))
}

#[test]
fn l1_only_an_empty_label_is_missing() {
    let data = read(labelled(&["NA", "None", "", "null"]));
    assert_eq!(data.classes(), ["NA", "None", "null"]);
    assert_eq!(skips(&data), [("no label", 1, 4)]);
    assert_eq!((data.account().read, data.account().used, data.origin(2).row), (4, 3, 4));
}

#[test]
fn a_row_is_skipped_only_if_all_its_texts_are_blank() {
    let data = read("label,title,text\na,,warm wool\nb, ,\u{a0}\nb,old map,\n");
    assert_eq!((data.len(), skips(&data)), (2, vec![("no text", 1, 3)]));
}

#[test]
fn l2_labels_are_text_in_natural_order() {
    assert_eq!(read(labelled(&["2", "10", "02", "x"])).classes(), ["02", "2", "10", "x"]);
    assert_eq!(read(labelled(&["1", "-1", "-2"])).classes(), ["-2", "-1", "1"]);
    assert_eq!(read(labelled(&["b10", "B9", "a"])).classes(), ["a", "B9", "b10"]);
}

#[test]
fn l3_spellings_of_a_label_are_one_class() {
    let file = labelled(&["tea", "Tea", "Tea ", "Ｔｅａ", "milk"]);
    let data = read(&file);
    assert_eq!(data.classes(), ["milk", "Tea"]);
    assert_notices(&data, &["\"tea\" as \"Tea\"", "--exact-labels"]);
    let exact = Columns { exact_labels: true, ..Columns::default() };
    assert_eq!(load(&input(file).into(), &exact).unwrap().classes(), ["milk", "Tea", "tea"]);
}

#[test]
fn a_class_is_found_as_labels_are_matched() {
    let data = read(shop_csv(b','));
    assert_eq!(data.find_class(" TOOLS").unwrap(), 1);
    assert!(data.find_class("friut").unwrap_err().is::<NoSuchName>());
    assert_fails(data.find_class("friut"), &["Did you mean \"fruit\"?"]);
}

#[test]
fn l8_a_label_for_every_row_is_refused_as_an_id() {
    for count in [500, 50_000] {
        let body = lines(count, |n| format!("row{n},a few plain words"));
        assert_fails(try_read(format!("label,text\n{body}")), &["an id?", "--label"]);
    }
}

#[test]
fn a_test_set_numbers_its_classes_after_the_training_set() {
    let test = read_pair(&shop_csv(b','), "Text;Label\na saw;TOOLS\na novel;books\n").unwrap();
    assert_eq!(test.classes(), ["fruit", "tools", "books"]);
    assert_eq!((test.labels(), test.text(0, 0)), (&[1, 2][..], "a saw"));
}

#[test]
fn a_test_file_needs_no_header() {
    let test = read_pair(&shop_csv(b','), "a fine new saw,tools\na very old axe,tools\n").unwrap();
    assert_eq!(rows(&test), ["tools: a fine new saw", "tools: a very old axe"]);
}

#[test]
fn l10_a_test_file_without_labels_points_to_predict() {
    for test in ["text\na saw\n", "id,text\n1,a saw\n2,an axe\n", "label,text\n,a saw\n", "a saw\n"]
    {
        assert_fails(read_pair(&shop_csv(b','), test), &["predict"]);
    }
}
