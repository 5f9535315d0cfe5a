//! The same rows, saved in the ways that people and their programs save them.

use serde_json::json;

use super::*;

#[track_caller]
fn assert_same(form: &str, bytes: impl AsRef<[u8]>) {
    let data = try_read(bytes).unwrap_or_else(|error| panic!("{form}: {error:#}"));
    let found: Vec<_> =
        rows(&data).iter().map(|row| row.replace("\r\n", "\n").replace('\r', "\n")).collect();
    assert_eq!((found, data.account().read), (shop_rows(), SHOP.len()), "{form}");
}

/// The forms that any text format comes in.
fn assert_same_however_stored(form: &str, text: &str) {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let (first, second) = text.as_bytes().split_at(text.len() / 2);
    for (storage, bytes) in [
        ("plain", text.into()),
        ("CR LF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no last line end", text.trim_end().into()),
        ("blank lines around", format!("\n \n{text}\n\n").into()),
        ("code fence", format!("```data\n{text}\n```\n").into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("UTF-16 LE", utf16(u16::to_le_bytes)),
        ("UTF-16 BE, zipped", gzip(utf16(u16::to_be_bytes))),
        ("zipped in two members", [gzip(first), gzip(second)].concat()),
    ] {
        assert_same(&format!("{form}, {storage}"), bytes);
    }
}

#[test]
fn f4_delimited_text_reads_the_same_in_every_form() {
    for delimiter in [",", ";", "\t", "|"] {
        let byte = delimiter.as_bytes()[0];
        let clean = shop_csv(byte);
        let quoted = |between: &str, end: &str| {
            let quote = |cell: &&str| format!("\"{}\"", cell.replace('"', "\"\""));
            let row =
                |row: &Vec<&str>| row.iter().map(quote).collect::<Vec<_>>().join(between) + end;
            shop_sheet().iter().map(row).collect::<String>()
        };
        let swapped = shop_sheet().into_iter().map(|row| [row[1], row[0]]);
        for (form, text) in [
            ("clean", clean.clone()),
            ("no header", delimited(byte, SHOP.map(Into::into))),
            ("swapped", delimited(byte, swapped)),
            ("all quoted", quoted(delimiter, "\n")),
            ("spaces", quoted(&format!(" {delimiter} "), " \n")),
            ("trailing separators", quoted(delimiter, &format!("{delimiter}\n"))),
            ("empty rows", quoted(delimiter, &format!("\n{delimiter}\n"))),
            ("title", format!("Stock list, spring\n\n{clean}")),
            ("padded title", format!("Stock{delimiter}\n{delimiter}\n{clean}")),
            ("details", format!("Made{delimiter}2024-05-01\nTitle{delimiter}Stock\n{clean}")),
            ("sep line", format!("sep={delimiter}\n{clean}")),
            ("capitals", clean.replacen("label", "LABEL ", 1).replacen("fruit", "Fruit", 1)),
        ] {
            assert_same_however_stored(&format!("{delimiter:?} {form}"), &text);
        }
    }
}

#[test]
fn json_reads_the_same_in_every_form() {
    let objects = SHOP.map(|(label, text)| json!({"label": label, "text": text}));
    let each = |write: &dyn Fn(usize) -> String| lines(SHOP.len(), write);
    let clean = each(&|n| objects[n].to_string());
    let nested = |n: usize| json!({"post": {"text": SHOP[n].1}, "n": n, "label": [SHOP[n].0]});
    for (form, text) in [
        ("lines", clean.clone()),
        ("array", json!(objects).to_string()),
        ("indented array", format!("{:#}", json!(objects))),
        ("indented objects", each(&|n| format!("{:#}", objects[n]))),
        ("nested", each(&|n| nested(n).to_string())),
        ("escapes", clean.replace('é', "\\u00e9")),
        ("comment", format!("// stock\n{clean}")),
        ("trailing commas", clean.replace("\"}", "\",},")),
        ("NaN", clean.replace("\"}", "\", \"score\": NaN}")),
        ("a key in capitals", clean.replacen("text", "Text", 1)),
        ("a late key", clean.replace("roll\"", "roll\", \"note\": null")),
        ("wrapped", format!("{:#}", json!({"name": "[{", "tags": [{"a": 1}], "rows": objects}))),
    ] {
        assert_same_however_stored(form, &text);
    }
}

#[test]
fn a_workbook_reads_the_same_in_every_form() {
    let below = |top: Vec<Vec<&'static str>>| [top, shop_sheet()].concat();
    let shifted = below(vec![vec![]]).into_iter().map(|row| [vec![""], row].concat()).collect();
    let gaps = shop_sheet().into_iter().flat_map(|row| [row, vec![" "]]).collect();
    let notes = vec![vec!["These notes go on for a while before they say anything."]; 20];
    for (form, sheets) in [
        ("clean", vec![("Stock", shop_sheet())]),
        ("no header", vec![("Stock", shop_sheet()[1..].to_vec())]),
        ("title", vec![("Stock", below(vec![vec!["Stock list"], vec![]]))]),
        ("details", vec![("Stock", below(vec![vec!["Made", "1 May 2024"]]))]),
        ("shifted", vec![("Stock", shifted)]),
        ("empty rows", vec![("Stock", gaps)]),
        ("other sheets", vec![("Notes", notes), ("Stock", shop_sheet()), ("Spare", vec![])]),
    ] {
        assert_same(form, workbook(&sheets));
    }
}
