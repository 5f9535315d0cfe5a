//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use bayeslens::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Work that ends sooner shows no bar.
pub const PATIENCE: Duration = Duration::from_millis(300);
const TICK: Duration = Duration::from_millis(80);
const STEPS: u64 = 1000;

/// Runs `work`, showing `progress` meanwhile if someone is watching.
pub fn watch<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        // Dropping the sender, even by a panic, ends the bar.
        let (_working, ended) = mpsc::channel();
        scope.spawn(move || show(progress, &ended));
        work()
    })
}

/// Counts rows as they go by, when their total is unknown and the answers are not on the screen.
pub fn row_counter() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} rows {elapsed}");
    let bar =
        if io::stdout().is_terminal() { ProgressBar::hidden() } else { ProgressBar::no_length() };
    bar.with_style(style.expect("the template is valid")).with_finish(ProgressFinish::AndClear)
}

fn show(progress: &Progress, ended: &Receiver<()>) {
    let outlasts = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !outlasts(PATIENCE) {
        return;
    }
    let style = ProgressStyle::with_template("{spinner} {msg:12} {bar:30} {elapsed}")
        .expect("the template is valid")
        .progress_chars("█▉▊▋▌▍▎▏░");
    let bar = ProgressBar::new(STEPS).with_style(style);
    while outlasts(TICK) {
        bar.set_message(progress.stage().name());
        bar.set_position((progress.fraction() * STEPS as f64) as u64);
        bar.tick();
    }
    bar.finish_and_clear();
}
