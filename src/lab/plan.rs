//! Which classes are in, and which rows are trained on and which held out.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::evaluation::{Method, RowCounts};
use super::split::{Holdout, NO_FOLD, Strata, group_copies};
use super::{Options, Rows};
use crate::corpus::Corpus;
use crate::model::Names;
use crate::text::Language;

/// With fewer distinct texts than this, there are too few to hold out or to tune on.
const TINY: usize = 50;
const EXCLUDED: u32 = u32::MAX;
/// The language is found from this many training rows, and this many words in all.
const LANGUAGE_ROWS: usize = 40;
const LANGUAGE_WORDS: usize = 640;

/// Labelled rows to train on.
#[derive(Clone, PartialEq)]
pub struct Examples {
    pub rows: Arc<[u32]>,
    /// By position in `rows`.
    pub labels: Arc<[u32]>,
    pub names: Arc<Names>,
}

/// The part of the options that a plan depends on.
#[derive(Clone, PartialEq)]
pub struct Request {
    exclude: Vec<String>,
    holdout: Holdout,
    split_named: bool,
}

impl Request {
    pub fn new(options: &Options) -> Self {
        let (exclude, holdout) = (options.exclude.clone(), options.holdout);
        Self { exclude, holdout, split_named: options.is_named("split") }
    }
}

pub struct Plan {
    /// The model's classes, then those that only the test file has.
    pub classes: Vec<String>,
    /// By row, after corrections.
    pub labels: Vec<u32>,
    pub method: Method,
    pub tiny: bool,
    pub language: Language,
    pub counts: RowCounts,
    pub train: Examples,
    pub validation: Vec<u32>,
    pub test: Vec<u32>,
    /// Every row but the test file's.
    pub all: Examples,
    rows: Arc<Rows>,
    seed: u64,
}

impl Plan {
    pub fn new(rows: &Arc<Rows>, corpus: &Corpus, request: &Request) -> Result<Self> {
        let (data, holdout) = (rows.data(), request.holdout);
        let Classes { names, classes, as_read, labels } = Classes::new(rows, &request.exclude)?;

        // The split follows the labels as read, so that a correction never moves a row.
        let included = |row: &u32| as_read[*row as usize] != EXCLUDED;
        let pool: Vec<u32> = (0..data.len() as u32).filter(included).collect();
        let groups = group_copies(corpus, &pool);
        let (distinct, tiny) = (groups.len(), groups.len() < TINY);
        let mut split = holdout.split;
        let method = match (rows.test(), holdout.folds) {
            (Some(_), _) => Method::TestFile,
            (None, Some(folds)) => Method::Folds(folds),
            (None, None) if tiny && !request.split_named => Method::LeaveOneOut,
            (None, None) => Method::Split,
        };
        match method {
            Method::Split => {}
            Method::TestFile => split[2] = 0.0,
            Method::Folds(_) | Method::LeaveOneOut => split = [1.0, 0.0, 0.0],
        }
        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        let strata = Strata::new(groups, &pick(&as_read, &pool), holdout.seed);
        strata.parts(split).into_iter().zip(&pool).for_each(|(part, &row)| parts[part].push(row));
        let taught = rows.taught_rows().map(|row| row as u32);
        parts[0].extend(taught.clone());
        parts[2].extend(rows.test_rows().map(|row| row as u32));
        let mut all: Vec<u32> = pool.iter().copied().chain(taught).collect();
        for part in parts.iter_mut().chain([&mut all]) {
            part.retain(|&row| labels[row as usize] != EXCLUDED);
        }
        let [train, validation, test] = parts;
        let held_out = matches!(method, Method::Split | Method::TestFile);
        ensure!(
            !(held_out && test.is_empty()),
            "no row is left for testing: use a larger test share with --split, or --folds"
        );

        let mut trained_texts = vec![false; corpus.rows()];
        train.iter().for_each(|&row| trained_texts[corpus.first_copy(row) as usize] = true);
        let scored = if held_out { &test } else { &pool };
        let counts = RowCounts {
            excluded: labels.iter().filter(|&&label| label == EXCLUDED).count(),
            train: train.len(),
            validation: validation.len(),
            repeated: pool.len() - distinct,
            overlap: test
                .iter()
                .filter(|&&row| trained_texts[corpus.first_copy(row) as usize])
                .count(),
            edited: rows
                .corrected
                .keys()
                .filter(|&&row| scored.binary_search(&(row as u32)).is_ok())
                .count(),
            ..RowCounts::default()
        };
        let examples = |rows: Vec<u32>| Examples {
            labels: pick(&labels, &rows).into(),
            rows: rows.into(),
            names: Arc::clone(&names),
        };
        Ok(Self {
            language: detect_language(corpus, &train),
            train: examples(train),
            all: examples(all),
            classes,
            labels,
            method,
            tiny,
            counts,
            validation,
            test,
            rows: Arc::clone(rows),
            seed: holdout.seed,
        })
    }

