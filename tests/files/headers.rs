use super::*;

fn header(header: bool) -> ReadOptions {
    ReadOptions { header: Some(header), ..ReadOptions::default() }
}

#[test]
fn tiny_files_open_with_no_options() {
    assert_eq!(rows(&read("label,text\np,tasty\nn,not tasty\n")), ["p: tasty", "n: not tasty"]);
    assert_eq!(rows(&read("label,text\np,🎉\nn,💔")), ["p: 🎉", "n: 💔"]);
    assert_eq!(rows(&read("label,text\na,12\nb,w7\n")), ["a: 12", "b: w7"]);
    assert_eq!(rows(&read("label,text\n1,text\n0,label\n")), ["1: text", "0: label"]);
    assert_eq!(rows(&read("p,tasty\nn,not tasty\n")), ["p: tasty", "n: not tasty"]);
}

#[test]
fn a_few_texts_repeated_open_with_or_without_a_header() {
    let body = "a,red apple\n".repeat(50) + &"b,blue sky\n".repeat(50) + "c,moon\n";
    for file in [format!("label,text\n{body}"), body] {
        let data = read(file);
        assert_eq!((data.len(), data.classes().len(), data.text(0, 0)), (101, 3, "red apple"));
    }
}

#[test]
fn a_header_is_found_in_any_language() {
    for names in [["Warengruppe", "Angebot"], ["売り場", "品物"], ["Rayon", "Produktbezeichnung"]]
    {
        let data = read(delimited(b',', [names].into_iter().chain(SHOP.map(Into::into))));
        assert_eq!((data.label_column(), rows(&data)), (names[0], shop_rows()));
    }
}

#[test]
fn a_header_is_found_above_labels_that_hardly_recur() {
    let body = lines(30, |n| format!("kind_{},a few words about it {n}", "x".repeat(1 + n % 25)));
    assert_eq!(read(&body).len(), 30);
    let data = read(format!("Rubrik,Beitrag\n{body}"));
    assert_eq!((data.label_column(), data.len()), ("Rubrik", 30));
    assert_notices(&data, &["line 1", "--header"]);
}

#[test]
fn a_first_row_of_data_is_kept() {
    for first in
        [["fruit", "figs"], ["rare", "a thing that is like no other"], ["tools", "text me"]]
    {
        let data = read(delimited(b',', [first].into_iter().chain(SHOP.map(Into::into))));
        assert_eq!((data.len(), data.text(0, 0)), (7, first[1]));
    }
}

#[test]
fn classes_may_be_called_what_columns_are() {
    let data = read("question,where is the lift\ncomment,the lift is slow\nquestion,is it free\n");
    assert_eq!(data.len(), 3);
}

#[test]
fn a_first_row_that_could_be_either_is_a_question() {
    let file = "Sorte,Wort\nrot,Kirsche\ngelb,Banane\n";
    assert_fails(try_read(file), &["line 1", "--header on", "--header off"]);
    assert_eq!(read_with(file, header(true)).unwrap().len(), 2);
    assert_eq!(read_with(file, header(false)).unwrap().len(), 3);
}

#[test]
fn a_repeated_header_is_no_class() {
    let data = read(shop_csv(b',') + "\u{feff}" + &shop_csv(b','));
    assert_eq!(data.classes(), ["fruit", "tools"]);
    assert_eq!(skips(&data), [("repeats the header", 1, 9)]);
}

#[test]
fn a_row_of_totals_is_no_class() {
    assert_eq!(skips(&read(shop_csv(b',') + "Total,6\n")), [("a row of totals", 1, 9)]);
}

#[test]
fn exports_from_data_frames_open() {
    let body = "1,a,red apple pie\n2,b,blue sky above\n3,a,red cherry tart\n";
    for header in [",label,text", "label,text", ",0,1"] {
        let data = read(format!("{header}\n{body}"));
        assert_eq!(rows(&data), ["a: red apple pie", "b: blue sky above", "a: red cherry tart"]);
    }
}

#[test]
fn unnamed_columns_at_the_end_hold_overflow() {
    let data = read("label,text,,\na,one,,\nb,two, three,\na,four,,\n");
    assert_eq!(rows(&data), ["a: one", "b: two, three", "a: four"]);
}

#[test]
fn l5_files_with_nothing_to_learn_say_why() {
    assert_fails(try_read(""), &["is empty"]);
    assert_fails(try_read(" \n\n"), &["is empty"]);
    assert_fails(try_read("label,text\n"), &["header but no rows"]);
    assert_fails(try_read("label,text\na,one\na,two\n"), &["only one class", "\"a\""]);
    assert_fails(try_read("a,one two three\na,four five six\n"), &["only one class"]);
    assert_fails(try_read("just some words\nand some more\n"), &["one column", "--delimiter"]);
}
