//! What can lie over a view and take its keys: pages to read, forms, choices and questions.

use std::path::PathBuf;

use bayeslens::Correction;

use super::{App, Effect, OpenForm, Picker, SaveForm, SaveKind};
use crate::tui::cursor::Cursor;
use crate::tui::editor::Editor;
use crate::tui::keys::{Action, Scope};
use crate::tui::tasks::Slot;

pub enum Dialog {
    /// The keys, over the dialog that was open, if any.
    Help(Cursor, Option<Box<Dialog>>),
    Account(Cursor),
    Message(&'static str, String, Cursor),
    Open(Box<OpenForm>),
    Picker(Box<Picker>),
    Save(SaveForm),
    Choose(Chooser),
    Confirm(String, Risk),
}

/// A step that loses something, and so waits for a yes.
pub enum Risk {
    Quit,
    /// Opening another file, or other columns.
    Leave(Action),
    Replace(SaveKind, PathBuf),
}

impl Dialog {
    pub fn scopes(&self) -> &'static [Scope] {
        match self {
            Dialog::Help(..) | Dialog::Account(_) | Dialog::Message(..) => &[Scope::Reading],
            Dialog::Open(_) => &[Scope::Open, Scope::Typing],
            Dialog::Picker(_) => &[Scope::Picker],
            Dialog::Save(_) => &[Scope::Save, Scope::Typing],
            Dialog::Choose(_) => &[Scope::Choose, Scope::Typing],
            Dialog::Confirm(..) => &[Scope::Confirm],
        }
    }

    /// Whether it holds nothing of the file that was open.
    pub(super) fn outlives_data(&self) -> bool {
        matches!(self, Dialog::Help(_, None) | Dialog::Account(_) | Dialog::Open(_))
    }

    pub(super) fn paste(&mut self, text: &str) {
        let editor = match self {
            Dialog::Open(form) => form.editor(),
            Dialog::Save(form) => form.editor(),
            Dialog::Choose(chooser) => &mut chooser.typed,
            _ => return,
        };
        editor.paste(text.trim_end_matches(['\r', '\n']));
        if let Dialog::Choose(chooser) = self {
            chooser.filter();
        }
    }
}

/// What a chosen class or value is for.
pub enum Purpose {
    Teach(Vec<String>),
    Relabel(usize),
    Value(String),
}

/// A list to choose from, narrowed by typing. A typed value can itself be the choice.
pub struct Chooser {
    pub purpose: Purpose,
    pub typed: Editor,
    pub choices: Vec<String>,
    /// Places in `choices`; `None` stands for the typed text.
    pub matches: Vec<Option<usize>>,
    pub cursor: Cursor,
}

impl Chooser {
    pub(super) fn new(purpose: Purpose, choices: Vec<String>, likely: &str) -> Self {
        let cursor = Cursor::new(choices.iter().position(|choice| choice == likely).unwrap_or(0));
        let matches = (0..choices.len()).map(Some).collect();
        Self { purpose, typed: Editor::default(), choices, matches, cursor }
    }

    fn filter(&mut self) {
        let typed = self.typed.text().trim().to_lowercase();
        let lower: Vec<String> = self.choices.iter().map(|choice| choice.to_lowercase()).collect();
        let mut matches: Vec<usize> =
            (0..lower.len()).filter(|&at| lower[at].contains(&typed)).collect();
        if !typed.is_empty() {
            matches.sort_by_key(|&at| (lower[at] != typed, !lower[at].starts_with(&typed)));
        }
        self.matches = matches.into_iter().map(Some).collect();
        if matches!(self.purpose, Purpose::Value(_)) && !typed.is_empty() && !lower.contains(&typed)
        {
            // A typed 5 means 5, not 0.5; a typed "bern" means bernoulli.
            let is_number = typed.parse::<f64>().is_ok();
            self.matches.insert(if is_number { 0 } else { self.matches.len() }, None);
        }
        self.cursor.at = 0;
    }

    fn chosen(&self) -> Option<String> {
        let choice = self.matches.get(self.cursor.at)?;
        Some(choice.map_or(self.typed.text().trim(), |at| &self.choices[at]).to_owned())
    }
}

impl App {
    pub(super) fn toggle_help(&mut self) {
        self.dialog = match self.dialog.take() {
            Some(Dialog::Help(_, under)) => under.map(|dialog| *dialog),
            under => Some(Dialog::Help(Cursor::default(), under.map(Box::new))),
        };
    }

    pub(super) fn quit(&mut self) {
        let asked = matches!(self.dialog, Some(Dialog::Confirm(_, Risk::Quit)));
        let question = match self.tasks.progress(Slot::Save) {
            _ if asked => return self.requests.push(Effect::Quit),
            Some(_) => "A save is still running. Quit without it?",
            None if self.corrections.are_unsaved() => {
                "Your corrections are not saved. Quit and lose them?"
            }
            None => return self.requests.push(Effect::Quit),
        };
        self.dialog = Some(Dialog::Confirm(question.into(), Risk::Quit));
    }

    /// Each arm gets the dialog, and puts it back if it is to stay open.
    pub(super) fn act_in_dialog(&mut self, action: Action) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match (&mut dialog, action) {
            (Dialog::Help(_, under), Action::Back) => {
                return self.dialog = under.take().map(|d| *d);
            }
            (Dialog::Picker(picker), _) => {
                if !self.act_in_picker(picker, action) {
                    return;
                }
            }
            (_, Action::Back) => return,
            (
                Dialog::Help(scroll, _) | Dialog::Account(scroll) | Dialog::Message(.., scroll),
                _,
            ) => {
                scroll.scroll(action);
            }
            (Dialog::Open(form), Action::Enter) if form.is_filled() => {
                return self.open_files(form);
            }
            (Dialog::Open(form), _) => form.act(action),
            (Dialog::Save(form), Action::Enter) if form.is_filled() => {
                return self.save(form.kind, form.path(), false);
            }
            (Dialog::Save(form), _) => form.act(action),
            (Dialog::Choose(chooser), Action::Enter) if !chooser.matches.is_empty() => {
                return self.choose(chooser);
            }
            (Dialog::Choose(chooser), _) => match chooser.typed.edit(action) {
                true => chooser.filter(),
                false => chooser.cursor.follow(action, chooser.matches.len()),
            },
            (Dialog::Confirm(_, risk), Action::Yes) => return self.take_risk(risk),
            (Dialog::Confirm(_, Risk::Quit | Risk::Leave(_)), Action::Save) => {
                return self.open_save_form(SaveKind::Rows);
            }
            (Dialog::Confirm(..), _) => {}
        }
        self.dialog = Some(dialog);
    }

    fn take_risk(&mut self, risk: &Risk) {
        match risk {
            Risk::Quit => self.requests.push(Effect::Quit),
            Risk::Leave(action) => self.leave_data_now(*action),
            Risk::Replace(kind, path) => self.save(*kind, path.clone(), true),
        }
    }

    fn choose(&mut self, chooser: &Chooser) {
        let Some(chosen) = chooser.chosen() else { return };
        match &chooser.purpose {
            Purpose::Teach(texts) => {
                self.correct(Correction::Teach { texts: texts.clone(), class: chosen });
            }
            Purpose::Relabel(row) => self.correct(Correction::Relabel { row: *row, class: chosen }),
            Purpose::Value(name) => self.set_value(name.clone(), chosen),
        }
    }
}