    /// Cuts the training rows into `count` folds, or one for each distinct text. Gives the rows
    /// to train on and the rows held out, for each fold in turn.
    pub fn folds(
        &self,
        corpus: &Corpus,
        count: Option<usize>,
    ) -> Result<impl ExactSizeIterator<Item = (Examples, Vec<u32>)>> {
        let (data, rows) = (self.rows.data(), &self.train.rows);
        let from_data = &rows[..rows.partition_point(|&row| (row as usize) < data.len())];
        let strata = Strata::new(
            group_copies(corpus, from_data),
            &pick(data.labels(), from_data),
            self.seed,
        );
        let mut folds = count.map_or_else(|| strata.one_fold_each(), |count| strata.folds(count));
        let filled = folds.iter().filter(|&&fold| fold != NO_FOLD).max().map_or(0, |last| last + 1);
        ensure!(
            count.is_none_or(|count| filled == count),
            "only {filled} distinct texts can be held out, too few for {} folds: use fewer with --folds",
            count.unwrap_or(0)
        );
        folds.resize(rows.len(), NO_FOLD);
        Ok((0..filled).map(move |fold| {
            let side = |held_out: bool| -> Vec<u32> {
                let rows = rows.iter().zip(&folds).filter(|&(_, &of)| (of == fold) == held_out);
                rows.map(|(&row, _)| row).collect()
            };
            let (rows, names) = (side(false), Arc::clone(&self.train.names));
            (
                Examples { labels: pick(&self.labels, &rows).into(), rows: rows.into(), names },
                side(true),
            )
        }))
    }
}

fn pick(labels: &[u32], rows: &[u32]) -> Vec<u32> {
    rows.iter().map(|&row| labels[row as usize]).collect()
}

/// The classes that are in, and each row's number among them, or [`EXCLUDED`].
struct Classes {
    names: Arc<Names>,
    classes: Vec<String>,
    as_read: Vec<u32>,
    labels: Vec<u32>,
}

impl Classes {
    fn new(rows: &Rows, exclude: &[String]) -> Result<Self> {
        let data = rows.data();
        // A test set's classes start with the training set's.
        let widest = rows.test().unwrap_or(data);
        let mut out = vec![false; widest.classes().len()];
        for class in exclude {
            out[widest.find_class(class)?] = true;
        }
        let mut classes = Vec::new();
        let number = |(class, &out): (&String, &bool)| {
            if out {
                return EXCLUDED;
            }
            classes.push(class.clone());
            classes.len() as u32 - 1
        };
        let numbers: Vec<u32> = widest.classes().iter().zip(&out).map(number).collect();
        let trained = out[..data.classes().len()].iter().filter(|&&out| !out).count();
        ensure!(trained >= 2, "a classifier needs two classes or more: exclude fewer");

        let read = [data].into_iter().chain(rows.test()).flat_map(|dataset| dataset.labels());
        let mut as_read: Vec<u32> = read.map(|&label| numbers[label as usize]).collect();
        as_read.resize(rows.count(), EXCLUDED);
        let mut labels = as_read.clone();
        for (&row, class) in &rows.corrected {
            let among = if rows.test_rows().contains(&row) { widest } else { data };
            labels[row] = numbers[among.find_class(class)?];
        }
        let names = Names {
            label_column: data.label_column().to_owned(),
            columns: data.text_columns().to_vec(),
            classes: classes[..trained].to_vec(),
        };
        Ok(Self { names: Arc::new(names), classes, as_read, labels })
    }
}

fn detect_language(corpus: &Corpus, train: &[u32]) -> Language {
    let share = LANGUAGE_WORDS / LANGUAGE_ROWS.min(train.len()).max(1);
    let mut sample = Vec::new();
    for &row in train.iter().step_by(train.len().div_ceil(LANGUAGE_ROWS).max(1)) {
        let tokens = corpus.cells(row).max_by_key(|tokens| tokens.len()).unwrap_or_default();
        // From the middle, as a long text often opens with headers or boilerplate.
        let middle = tokens.iter().skip(tokens.len().saturating_sub(share) / 2).take(share);
        sample.extend(middle.map(|&token| corpus.spelling(token)));
    }
    Language::detect(&sample.join(" "))
}
