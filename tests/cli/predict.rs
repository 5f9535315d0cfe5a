//! One answer for every row, in order, as the input arrives.

use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::support::*;

#[test]
fn every_line_is_answered_in_order_across_many_batches() {
    let desk = Desk::with_model(&fruit_and_tools());
    let texts = [("a plum", "fruit"), ("a saw", "tool"), ("", "(no known words)")];
    let rows: Vec<_> = (0..60_000_usize).map(|n| texts[n.count_ones() as usize % 3]).collect();
    let input: String = rows.iter().map(|(text, _)| format!("{text}\n")).collect();
    let outcome = desk.pipe(&input, "predict model");
    let answers = outcome.done().lines().map(|line| line.split('\t').next().unwrap());
    assert!(answers.eq(rows.iter().map(|(_, class)| *class)));
}

#[test]
fn a_file_is_answered_in_order_where_many_classes_have_batches_taken_together() {
    let row = |n: usize| format!("c{0},word{0} of row{n}\n", n % 450);
    let desk = Desk::with_model(&format!("label,text\n{}", (0..900).map(row).collect::<String>()));
    let class = |n: usize| n * n % 450;
    let rows = (0..6_000).map(|n| format!("{n},word{}{}\n", class(n), " padding".repeat(20)));
    desk.write("new.csv", format!("id,text\n{}", rows.collect::<String>()));
    let outcome = desk.run("predict model new.csv --top 9");
    let answers = outcome.done().lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split(',').collect();
        format!("{} {}", cells[0], cells[2])
    });
    assert!(answers.eq((0..6_000).map(|n| format!("{n} c{}", class(n)))));
}

#[test]
fn a_line_is_answered_before_the_next_is_sent() {
    let desk = Desk::with_model("label,text\nx,a\ny,b\n");
    let mut child = desk.start("predict model");
    let (mut stdin, stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line)));
    for (text, answer) in [("a!", "x\t66.7%"), ("b", "y\t66.7%"), ("", "(no known words)")] {
        writeln!(stdin, "{text}").unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(60)).unwrap().unwrap(), answer);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_table_comes_back_whole_with_the_answers_added() {
    let desk = Desk::with_model(TEXTBOOK);
    desk.write("new.csv", format!("class,text\n1,{QUERY}\n2,\n3,\"Macao,\nMacao\"\n"));
    let expected = format!(
        "class,text,predicted_class,predicted_probability\n\
         1,{QUERY},yes,0.6898\n2,,,\n3,\"Macao,\nMacao\",yes,0.8322\n"
    );
    assert_eq!(desk.run("predict model new.csv").done(), expected);
}

#[test]
fn top_adds_columns_and_unsure_withholds_answers() {
    let desk = Desk::with_model(TEXTBOOK);
    desk.write("new.csv", format!("note,body\nTokyo,{QUERY}\nTokyo,Macao Macao\n"));
    let table = desk.run("predict model new.csv --text body --top 9 --unsure 0.8");
    let expected = format!(
        "note,body,class,probability,class_2,probability_2\n\
         Tokyo,{QUERY},,,,\nTokyo,Macao Macao,yes,0.8322,no,0.1678\n"
    );
    assert_eq!(table.done(), expected);

    let answer = desk.pipe(QUERY, "predict model --unsure 0.8 --top 1 --json").json();
    assert!(answer["class"].is_null());
    assert_eq!(answer["ranking"].as_array().unwrap().len(), 1);
    assert_near(&answer["ranking"][0]["probability"], 0.6898);
}

#[test]
fn t6_a_closed_pipe_is_a_silent_exit() {
    let desk = Desk::with_model(TEXTBOOK);
    desk.write("new.csv", "id,text\n".to_owned() + &"1,Tokyo Japan\n".repeat(50_000));
    for line in [
        "predict model new.csv",
        "predict model new.csv --json",
        "eval --demo lesson",
        "words model --json",
        "completions bash",
        "man",
        "--help",
    ] {
        let mut child = desk.start(line);
        drop(child.stdout.take());
        let outcome = Outcome::of(child);
        assert_eq!(outcome.code, Some(0), "{line}: {}", outcome.err);
        assert!(outcome.err.lines().all(|line| line.starts_with("note: ")), "{}", outcome.err);
    }
}

#[test]
fn t6_it_ends_even_while_its_input_stays_open() {
    let desk = Desk::with_model(TEXTBOOK);
    let mut child = desk.start("predict model");
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    writeln!(stdin, "{QUERY}").unwrap();
    let outcome = Outcome::of(child);
    assert_eq!((outcome.code, outcome.err.as_str()), (Some(0), ""));
}
