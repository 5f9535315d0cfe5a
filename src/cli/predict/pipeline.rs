//! Answers a stream of rows on all cores, in order, holding only a few batches at a time.
//!
//! One thread reads batches and deals them round to the workers, like cards. This thread collects
//! from the workers in the same rotation, and so prints the answers in the order of the input.

use std::mem::ManuallyDrop;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};
use bayeslens::data::{Batch, RowStream};

use super::answers::Answers;
use crate::cli::progress::{PATIENCE, row_counter};
use crate::cli::report::print;

/// With thousands of classes a batch's answers dwarf it, so they are passed on in parts.
const PROBABILITIES_PER_PART: usize = 20_000;
/// Slack for each worker, so that one slow batch does not stall the others.
const QUEUE: usize = 4;

struct Part {
    bytes: Vec<u8>,
    rows: usize,
    ends_batch: bool,
}

/// Returns the stream's notices.
///
/// The threads are not scoped: when the output closes, the reader may be waiting for input that
/// never comes, and the program must end without it.
pub fn run(mut stream: RowStream, answers: &Answers) -> Result<Vec<String>> {
    let (mut hands, mut workers) = (Vec::new(), Vec::new());
    for _ in 0..rayon::current_num_threads() {
        let ((hand, batches), (sender, parts)) = (sync_channel(QUEUE), sync_channel(QUEUE));
        let answers = answers.clone();
        let worker = thread::Builder::new().spawn(move || work(&answers, batches, sender))?;
        hands.push(hand);
        workers.push((worker, parts));
    }
    let reader = thread::Builder::new().spawn(move || {
        for hand in hands.iter().cycle() {
            if stream.next_batch()?.is_none_or(|batch| hand.send(batch.clone()).is_err()) {
                break;
            }
        }
        Ok(stream.notices())
    })?;

    let (counter, mut answered, mut turn) = (row_counter(), 0, 0);
    while let Ok(Part { bytes, rows, ends_batch }) = workers[turn].1.recv() {
        print(&bytes)?;
        answered += rows as u64;
        // Someone typing texts one at a time has no use for a counter.
        if rows > 1 && counter.elapsed() > PATIENCE {
            counter.set_position(answered);
        }
        turn = (turn + usize::from(ends_batch)) % workers.len();
    }
    // The worker whose turn it is has stopped: it failed, or else the reader has no more.
    outcome(workers.swap_remove(turn).0)?;
    outcome(reader)
}

fn outcome<T>(thread: JoinHandle<Result<T>>) -> Result<T> {
    thread.join().unwrap_or_else(|_| Err(anyhow!("predicting stopped on an internal error")))
}

fn work(answers: &Answers, batches: Receiver<Batch>, parts: SyncSender<Part>) -> Result<()> {
    let mut predictor = ManuallyDrop::new(answers.model.predictor());
    let rows_per_part = (PROBABILITIES_PER_PART / answers.top).max(1);
    for batch in batches {
        for start in (0..batch.len()).step_by(rows_per_part) {
            let end = batch.len().min(start + rows_per_part);
            let bytes = answers.write(&mut predictor, &batch, start..end)?;
            parts.send(Part { bytes, rows: end - start, ends_batch: end == batch.len() })?;
        }
    }
    Ok(())
}
