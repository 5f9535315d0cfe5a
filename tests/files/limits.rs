use super::*;

#[test]
fn f3_a_cell_of_20_mb_loads_and_its_preview_is_clipped() {
    let text = "one, two\n".repeat((20 << 20) / 9);
    let data = read(format!("label,text\na,\"{text}\"\nb,short\n"));
    assert!(data.text(0, 0) == text);
    assert!(data.table().profiles()[1].samples.iter().all(|sample| sample.len() < 200));
}

#[test]
fn a_row_past_the_limit_is_refused() {
    let file = [gzip("label,text\na,"), gzip(vec![b'x'; 1 << 20]).repeat(65)].concat();
    assert_fails(try_read(file), &["line 2", "64 MB"]);
}

#[test]
fn thousands_of_classes_are_found_and_allowed() {
    let body = lines(12_000, |n| format!("{n},shelf {},a thing with the number {n}", n / 4));
    let data = read(format!("nr,place,about\n{body}"));
    assert_eq!((data.label_column(), data.classes().len()), ("place", 3000));
}

#[test]
fn too_many_columns_are_refused() {
    assert_fails(try_read("x,".repeat(20_000) + "\n"), &["16384 columns"]);
    assert_fails(
        try_read(lines(1, |_| {
            let fields: Vec<_> = (0..20_000).map(|n| format!("\"k{n}\":1")).collect();
            format!("{{{}}}", fields.join(","))
        })),
        &["16384 columns"],
    );
}

#[test]
fn deep_json_is_refused() {
    let deep = format!("{{\"text\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert_fails(try_read(deep), &["nested deeper"]);
}

#[test]
fn a_workbook_that_unzips_out_of_all_proportion_is_refused() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file("part 0", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![0; 1 << 20]).unwrap();
    for copy in 1..70 {
        zip.deep_copy_file("part 0", &format!("part {copy}")).unwrap();
    }
    assert_fails(try_read(zip.finish().unwrap().into_inner()), &["unzips to more than"]);
}

#[test]
fn a_far_cell_in_a_workbook_is_one_more_row() {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().write_row_matrix(0, 0, shop_sheet()).unwrap();
    sheet.write(1_048_575, 16_383, "x").unwrap();
    let data = read(book.save_to_buffer().unwrap());
    assert_eq!((rows(&data), skips(&data)), (shop_rows(), vec![("no label", 1, 1_048_576)]));
}
