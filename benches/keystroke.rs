//! What a keystroke costs (rank, explain, draw), beside redrawing a screen that has not changed.
//!
//! `BAYESLENS_BENCH_FILE=data.csv cargo bench --bench keystroke`; the demo by default.
#![allow(dead_code, unused_imports, reason = "the binary's modules are pulled in whole")]

#[path = "../src/builtin.rs"]
mod builtin;
#[path = "../src/display/mod.rs"]
mod display;
#[path = "../src/tui/mod.rs"]
mod tui;

use std::sync::Arc;
use std::thread;

use bayeslens::data::{Columns, Dataset, Input};
use bayeslens::{Lab, Options, Progress};
use criterion::{Criterion, criterion_group, criterion_main};

use tui::driver::Driver;

const QUERY_WORDS: usize = 12;

fn keystroke(criterion: &mut Criterion) {
    let file = std::env::var_os("BAYESLENS_BENCH_FILE");
    let input = file.map_or_else(builtin::demo, |path| Input::Path(path.into()));
    let source = input.clone().into();
    let (data, _) = Dataset::load(&source, None, &Columns::default(), &Progress::new()).unwrap();
    let words = (0..data.len()).flat_map(|row| data.text(row, 0).split_whitespace());
    let mut driver = Driver::open(input, Options::default());
    driver.type_text(&words.take(QUERY_WORDS).collect::<Vec<_>>().join(" "));

    for (view, keys) in [("classify", ""), ("explain", "Tab"), ("lab", "Shift-Tab Shift-Tab")] {
        time(criterion, view, driver.press(keys));
    }

    let (data, progress) = (Arc::new(data), Progress::new());
    let train = || Lab::new(Arc::clone(&data), None).train(&Options::default(), &progress);
    thread::scope(|scope| {
        scope.spawn(|| while train().is_ok() {});
        time(criterion, "classify while training", driver.press("Tab"));
        progress.cancel();
    });
}

fn time(criterion: &mut Criterion, view: &str, driver: &mut Driver) {
    let mut group = criterion.benchmark_group(view);
    group.bench_function("redraw", |bencher| bencher.iter(|| driver.draw().area));
    // Cutting the last word and putting it back changes the answer on every key.
    let mut keys = ["Ctrl-W", "Ctrl-Y"].into_iter().cycle();
    group.bench_function("keystroke", |bencher| {
        bencher.iter(|| _ = driver.press(keys.next().unwrap()));
    });
}

criterion_group!(benches, keystroke);
criterion_main!(benches);
