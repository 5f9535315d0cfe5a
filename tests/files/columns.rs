use std::sync::Arc;

use bayeslens::data::{Ambiguous, ColumnKind, NoSuchName, Table};

use super::*;

/// A table sorted by its class, with the columns that a letter each stands for.
fn table(header: &str, kinds: &str) -> String {
    let cell = |kind, n: usize| match kind {
        'c' => ["Home and Garden", "Sport", "Toys"][n / 200].to_string(),
        'k' => ["red", "navy blue"][n % 2].into(),
        'i' => format!("{}{n}", ["HOM", "SPO", "TOY"][n / 200]),
        'n' => format!("{}.5", n * 7),
        's' => (n % 5 + 1).to_string(),
        'd' => format!("Mon Apr {} 10:{:02}:00 UTC 2024", n % 28 + 1, n % 60),
        'u' => format!("https://shop.example/item?id={n}"),
        'h' => format!("Fine thing {n}"),
        'z' => format!("这件商品的质量很好{n}我很喜欢"),
        _ => format!("a longer account of thing {n} and what it does"),
    };
    let row = |n| kinds.chars().map(|kind| cell(kind, n)).collect::<Vec<_>>().join(",");
    format!("{header}\n{}", lines(600, row))
}

#[track_caller]
fn assert_chooses(header: &str, kinds: &str, label: &str, texts: &[&str]) {
    let data = read(table(header, kinds));
    assert_eq!(data.label_column(), label);
    assert_eq!(data.text_columns(), texts);
}

#[test]
fn ids_numbers_dates_and_links_are_never_text() {
    assert_chooses("Sentence_id,price,when,where,words,Type", "indutc", "Type", &["words"]);
    assert_chooses("aa,bb,cc,dd,ee,ff", "indutc", "ff", &["ee"]);
}

#[test]
fn every_real_text_column_is_text() {
    assert_chooses("title,description,department", "htc", "department", &["title", "description"]);
    assert_chooses("编号,甲,乙", "izc", "乙", &["甲"]);
}

#[test]
fn a_name_settles_which_category_is_the_label() {
    assert_chooses("colour,prime_genre,stars,about", "kcst", "prime_genre", &["about"]);
    assert_chooses("label,label_text,text", "sct", "label", &["text"]);
    assert_chooses("Class Index,author_name,Title", "shh", "Class Index", &["Title"]);
    assert_chooses("label,description,text", "sct", "label", &["text"]);
    assert_chooses("review,stars", "ts", "stars", &["review"]);
}

#[test]
fn several_categories_are_ambiguous() {
    let file = table("id,colour,masterCategory,articleType,name", "ikckh");
    let error = try_read(&file).err().unwrap();
    assert_says(&error.to_string(), &["colour, masterCategory, articleType", "--label"]);
    let guess = &error.downcast_ref::<Ambiguous>().unwrap().guess;
    assert_eq!(load(&input(file).into(), guess).unwrap().text_columns(), ["name"]);
}

#[test]
fn another_category_is_not_text_even_if_there_is_no_other() {
    assert_fails(try_read(table("id,label,code", "icu")), &["--text"]);
    assert_fails(try_read(table("id,label,aisle", "ick")), &["--text"]);
}

#[test]
fn columns_are_named_in_any_case_or_by_number() {
    let source = input(table("colour,Aisle,about", "kct")).into();
    let data = load(&source, &choosing("AISLE", &["3", "colour"])).unwrap();
    assert_eq!(data.label_column(), "Aisle");
    assert_eq!(data.text_columns(), ["about", "colour"]);
    assert_fails(load(&source, &choosing("2", &["aisle"])), &["both"]);
}

#[test]
fn a_mistyped_column_gets_a_suggestion() {
    let source = input(table("title,description,department", "htc")).into();
    let error = load(&source, &choosing("departmnet", &[])).err().unwrap();
    assert!(error.is::<NoSuchName>());
    assert_says(&error.to_string(), &["Did you mean \"department\"?"]);
    assert_fails(load(&source, &choosing("zzz", &[])), &["title, description, department"]);
}

#[test]
fn a_file_of_corrected_rows_reopens_with_the_same_columns() {
    let header = "aisle,name,colour,origin_file,origin_line";
    assert_chooses(header, "chkks", "aisle", &["name", "colour"]);
}

#[test]
fn one_table_serves_several_choices() {
    let source = input(table("id,price,colour,aisle,about,none", "inkct").replace('\n', ",\n"));
    let table = Arc::new(Table::read(&source.into(), &Progress::new()).unwrap());
    let kinds: Vec<_> = table.profiles().iter().map(|profile| profile.kind).collect();
    use ColumnKind::{Category, Empty, Id, Number, Text};
    assert_eq!(kinds, [Id, Number, Category, Category, Text, Empty]);
    for (label, classes) in [("colour", 2), ("aisle", 3)] {
        let data = Dataset::new(table.clone(), &choosing(label, &[])).unwrap();
        assert_eq!(data.classes().len(), classes);
    }
}
