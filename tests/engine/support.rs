//! Small datasets, made in memory.

use std::sync::Arc;

use bayeslens::data::{Columns, Dataset, Input, ReadOptions, Source};
use bayeslens::{Lab, Model, Options, Progress, Trained};
use proptest::test_runner::{Config, RngSeed};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Table 13.1 of Manning, Raghavan and Schütze, *Introduction to Information Retrieval*.
pub const CHINA: &str = "yes,Chinese Beijing Chinese\nyes,Chinese Chinese Shanghai\n\
                         yes,Chinese Macao\nno,Tokyo Japan Chinese\n";
pub const CHINA_QUERY: &str = "Chinese Chinese Chinese Tokyo Japan";

fn input(header: &str, rows: &str) -> Input {
    Input::Bytes { name: "rows.csv".into(), bytes: format!("{header}\n{rows}").into_bytes().into() }
}

/// The first column of `header` is the label, and the others are text.
pub fn lab_of(header: &str, rows: &str, test: Option<&str>) -> Lab {
    let read = ReadOptions { delimiter: Some(b','), header: Some(true), ..Default::default() };
    let source = Source { inputs: vec![input(header, rows)], read, join: None };
    let mut names = header.split(',').map(String::from);
    let columns = Columns { label: names.next(), text: names.collect(), ..Default::default() };
    let test = test.map(|rows| input(header, rows));
    let (data, test) = Dataset::load(&source, test.as_ref(), &columns, &Progress::new()).unwrap();
    Lab::new(Arc::new(data), test.map(Arc::new))
}

/// From `label,text` lines.
pub fn lab(rows: &str) -> Lab {
    lab_of("label,text", rows, None)
}

/// From words such as `plain alpha=0.1`.
pub fn options(settings: &str) -> Options {
    let mut options = Options::default();
    for setting in settings.split_whitespace() {
        match setting.split_once('=') {
            Some(("exclude", class)) => options.exclude.push(class.into()),
            Some((name, value)) => options.set(name, value).unwrap(),
            None => options.plain = true,
        }
    }
    options
}

pub fn train(lab: &mut Lab, settings: &str) -> Trained {
    lab.train(&options(settings), &Progress::new()).unwrap()
}

/// A model of all the rows.
pub fn fit(rows: &str, settings: &str) -> Arc<Model> {
    lab(rows).fit_all(&options(settings), &Progress::new()).unwrap()
}

/// By class.
pub fn probabilities(model: &Model, query: &str) -> Vec<f64> {
    let mut ranking = model.predict(query).ranking;
    ranking.sort_by_key(|&(class, _)| class);
    ranking.into_iter().map(|(_, probability)| probability).collect()
}

pub fn probability(model: &Model, query: &str, class: &str) -> f64 {
    probabilities(model, query)[model.classes().iter().position(|name| name == class).unwrap()]
}

pub fn winner<'a>(model: &'a Model, query: &str) -> Option<&'a str> {
    model.predict(query).winner().map(|class| model.classes()[class].as_str())
}

#[track_caller]
pub fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(close && found.len() == expected.len(), "{found:?} is not {expected:?}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn roll(&mut self, sides: u32) -> u32 {
        self.0.next_u32() % sides
    }
}

/// Rows in the classes `c0`, `c1`…, of 4 to 15 words. A third of the words lean to the row's class,
/// and each is said twice, so that the textbook model is too sure of itself.
pub fn topics(rows: usize, classes: u32, seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut row = |_| {
        let class = dice.roll(classes);
        let words = (0..4 + dice.roll(12)).map(|_| {
            let topic = if dice.roll(3) == 0 { class } else { dice.roll(classes) };
            let word = dice.roll(15);
            format!("w{topic}x{word} v{topic}x{word}")
        });
        format!("c{class},{}\n", words.collect::<Vec<_>>().join(" "))
    };
    (0..rows).map(&mut row).collect()
}
