//! Models and data come to no harm.

use crate::support::*;

#[test]
fn f6_each_kind_of_bad_model_has_its_own_error() {
    let desk = Desk::with_model(TEXTBOOK);
    let good = desk.read("model");
    let changed = |at: usize, bits: u8| {
        let mut bytes = good.clone();
        bytes[at] ^= bits;
        bytes
    };
    let cases = [
        (good[..good.len() / 2].to_vec(), "cut short"),
        (changed(good.len() / 2, 1), "damaged"),
        (changed(11, 0x40), "newer"),
        (TEXTBOOK.into(), "not a bayeslens model"),
    ];
    for (bytes, words) in cases {
        desk.write("bad", bytes);
        desk.pipe(QUERY, "predict bad").refused(1, words);
    }
}

/// A limit on file size kills the writer part-way or, with the signal ignored, fills its disk.
#[cfg(unix)]
#[test]
fn f7_a_failed_save_leaves_the_old_model_whole() {
    let desk = Desk::with_model(TEXTBOOK);
    let old = desk.read("model");
    for (setup, code) in [("ulimit -c 0", None), ("trap '' XFSZ", Some(1))] {
        let script =
            format!("{setup}; ulimit -f 2; exec \"$0\" train --demo shop --plain -o model");
        let child = desk.command("sh").args(["-c", &script, BINARY]).spawn().unwrap();
        assert_eq!(Outcome::of(child).code, code);
        assert_eq!(desk.read("model"), old);
    }
    desk.run("train --demo shop --plain -o model").done();
    assert_ne!(desk.read("model"), old);
}

#[test]
fn f8_train_overwrites_nothing_but_a_model() {
    let desk = Desk::with(TEXTBOOK);
    std::fs::hard_link(desk.path("data.csv"), desk.path("link.csv")).unwrap();
    desk.write("other.csv", TEXTBOOK);
    desk.write("stop.txt", "macao");
    for options in [
        "-o data.csv",
        "-o ./link.csv",
        "-o other.csv",
        "--test other.csv -o other.csv",
        "--stopwords stop.txt -o stop.txt",
    ] {
        let name = options.rsplit([' ', '/']).next().unwrap();
        let before = desk.read(name);
        desk.run(&format!("train data.csv {options}")).refused(2, name);
        assert_eq!(desk.read(name), before);
    }
    desk.run("train data.csv -o nowhere/model").refused(2, "folder");
}

#[test]
fn f9_written_tables_hold_no_formula_and_read_back_the_same() {
    let desk = Desk::with_model("label,text\n-1,bad sum\n+1,good day\n=A,odd one\n");
    desk.write("new.csv", "id,text\n-5,=SUM(A1)\n2,good\n3,@odd\n");
    let table = desk.run("predict model new.csv");
    let expected = "id,text,class,probability\n\
                    -5,'=SUM(A1),-1,0.5000\n2,good,+1,0.5000\n3,'@odd,'=A,0.5000\n";
    assert_eq!(table.done(), expected);

    let classes = |outcome: Outcome| -> Vec<_> {
        outcome.json_lines().iter().map(|answer| answer["class"].clone()).collect()
    };
    assert_eq!(classes(desk.run("predict model new.csv --json")), ["-1", "+1", "=A"]);
    desk.write("out.csv", table.done());
    desk.run("train out.csv --label class --text text -o again").done();
    assert_eq!(
        classes(desk.pipe("sum a1\ngood\nodd\n", "predict again --json")),
        ["-1", "+1", "=A"]
    );
}

#[test]
fn a_model_keeps_its_stop_words_when_their_file_has_gone() {
    let desk = Desk::with(TEXTBOOK);
    desk.write("stop.txt", "CHINESE\n");
    desk.run("train data.csv --stopwords stop.txt -o model").done();
    std::fs::remove_file(desk.path("stop.txt")).unwrap();
    assert_eq!(desk.run("explain model --query Chinese --json").json()["removed"][0], "Chinese");
}

#[test]
fn data_can_come_through_a_pipe() {
    let json = Desk::with("").pipe(&fruit_and_tools(), "eval - --plain --json").json();
    assert_eq!(json["rows"]["read"], 120);
}
