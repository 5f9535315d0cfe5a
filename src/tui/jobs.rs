//! Everything slow, and everything that touches a file. Each function here packs work for a
//! thread of its own, and the work answers with [`Reply`]s.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Context, ensure};
use bayeslens::data::{Columns, Dataset, Input, Join, ReadOptions, Source, Table};
use bayeslens::{Axis, Explanation, Lab, Model, ModelFile, Options, Rank, Sweep, WordScore};

use super::app::{Item, OpenForm, Picker, SaveKind};
use super::paths;
use super::session::{Data, Experiment, Scoring, Shown, Tables};
use super::tasks::Work;

/// How many of the rows that use a word are listed.
pub const MAX_USES: usize = 200;

pub enum Reply {
    Opened(Arc<Data>),
    OpenedModel { path: PathBuf, source: String, shown: Arc<Shown> },
    AskColumns(Box<Picker>),
    Trained(Arc<Shown>),
    Swept(Sweep),
    Suspects(Arc<Shown>, Vec<Item>),
    Vocabulary { words: Arc<[WordScore]>, matches: Vec<usize> },
    Uses(Vec<Item>),
    Row(usize, Box<Explanation>),
    Paths(Vec<String>),
    Options(Options),
    Exists { kind: SaveKind, path: PathBuf, taken: Vec<PathBuf> },
    Saved { kind: SaveKind, paths: Vec<PathBuf>, revision: u64 },
}

pub fn open_data(source: Source, test: Option<Input>, columns: Columns) -> Work {
    Box::new(move |progress, send| {
        let started = Instant::now();
        let (table, test_table) = Table::read_pair(&source, test.as_ref(), &columns, progress)?;
        let tables = Tables {
            source,
            test_input: test,
            table: Arc::new(table),
            test: test_table.map(Arc::new),
            reading_seconds: started.elapsed().as_secs_f64(),
        };
        choose_columns(Arc::new(tables), columns)(progress, send)
    })
}

/// Makes labelled rows of the tables. If the columns will not do, the user is asked for others.
pub fn choose_columns(tables: Arc<Tables>, columns: Columns) -> Work {
    Box::new(move |_, send| {
        let dataset = match Dataset::new(tables.table.clone(), &columns) {
            Ok(dataset) => Arc::new(dataset),
            Err(error) => {
                send(Reply::AskColumns(Box::new(Picker::after(error, tables, &columns)?)));
                return Ok(());
            }
        };
        let test = tables.test.clone().map(|table| dataset.test_set(table)).transpose()?;
        let test = test.map(Arc::new);
        let lab = Mutex::new(Lab::new(dataset.clone(), test.clone()));
        send(Reply::Opened(Arc::new(Data { tables, columns, dataset, test, lab })));
        Ok(())
    })
}

pub fn reopen_picker(data: Arc<Data>) -> Work {
    Box::new(move |_, send| {
        send(Reply::AskColumns(Box::new(Picker::over(&data))));
        Ok(())
    })
}

pub fn open_model(path: PathBuf) -> Work {
    Box::new(move |_, send| {
        let ModelFile { model, evaluation, source } = ModelFile::load(&path)?;
        let shown = Arc::new(Shown::new(model, Scoring::Saved(Box::new(evaluation))));
        send(Reply::OpenedModel { path, source, shown });
        Ok(())
    })
}

/// Opens what the user typed, be it data or a model.
pub fn open_typed(form: &OpenForm) -> Work {
    let [data, test, join, key, encoding] = form.values();
    Box::new(move |progress, send| {
        let files = paths::expand(&data.context("no file was named")?)?;
        if let [path] = &files[..]
            && ModelFile::is_model(path)
        {
            return open_model(path.clone())(progress, send);
        }
        ensure!(join.is_some() == key.is_some(), "a join needs both a file and its key column");
        let input = |typed: String| Input::Path(paths::resolve(&typed));
        let source = Source {
            inputs: files.into_iter().map(Input::Path).collect(),
            read: ReadOptions { encoding, ..ReadOptions::default() },
            join: join.zip(key).map(|(file, on)| Join { input: input(file), on }),
        };
        open_data(source, test.map(input), Columns::default())(progress, send)
    })
}

