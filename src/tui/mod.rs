//! The app. `app` holds the state and turns each message into a new state and some effects, `view`
//! draws that state, and `jobs` is the work done on other threads. This file joins them in a loop
//! that sleeps until a key or a result arrives.

mod app;
mod classes;
mod cursor;
#[cfg(test)]
pub mod driver;
mod editor;
mod jobs;
mod keys;
mod paths;
mod session;
mod tasks;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod view;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bayeslens::Options;
use bayeslens::data::{Columns, Input, Source};

use app::{App, Effect, Message};
use terminal::Terminal;
use theme::Theme;

/// How often progress is redrawn while work runs.
const TICK: Duration = Duration::from_millis(100);

/// How the app starts.
pub struct Launch {
    pub start: Start,
    pub options: Options,
    pub mouse: bool,
}

/// What the app opens first.
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Start {
    Data { source: Source, test: Option<Input>, columns: Columns },
    Model(PathBuf),
}

/// Runs the app until the user quits.
pub fn run(launch: Launch) -> Result<()> {
    ensure!(
        io::stdout().is_terminal(),
        "the app needs a terminal; for a report use `bayeslens eval DATA`, \
         and to classify text use `bayeslens predict MODEL`"
    );
    let theme = Theme::detect();
    let (sender, messages) = mpsc::channel();
    let mut terminal = Terminal::open(theme, launch.mouse, &sender)
        .context("cannot use this terminal; `bayeslens eval DATA` needs none")?;
    // Freeing a large dataset takes time, and quitting must not.
    let mut app = ManuallyDrop::new(App::new(launch.start, launch.options));
    let mut effects = app.effects();
    let mut next_tick = Instant::now() + TICK;
    loop {
        let mut zones = Vec::new();
        terminal.draw(|frame| zones = view::draw(frame, &app, theme))?;
        app.zones = zones;
        // The first frame is up before the first job starts.
        effects.drain(..).try_for_each(|effect| perform(effect, &mut terminal, &sender))?;
        let first = match app.tasks.busy() {
            true => messages.recv_timeout(next_tick - Instant::now()).unwrap_or(Message::Tick),
            false => messages.recv()?,
        };
        if matches!(first, Message::Tick) {
            next_tick = Instant::now() + TICK;
        }
        // A burst of keys costs one frame.
        for message in [first].into_iter().chain(messages.try_iter()) {
            for effect in app.update(message) {
                if matches!(effect, Effect::Quit) {
                    return Ok(());
                }
                perform(effect, &mut terminal, &sender)?;
            }
        }
    }
}

fn perform(effect: Effect, terminal: &mut Terminal, sender: &mpsc::Sender<Message>) -> Result<()> {
    match effect {
        Effect::Run(job) => {
            let sender = sender.clone();
            let work = move || job.run(|report| drop(sender.send(Message::Report(report))));
            thread::Builder::new().spawn(work)?;
        }
        Effect::Suspend => terminal.suspend()?,
        Effect::Repaint => terminal.repaint()?,
        Effect::Quit => {}
    }
    Ok(())
}
