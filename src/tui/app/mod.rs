//! The app's state, and `update`, the only thing that changes it. Nothing here does I/O: slow work
//! and terminal business are handed back as effects.

mod command;
mod corrections;
mod dialog;
mod errors;
mod files;
mod lab;
mod picker;
mod query;
mod rows;
mod training;
mod words;

use std::path::PathBuf;
use std::sync::Arc;

use bayeslens::{Options, Scores};
use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::{Position, Rect};

use super::Start;
use super::cursor::{Cursor, cycle};
use super::jobs::{self, Reply};
use super::keys::{self, Action, Scope};
use super::session::{Data, Shown};
use super::tasks::{Job, News, Report, Slot, Tasks};
use corrections::Corrections;
pub use dialog::{Chooser, Dialog, Purpose, Risk};
pub use errors::{Errors, Shares};
pub use files::{OpenForm, SaveForm, SaveKind};
pub use lab::{LabRow, LabState};
pub use picker::Picker;
pub use query::Query;
pub use rows::{Item, RowList, Subject};
pub use words::{Vocabulary, Words};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Classify,
    Explain,
    Words,
    Errors,
    Audit,
    Lab,
}

impl View {
    pub const ALL: [View; 6] =
        [View::Classify, View::Explain, View::Words, View::Errors, View::Audit, View::Lab];
}

/// Anything that can happen to the app.
pub enum Message {
    Input(Event),
    Report(Report),
    Tick,
    #[cfg_attr(not(unix), allow(dead_code))]
    Suspend,
    Hangup,
}

/// What the app needs done for it.
pub enum Effect {
    Run(Job),
    Suspend,
    Repaint,
    Quit,
}

#[derive(Default)]
pub enum Opened {
    #[default]
    Nothing,
    Failed(String),
    Data(Arc<Data>),
    /// A model file, and the name of the data that it was trained on.
    Model {
        path: PathBuf,
        source: String,
    },
}

#[derive(Default)]
pub struct App {
    pub view: View,
    pub dialog: Option<Dialog>,
    /// A remark that lasts until the next key.
    pub notice: Option<String>,
    pub opened: Opened,
    /// What the user has asked for; `shown` catches up with it.
    pub options: Options,
    pub shown: Option<Arc<Shown>>,
    /// The scores before the last change.
    pub previous: Option<Scores>,
    pub query: Query,
    pub words: Words,
    pub errors: Errors,
    pub lab: LabState,
    pub corrections: Corrections,
    pub tasks: Tasks,
    /// The clickable parts of the last frame.
    pub zones: Vec<(Rect, Action)>,
    pub ticks: usize,
    /// The list of rows that each view has open.
    lists: [Option<RowList>; View::ALL.len()],
    /// Counts the results shown, so that jobs can tell which one they were asked about.
    serial: u64,
    /// The result before this one, which makes switching back instant.
    recent: Option<Arc<Shown>>,
    /// Where the plain/tuned switch leads back to.
    switch_back: Option<Options>,
    /// The open dialog as it was last filled in, kept until its files have loaded.
    last_form: Option<OpenForm>,
    /// The column picker, if it was closed before anything had opened.
    unanswered: Option<Box<Picker>>,
    /// The names under which `options` may hold the weights of columns.
    weighted: Vec<String>,
    requests: Vec<Effect>,
}

impl App {
    pub fn new(start: Start, options: Options) -> Self {
        let mut app = Self { options, ..Self::default() };
        let work = match start {
            Start::Data { source, test, columns } => {
                app.weighted.clone_from(&columns.text);
                jobs::open_data(source, test, columns)
            }
            Start::Model(path) => jobs::open_model(path),
        };
        app.tasks.start(Slot::Load, work);
        app
    }

    pub fn update(&mut self, message: Message) -> Vec<Effect> {
        match message {
            Message::Input(Event::Key(key)) => {
                keys::action(key, &self.scopes()).into_iter().for_each(|action| self.act(action));
            }
            Message::Input(Event::Paste(text)) => self.paste(&text),
            Message::Input(Event::Mouse(mouse)) => self.click(mouse),
            Message::Input(_) => {}
            Message::Report(report) => self.hear(report),
            Message::Tick => self.ticks += 1,
            Message::Suspend => self.requests.push(Effect::Suspend),
            Message::Hangup => self.requests.push(Effect::Quit),
        }
        self.effects()
    }

    /// Asks for whatever the visible view lacks, and hands over all that has been asked for.
    pub fn effects(&mut self) -> Vec<Effect> {
        self.want_sweep();
        self.want_audit();
        self.want_words();
        self.want_row();
        self.want_completions();
        self.tasks.take().into_iter().map(Effect::Run).chain(self.requests.drain(..)).collect()
    }