/// Trains and scores. With `first`, that quicker model is sent ahead, so that typing works sooner.
pub fn train(experiment: Experiment, first: Option<Options>) -> Work {
    Box::new(move |progress, send| {
        let show = |model, scoring, options: &Options| {
            let (options, revision) = (options.clone(), experiment.revision);
            let seconds = progress.seconds();
            let shown = Shown { options, revision, seconds, ..Shown::new(model, scoring) };
            send(Reply::Trained(Arc::new(shown)));
        };
        experiment.with_lab(|lab| {
            if let Some(options) = &first {
                show(lab.model(options, progress)?, Scoring::Pending, options);
            }
            let first = first.iter().filter(|&first| *first != experiment.options);
            for options in first.chain([&experiment.options]) {
                let trained = lab.train(options, progress)?;
                show(trained.model.clone(), Scoring::Done(Box::new(trained)), options);
            }
            Ok(())
        })
    })
}

pub fn sweep(experiment: Experiment, axis: Axis) -> Work {
    Box::new(move |progress, send| {
        let sweep = experiment.with_lab(|lab| lab.sweep(&experiment.options, &[axis], progress))?;
        send(Reply::Swept(sweep));
        Ok(())
    })
}

pub fn audit(experiment: Experiment, shown: Arc<Shown>) -> Work {
    Box::new(move |progress, send| {
        let suspects = experiment.with_lab(|lab| lab.audit(&experiment.options, progress))?;
        let items = suspects.iter().map(|s| Item::guessed(s.row, s.suggested, s.probability));
        send(Reply::Suspects(shown, items.collect()));
        Ok(())
    })
}

/// Lists a class's words, unless they are `listed` already, and finds those that hold `filter`.
pub fn vocabulary(
    model: Arc<Model>,
    (class, rank): (usize, Rank),
    listed: Option<Arc<[WordScore]>>,
    filter: String,
) -> Work {
    Box::new(move |_, send| {
        let words = listed.unwrap_or_else(|| model.top_words(class, rank, usize::MAX).into());
        let filter = filter.trim().to_lowercase();
        let holds = |&at: &usize| words[at].word.to_lowercase().contains(&filter);
        let matches = (0..words.len()).filter(holds).collect();
        send(Reply::Vocabulary { words, matches });
        Ok(())
    })
}

/// Finds rows that use a word, and where in each it stands.
pub fn uses(shown: Arc<Shown>, word: WordScore) -> Work {
    Box::new(move |progress, send| {
        let Some(trained) = shown.trained() else { return Ok(()) };
        let rows = trained.rows_with(word.feature, MAX_USES).into_iter();
        let item = |row| Item::using(row, &word, &shown.model, &trained.rows.texts(row));
        send(Reply::Uses(rows.take_while(|_| !progress.is_cancelled()).map(item).collect()));
        Ok(())
    })
}

pub fn read_row(shown: Arc<Shown>, row: usize) -> Work {
    Box::new(move |_, send| {
        if let Some(trained) = shown.trained() {
            send(Reply::Row(row, Box::new(shown.model.explain(&trained.rows.texts(row)))));
        }
        Ok(())
    })
}

pub fn complete(typed: String) -> Work {
    Box::new(move |_, send| {
        send(Reply::Paths(paths::completions(&typed)));
        Ok(())
    })
}

/// Sets a typed value, which may name a file to read.
pub fn set_option(mut options: Options, name: String, value: String) -> Work {
    Box::new(move |_, send| {
        options.set(&name, &paths::resolve(&value).to_string_lossy())?;
        send(Reply::Options(options));
        Ok(())
    })
}

/// Saves the model or the corrected rows: never over an input, and over another file only if told.
pub fn save(experiment: Experiment, kind: SaveKind, path: PathBuf, replace: bool) -> Work {
    Box::new(move |progress, send| {
        let Experiment { data, options, revision, .. } = &experiment;
        let rows = experiment.with_lab(|lab| Ok(lab.rows().clone()))?;
        let paths = match kind {
            SaveKind::Model => vec![path.clone()],
            SaveKind::Rows => rows.save_paths(&path),
        };
        let mut inputs = data.tables.source.clone();
        inputs.inputs.extend(data.tables.test_input.clone());
        paths.iter().try_for_each(|path| inputs.refuse_overwrite(path))?;
        ensure!(!path.is_dir(), "{} is a folder; add a file name", path.display());
        let taken: Vec<PathBuf> = paths.iter().filter(|path| path.exists()).cloned().collect();
        if !replace && !taken.is_empty() {
            send(Reply::Exists { kind, path, taken });
            return Ok(());
        }
        match kind {
            SaveKind::Rows => drop(rows.save(&path)?),
            SaveKind::Model => experiment.with_lab(|lab| {
                let evaluation = lab.train(options, progress)?.evaluation;
                let model = lab.fit_all(options, progress)?;
                ModelFile { model, evaluation, source: data.dataset.name().into() }.save(&path)
            })?,
        }
        send(Reply::Saved { kind, paths, revision: *revision });
        Ok(())
    })
}
