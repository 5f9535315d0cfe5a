//! Answers a stream of rows on all cores, in order, holding only a few batches at a time.
//!
//! Each worker reads a batch, answers it and prints what is due. Threads that only read or only
//! printed would push the workers from core to core, and their words out of the cache.

use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, mpsc};
use std::thread;

use anyhow::{Result, anyhow};
use bayeslens::data::{Batch, RowStream};
use indicatif::ProgressBar;

use super::answers::Answers;
use crate::cli::progress::{PATIENCE, row_counter};
use crate::cli::report::print;

/// With thousands of classes a batch's answers dwarf it, so they are printed in parts.
const PROBABILITIES_PER_PART: usize = 20_000;
/// A worker takes this many batches of a file at once, and so waits less often for its turn.
const FILE_BATCHES: usize = 4;
/// Or one for each so many classes, with which rows are quicker answered together.
const CLASSES_PER_BATCH: usize = 200;
/// Slack for each worker, so that one slow batch does not stall the others.
const QUEUE: usize = 4;

struct Shared {
    input: Mutex<Input>,
    output: Mutex<Output>,
    printed: Condvar,
    counter: ProgressBar,
    workers: usize,
}

struct Input {
    stream: RowStream,
    batches_per_turn: usize,
    rows_taken: u64,
    /// Kept until the rows before it have been answered.
    failure: Option<anyhow::Error>,
}

#[derive(Default)]
struct Output {
    rows_printed: u64,
    /// By first row: the number of rows, and their answers.
    waiting: BTreeMap<u64, (u64, Vec<u8>)>,
}

/// Returns the stream's notices. Unless it `is_file`, no answer waits for more input.
///
/// The threads are not scoped: when the output closes, one may be waiting for input that never
/// comes, and the program must end without it.
pub fn run(stream: RowStream, is_file: bool, answers: &Answers) -> Result<Vec<String>> {
    let classes = answers.model.classes().len();
    let batches_per_turn =
        if is_file { (classes / CLASSES_PER_BATCH).max(FILE_BATCHES) } else { 1 };
    let shared = Arc::new(Shared {
        input: Mutex::new(Input { stream, batches_per_turn, rows_taken: 0, failure: None }),
        output: Mutex::default(),
        printed: Condvar::new(),
        counter: row_counter(),
        workers: rayon::current_num_threads(),
    });
    let (report, outcomes) = mpsc::channel();
    for _ in 0..shared.workers {
        let (shared, answers, report) = (Arc::clone(&shared), answers.clone(), report.clone());
        thread::Builder::new().spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| shared.work(&answers)));
            report.send(outcome.unwrap_or_else(broken))
        })?;
    }
    let outcome: Result<()> = outcomes.iter().take(shared.workers).collect();
    shared.counter.finish_and_clear();
    outcome?;
    let mut input = lock(&shared.input)?;
    input.failure.take().map_or_else(|| Ok(input.stream.notices()), Err)
}

impl Shared {
    fn work(&self, answers: &Answers) -> Result<()> {
        let mut predictor = ManuallyDrop::new(answers.model.predictor());
        let rows_per_part = (PROBABILITIES_PER_PART / answers.top).max(1);
        while let Some((mut first, batches)) = self.take()? {
            let rows_of = |batch| (0..Batch::len(batch)).map(move |row| (batch, row));
            let rows: Vec<_> = batches.iter().flat_map(rows_of).collect();
            for part in rows.chunks(rows_per_part) {
                self.deliver(first, part.len() as u64, answers.write(&mut predictor, part)?)?;
                first += part.len() as u64;
            }
        }
        Ok(())
    }

    /// The next batches, with the number of rows before them.
    fn take(&self) -> Result<Option<(u64, Vec<Batch>)>> {
        let Input { stream, batches_per_turn, rows_taken, failure } = &mut *lock(&self.input)?;
        let (first, mut batches) = (*rows_taken, Vec::new());
        while failure.is_none() && batches.len() < *batches_per_turn {
            match stream.next_batch() {
                Ok(Some(batch)) => {
                    *rows_taken += batch.len() as u64;
                    batches.push(batch.clone());
                }
                Ok(None) => break,
                Err(error) => *failure = Some(error),
            }
        }
        Ok((!batches.is_empty()).then_some((first, batches)))
    }

    /// Prints all the answers whose turn has come, and waits if too many others are piling up.
    fn deliver(&self, first: u64, rows: u64, bytes: Vec<u8>) -> Result<()> {
        let mut output = lock(&self.output)?;
        let Output { rows_printed, waiting } = &mut *output;
        waiting.insert(first, (rows, bytes));
        while let Some((rows, bytes)) = waiting.remove(rows_printed) {
            print(&bytes)?;
            *rows_printed += rows;
            self.printed.notify_all();
        }
        // Someone typing texts one at a time has no use for a counter.
        if rows > 1 && self.counter.elapsed() > PATIENCE {
            self.counter.set_position(*rows_printed);
        }
        let is_too_far_ahead = |output: &mut Output| {
            output.rows_printed <= first && output.waiting.len() > QUEUE * self.workers
        };
        self.printed.wait_while(output, is_too_far_ahead).map(drop).or_else(broken)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> Result<MutexGuard<'_, T>> {
    mutex.lock().or_else(broken)
}

fn broken<T, E>(_panic: E) -> Result<T> {
    Err(anyhow!("predicting stopped on an internal error"))
}
