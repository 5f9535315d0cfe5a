use bayeslens::data::Quote;

use super::*;

fn quoting(quote: Quote) -> ReadOptions {
    ReadOptions { quote: Some(quote), ..ReadOptions::default() }
}

#[test]
fn f1_a_quote_that_never_closes_merges_no_rows() {
    let data = read("label,text\na,\"oops\nb,fine\na,more\n");
    assert_eq!(rows(&data), ["a: \"oops", "b: fine", "a: more"]);
    assert_notices(&data, &["stray quotes in 1 cell", "line 2"]);
}

#[test]
fn a_stray_quote_is_not_closed_by_the_next_quoted_cell() {
    let data = read("label,text\na,\"oops\nb,fine\na,\"one, two\"\n");
    assert_eq!(rows(&data), ["a: \"oops", "b: fine", "a: one, two"]);
}

#[test]
fn rows_between_two_stray_quotes_are_a_question_that_the_option_settles() {
    let file = "label,text\na,\"oops\nb,fine\na,a nail of 5\"\nb,last\n";
    assert_fails(try_read(file), &["lines 2 to 4", "--quote line", "--quote on"]);
    assert_eq!(read_with(file, quoting(Quote::Line)).unwrap().len(), 4);
    assert_eq!(read_with(file, quoting(Quote::Off)).unwrap().len(), 4);
    let merged = read_with(file, quoting(Quote::Double)).unwrap();
    assert_eq!(rows(&merged), ["a: oops\nb,fine\na,a nail of 5", "b: last"]);
}

#[test]
fn two_stray_quotes_are_noticed_far_down_and_before_the_label() {
    let body = |class: &str| lines(4000, |n| format!("plain words number {n},{class}"));
    let file = format!("text,label\n{}\"oops,b\n{}five\",b\n", body("a"), body("b"));
    assert_fails(try_read(file), &["lines 4002 to 8003"]);
}

#[test]
fn two_stray_quotes_are_noticed_among_real_multiline_cells() {
    let real = lines(10, |n| format!("{},\"first line\nsecond, with {n}\"", ["a", "b"][n % 2]));
    assert_fails(try_read(format!("label,text\n{real}a,\"oops\nb,five\"\n")), &["lines 22 to 23"]);
    let unseen = format!("label,text\n{}z,\"oops\nz,five\"\n", real.repeat(20));
    assert_fails(try_read(unseen), &["lines 402 to 403"]);
}

#[test]
fn two_stray_quotes_are_noticed_whatever_the_labels_look_like() {
    let file = "label,text\nдом и сад,\"ой\nкниги для детей и взрослых,гвоздь 5\"\nспорт,мяч\n";
    assert_fails(try_read(file), &["lines 2 to 3"]);
}

#[test]
fn a_file_that_never_quotes_has_a_row_on_every_line() {
    let body = lines(300, |n| format!("{}\tsee you at gate {n}", ["ham", "spam"][n % 2]));
    let file = format!("{body}ham\t\"Soon\" he said\nham\t\"Keep going\n{body}spam\tthe end\"\n");
    assert_eq!(read(file).len(), 603);
}

#[test]
fn real_multiline_cells_stay_whole_and_keep_their_lines() {
    for text in
        ["Dear Ann,\nthanks, and bye", "it cost\nsome 1,000 pounds", "one\r\n\r\ntwo\rthree"]
    {
        let data = read(delimited(b',', [["label", "text"], ["a", text], ["b", "short"]]));
        assert_eq!(data.text(0, 0), text);
        assert_eq!(data.origin(1).line, 2 + text.replace("\r\n", "\n").split(['\r', '\n']).count());
    }
}

#[test]
fn a_multiline_cell_between_two_categories_stays_whole() {
    let row = |n| format!("{},\"hello, there {n}\nwell, goodbye\",{}", ["x", "y"][n % 2], n / 5);
    assert_eq!(read(format!("colour,text,label\n{}", lines(10, row))).len(), 10);
}

#[test]
fn inner_quotes_need_not_be_doubled() {
    let data = read("text,label\n\"she said \"no\", twice\",a\n\"a \\\"big\\\" one\",b\n");
    assert_eq!(rows(&data), ["a: she said \"no\", twice", "b: a \\\"big\\\" one"]);
}

#[test]
fn a_file_cut_off_inside_a_multiline_cell_is_refused() {
    let whole = lines(5, |n| format!("{},\"first line\nsecond line\"", n % 2));
    let file = format!("label,text\n{whole}1,\"first line\nand then, sadly");
    assert_fails(try_read(file), &["line 12", "never closed"]);
}

#[test]
fn single_quotes_take_the_option() {
    let data = read_with("text,label\n'one, two',a\n'it''s',b\n", quoting(Quote::Single)).unwrap();
    assert_eq!(rows(&data), ["a: one, two", "b: it's"]);
}

#[test]
fn f2_surplus_commas_join_the_text() {
    let data = read("label,text\nb,three\na,one, two\nb,four,five,\n");
    assert_eq!(rows(&data), ["b: three", "a: one, two", "b: four,five"]);
    assert_notices(&data, &["2 rows with more cells", "line 3"]);
}

#[test]
fn f2_surplus_commas_before_the_label_skip_the_row() {
    let data = read("text,label\nthree,b\none, two,a\nfour,a\n");
    assert_eq!(rows(&data), ["b: three", "a: four"]);
    assert_eq!(skips(&data), [("more cells than columns", 1, 3)]);
}

#[test]
fn a_cell_that_slid_into_the_label_column_is_no_class() {
    let data =
        read("title,label,text\nred hat,a,warm wool\nhat, blue,b,thin felt\nold map,b,torn up\n");
    assert_eq!(data.classes(), ["a", "b"]);
    assert_eq!(skips(&data), [("more cells than columns", 1, 3)]);
}