    /// The parts of the key table that hold now, the most particular first.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut scopes = match &self.dialog {
            Some(dialog) => dialog.scopes().to_vec(),
            None => [self.view_scopes(), &[Scope::Views]].concat(),
        };
        scopes.push(Scope::Always);
        scopes
    }

    pub fn view_scopes(&self) -> &'static [Scope] {
        match (self.view, self.list()) {
            (_, Some(list)) if list.open.is_some() => &[Scope::Row],
            (View::Audit, _) | (_, Some(_)) => &[Scope::Rows],
            (View::Classify, _) => &[Scope::Classify, Scope::Query, Scope::Typing],
            (View::Explain, _) => &[Scope::Explain, Scope::Query, Scope::Typing],
            (View::Lab, _) => &[Scope::Lab, Scope::Query, Scope::Typing],
            (View::Words, _) if self.words.open.is_some() => &[Scope::Vocabulary, Scope::Typing],
            (View::Words, _) => &[Scope::Words, Scope::Typing],
            (View::Errors, _) => &[Scope::Errors],
        }
    }

    pub fn data(&self) -> Option<&Arc<Data>> {
        match &self.opened {
            Opened::Data(data) => Some(data),
            _ => None,
        }
    }

    /// Why there are no rows to work on, and what to do about it.
    pub fn why_no_rows(&self) -> String {
        match &self.opened {
            Opened::Model { source, .. } => {
                format!("A model holds no rows: open {source} with Ctrl-O.")
            }
            Opened::Data(_) => "The model is not ready yet.".into(),
            _ => "No data is open yet.".into(),
        }
    }

    fn act(&mut self, action: Action) {
        self.notice = None;
        match action {
            Action::Quit => self.quit(),
            Action::Suspend => self.requests.push(Effect::Suspend),
            Action::Redraw => self.requests.push(Effect::Repaint),
            Action::Help => self.toggle_help(),
            _ if self.dialog.is_some() => self.act_in_dialog(action),
            Action::Turn(by) => {
                self.view = View::ALL[cycle(self.view as usize, by, View::ALL.len())];
            }
            Action::Show(view) => self.view = view,
            Action::Account => self.dialog = Some(Dialog::Account(Cursor::default())),
            Action::SwitchModel => self.switch_model(),
            Action::Open | Action::Columns => self.leave_data(action),
            Action::Save => self.ask_where_to_save(),
            Action::Undo => self.undo(),
            Action::PointClass(class) => self.query.picked = Some(class),
            _ if self.list().is_some() => self.act_in_list(action),
            _ => match self.view {
                View::Classify | View::Explain => self.act_in_query(action),
                View::Words => self.act_in_words(action),
                View::Errors => self.act_in_errors(action),
                View::Lab => self.act_in_lab(action),
                View::Audit => {}
            },
        }
    }

    fn paste(&mut self, text: &str) {
        let scopes = self.scopes();
        if let Some(dialog) = &mut self.dialog {
            dialog.paste(text);
        } else if scopes.contains(&Scope::Query) {
            self.notice = self.query.paste(text).err();
        } else if scopes.contains(&Scope::Typing) {
            self.words.paste(text);
        }
    }

    fn click(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let zone = self.zones.iter().rev().find(|(area, _)| area.contains(at));
        // Explain's arrows choose a class; its wheel belongs to the table.
        let scrolls_table = self.view == View::Explain && self.dialog.is_none();
        let wheel = if scrolls_table { Action::Page } else { Action::Step };
        match (mouse.kind, zone) {
            (MouseEventKind::ScrollUp, _) => self.act(wheel(-1)),
            (MouseEventKind::ScrollDown, _) => self.act(wheel(1)),
            (MouseEventKind::Down(MouseButton::Left), Some(&(_, action))) => self.act(action),
            _ => {}
        }
    }

    fn hear(&mut self, report: Report) {
        match self.tasks.accept(report) {
            Some((_, News::Reply(reply))) => self.receive(*reply),
            Some((slot, News::Ended(Err(error)))) => self.fail(slot, format!("{error:#}")),
            Some((_, News::Ended(Ok(())))) | None => {}
        }
    }

    fn receive(&mut self, reply: Reply) {
        match reply {
            Reply::Opened(data) => self.adopt_data(data),
            Reply::OpenedModel { path, source, shown } => {
                self.adopt(Opened::Model { path, source });
                self.show(shown);
            }
            Reply::AskColumns(picker) => self.dialog = Some(Dialog::Picker(picker)),
            Reply::Trained(shown) => self.show(shown),
            Reply::Swept(sweep) => self.lab.sweep = Some(Ok(sweep)),
            Reply::Suspects(shown, items) => self.list_suspects(shown, Ok(items)),
            Reply::Vocabulary { words, matches } => self.words.listed(words, matches),
            Reply::Uses(items) => self.found_uses(items),
            Reply::Row(row, explanation) => self.row_read(row, *explanation),
            Reply::Paths(paths) => self.offer_completions(paths),
            Reply::Options(options) => self.steer(options),
            Reply::Exists { kind, path, taken } => self.ask_to_replace(kind, path, &taken),
            Reply::Saved { kind, paths, revision } => self.saved(kind, &paths, revision),
        }
    }

    fn fail(&mut self, slot: Slot, error: String) {
        let title = match (slot, self.shown.clone()) {
            (Slot::Sweep, _) => return self.lab.sweep = Some(Err(error)),
            (Slot::Audit, Some(shown)) => return self.list_suspects(shown, Err(error)),
            (Slot::Load | Slot::Train, None) if self.data().is_none() => {
                return self.opened = Opened::Failed(error);
            }
            (Slot::Load, _) => "Cannot open that",
            (Slot::Train, _) => {
                self.fall_back();
                "Cannot train that"
            }
            (Slot::Save, _) => "Not saved",
            _ => "That did not work",
        };
        self.dialog = Some(Dialog::Message(title, error, Cursor::default()));
    }
}
