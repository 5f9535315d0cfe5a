//! The app without a terminal or threads, for tests and benchmarks: keys in, screens out.

use std::collections::VecDeque;
use std::sync::mpsc;

use bayeslens::Options;
use bayeslens::data::{Columns, Input};
use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::{Buffer, CellWidth};

use super::app::{App, Effect, Message};
use super::keys::NAMED_KEYS;
use super::tasks::{Job, Report};
use super::theme::Theme;
use super::{Start, view};

pub struct Driver {
    pub(super) app: App,
    pub(super) theme: Theme,
    /// While set, jobs wait to be run by hand.
    pub(super) paused: bool,
    pub(super) jobs: VecDeque<Job>,
    pub(super) has_quit: bool,
    terminal: Terminal<TestBackend>,
}

impl Driver {
    /// An app at 80×24 that has not begun to read.
    pub(super) fn paused(start: Start, options: Options) -> Self {
        let Ok(terminal) = Terminal::new(TestBackend::new(80, 24));
        let (app, jobs) = (App::new(start, options), VecDeque::new());
        let mut driver =
            Self { app, theme: Theme::Full, paused: true, jobs, has_quit: false, terminal };
        driver.tell(Message::Tick);
        driver
    }

    /// An app that has finished training.
    pub fn open(input: Input, options: Options) -> Self {
        let mut driver = Self::paused(Self::start(input), options);
        driver.resume();
        driver
    }

    pub(super) fn start(input: Input) -> Start {
        Start::Data { source: input.into(), test: None, columns: Columns::default() }
    }

    /// Runs all waiting jobs, and from now on each one as it is asked for.
    pub(super) fn resume(&mut self) -> &mut Self {
        while let Some(job) = self.jobs.pop_front() {
            Self::reports(job).into_iter().for_each(|report| self.tell(Message::Report(report)));
        }
        self.paused = false;
        self
    }

    /// Runs a job, and keeps what it sends from the app.
    pub(super) fn reports(job: Job) -> Vec<Report> {
        let (sender, reports) = mpsc::channel();
        job.run(move |report| sender.send(report).unwrap());
        reports.into_iter().collect()
    }

    pub(super) fn tell(&mut self, message: Message) {
        for effect in self.app.update(message) {
            match effect {
                Effect::Run(job) => self.jobs.push_back(job),
                Effect::Quit => self.has_quit = true,
                Effect::Suspend | Effect::Repaint => {}
            }
        }
    }

    pub(super) fn send(&mut self, event: Event) -> &mut Self {
        self.tell(Message::Input(event));
        if !self.paused {
            self.resume();
        }
        self
    }

    /// Presses keys named as in the key table, such as "Tab Ctrl-T ↓", and draws after each.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split_whitespace() {
            self.send(Event::Key(key(name))).draw();
        }
        self
    }

    pub fn type_text(&mut self, text: &str) -> &mut Self {
        for letter in text.chars() {
            self.send(Event::Key(KeyCode::Char(letter).into()));
        }
        self
    }

    pub(super) fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.terminal.backend_mut().resize(columns, rows);
        self.send(Event::Resize(columns, rows))
    }

    pub fn draw(&mut self) -> &Buffer {
        let mut zones = Vec::new();
        let Ok(frame) =
            self.terminal.draw(|frame| zones = view::draw(frame, &self.app, self.theme));
        self.app.zones = zones;
        frame.buffer
    }

    /// The screen as text, a line for each row.
    pub(super) fn screen(&mut self) -> String {
        let buffer = self.draw();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let (mut line, mut x) = (String::new(), 0);
            while let Some(cell) = cells.get(x) {
                line += cell.symbol();
                x += usize::from(cell.symbol().cell_width().max(1));
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer.content.chunks(buffer.area.width.max(1).into()).map(line).collect()
    }
}

/// The key that the table calls `name`.
pub(super) fn key(name: &str) -> KeyEvent {
    let prefixes = [("Ctrl-", KeyModifiers::CONTROL), ("Alt-", KeyModifiers::ALT)];
    let held = prefixes.iter().find_map(|&(prefix, held)| Some((name.strip_prefix(prefix)?, held)));
    let (name, held) = held.unwrap_or((name, KeyModifiers::NONE));
    let named = NAMED_KEYS.iter().find(|(known, _)| *known == name).map(|&(_, code)| code);
    let function = || Some(KeyCode::F(name.strip_prefix('F')?.parse().ok()?));
    let letter = || name.to_lowercase().parse().ok().map(KeyCode::Char);
    KeyEvent::new(named.or_else(function).or_else(letter).expect("the name of a key"), held)
}
