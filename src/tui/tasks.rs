//! Background work, so that the screen never waits. Each job has a generation: starting another in
//! the same slot cancels it, and whatever it still sends is dropped.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow};
use bayeslens::Progress;

use super::jobs::Reply;

/// A kind of work of which only the newest matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Load,
    Train,
    Sweep,
    Audit,
    Save,
    Vocabulary,
    Uses,
    Row,
    Paths,
    Setting,
}

/// Work that sends its results as they come.
pub type Work = Box<dyn FnOnce(&Progress, &dyn Fn(Reply)) -> Result<()> + Send>;

/// Work that has been asked for, to be run away from the screen's thread.
pub struct Job {
    generation: u64,
    progress: Progress,
    work: Work,
}

/// Word from a job.
pub struct Report {
    generation: u64,
    news: News,
}

pub enum News {
    Reply(Box<Reply>),
    Ended(Result<()>),
}

impl Job {
    /// Does the work. A panic ends the job and not the app, which may hold unsaved corrections.
    pub fn run(self, send: impl Fn(Report)) {
        let Job { generation, progress, work } = self;
        let reply = |reply| send(Report { generation, news: News::Reply(Box::new(reply)) });
        let result = catch_unwind(AssertUnwindSafe(|| work(&progress, &reply)));
        let result = result.unwrap_or_else(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(anyhow!("this is a bug in bayeslens; please report it: {cause}"))
        });
        send(Report { generation, news: News::Ended(result) });
    }
}

struct Entry {
    slot: Slot,
    generation: u64,
    /// What the job was asked, so that it is not asked twice.
    question: String,
    /// `None` once the job has ended.
    progress: Option<Progress>,
}

/// The newest job of each slot.
#[derive(Default)]
pub struct Tasks {
    generation: u64,
    entries: Vec<Entry>,
    waiting: Vec<Job>,
}

impl Tasks {
    pub fn start(&mut self, slot: Slot, work: Work) {
        self.forget(slot);
        self.want(slot, String::new(), || work);
    }

    /// Starts `work` unless the slot's last job was asked the same question. True if it started.
    pub fn want(&mut self, slot: Slot, question: String, work: impl FnOnce() -> Work) -> bool {
        if self.has_asked(slot, &question) {
            return false;
        }
        self.forget(slot);
        self.generation += 1;
        let (generation, progress) = (self.generation, Progress::new());
        self.waiting.push(Job { generation, progress: progress.clone(), work: work() });
        self.entries.push(Entry { slot, generation, question, progress: Some(progress) });
        true
    }

    pub fn has_asked(&self, slot: Slot, question: &str) -> bool {
        self.entries.iter().any(|entry| entry.slot == slot && entry.question == question)
    }

    /// Cancels the slot's job if it still runs.
    pub fn cancel(&mut self, slot: Slot) {
        if self.progress(slot).is_some() {
            self.forget(slot);
        }
    }

    /// Cancels the slot's job, and lets the same question be asked again.
    pub fn forget(&mut self, slot: Slot) {
        let forgotten = self.entries.extract_if(.., |entry| entry.slot == slot);
        forgotten.filter_map(|entry| entry.progress).for_each(|progress| progress.cancel());
    }

    /// Opens a report, unless its job has been superseded.
    pub fn accept(&mut self, report: Report) -> Option<(Slot, News)> {
        let entry = self.entries.iter_mut().find(|entry| entry.generation == report.generation)?;
        if matches!(report.news, News::Ended(_)) {
            entry.progress = None;
        }
        Some((entry.slot, report.news))
    }

    /// How far the slot's job is, while it runs.
    pub fn progress(&self, slot: Slot) -> Option<&Progress> {
        self.entries.iter().find(|entry| entry.slot == slot)?.progress.as_ref()
    }

    pub fn busy(&self) -> bool {
        self.entries.iter().any(|entry| entry.progress.is_some())
    }

    /// The jobs asked for since the last call.
    pub fn take(&mut self) -> Vec<Job> {
        std::mem::take(&mut self.waiting)
    }
}
