//! The handle through which long work reports how far it is, and is cancelled.

use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

/// A step on the way from a file to a scored model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Files become labelled rows.
    #[default]
    Reading,
    /// Text is cut into words.
    Tokenising,
    /// Words are dropped, stemmed and paired.
    Preparing,
    /// Settings that the user did not name are chosen.
    Tuning,
    /// Features are counted and weighed.
    Training,
    /// Scores are fitted to how often they prove right.
    Calibrating,
    /// Held-out rows are classified.
    Scoring,
}

impl Stage {
    /// The stage as one lower-case word.
    pub fn name(self) -> &'static str {
        match self {
            Stage::Reading => "reading",
            Stage::Tokenising => "tokenising",
            Stage::Preparing => "preparing",
            Stage::Tuning => "tuning",
            Stage::Training => "training",
            Stage::Calibrating => "calibrating",
            Stage::Scoring => "scoring",
        }
    }
}

/// The error that work returns once [`Progress::cancel`] has been called.
#[derive(Debug)]
pub struct Cancelled;

impl fmt::Display for Cancelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("cancelled")
    }
}

impl std::error::Error for Cancelled {}

/// Watches and cancels one job. Clones share their state, so another thread can hold one.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
    started: Mutex<Vec<(Stage, Instant)>>,
}

impl Progress {
    /// A handle for a job that has not started.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the job to stop; it returns [`Cancelled`] soon after.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// Whether the job has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Relaxed)
    }

    /// The stage that the job is in.
    pub fn stage(&self) -> Stage {
        self.started().last().map(|&(stage, _)| stage).unwrap_or_default()
    }

    /// How much of the current stage is done, from 0 to 1; 0 where its size is unknown.
    pub fn fraction(&self) -> f64 {
        match self.0.total.load(Relaxed) {
            0 => 0.0,
            total => (self.0.done.load(Relaxed) as f64 / total as f64).min(1.0),
        }
    }

    /// Seconds spent in each stage until now, in order of first appearance.
    pub fn seconds(&self) -> Vec<(Stage, f64)> {
        let started = self.started();
        let ends = started.iter().skip(1).map(|&(_, at)| at).chain([Instant::now()]);
        let mut seconds: Vec<(Stage, f64)> = Vec::new();
        for (&(stage, start), end) in started.iter().zip(ends) {
            let spent = (end - start).as_secs_f64();
            match seconds.iter_mut().find(|(seen, _)| *seen == stage) {
                Some((_, sum)) => *sum += spent,
                None => seconds.push((stage, spent)),
            }
        }
        seconds
    }

    /// Starts a stage of `total` units of work, 0 if unknown.
    pub(crate) fn begin(&self, stage: Stage, total: usize) -> Result<(), Cancelled> {
        self.started().push((stage, Instant::now()));
        self.0.done.store(0, Relaxed);
        self.0.total.store(total as u64, Relaxed);
        self.check()
    }

    /// Records `units` of work done.
    pub(crate) fn advance(&self, units: usize) -> Result<(), Cancelled> {
        self.0.done.fetch_add(units as u64, Relaxed);
        self.check()
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    fn started(&self) -> MutexGuard<'_, Vec<(Stage, Instant)>> {
        self.0.started.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
