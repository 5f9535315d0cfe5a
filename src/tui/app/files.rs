//! The forms that open and save files, with completion of paths.

use std::path::{Path, PathBuf};

use bayeslens::data::Input;

use super::{App, Dialog, Risk, View};
use crate::tui::cursor::Cursor;
use crate::tui::editor::Editor;
use crate::tui::keys::Action;
use crate::tui::tasks::Slot;
use crate::tui::{jobs, paths};

#[derive(Clone, Default)]
pub struct OpenForm {
    pub fields: [Editor; OpenForm::FIELDS.len()],
    pub cursor: Cursor,
    pub completions: Vec<String>,
}

impl OpenForm {
    /// Each field's name, and what it says while it is empty.
    pub const FIELDS: [(&str, &str); 5] = [
        ("Data", "a file, a folder or a model; * and ? take several"),
        ("Test file", "optional: score on these rows"),
        ("Join file", "optional: a file with more columns"),
        ("Join on", "the key column of both files"),
        ("Encoding", "optional: if not UTF-8, such as windows-1252"),
    ];
    const PATHS: usize = 3;

    pub fn values(&self) -> [Option<String>; OpenForm::FIELDS.len()] {
        let value = |field: &Editor| Some(field.text().trim().to_owned()).filter(|v| !v.is_empty());
        self.fields.each_ref().map(value)
    }

    pub(super) fn is_filled(&self) -> bool {
        self.values()[0].is_some()
    }

    pub(super) fn editor(&mut self) -> &mut Editor {
        &mut self.fields[self.cursor.at]
    }

    pub(super) fn act(&mut self, action: Action) {
        edit_path(&mut self.fields[self.cursor.at], &self.completions, action);
        self.cursor.follow(action, self.fields.len());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SaveKind {
    Model,
    Rows,
}

pub struct SaveForm {
    pub kind: SaveKind,
    /// A path for each kind.
    pub paths: [Editor; 2],
    pub completions: Vec<String>,
}

impl SaveForm {
    pub(super) fn editor(&mut self) -> &mut Editor {
        &mut self.paths[self.kind as usize]
    }

    pub(super) fn path(&self) -> PathBuf {
        paths::resolve(self.paths[self.kind as usize].text())
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.path().as_os_str().is_empty()
    }

    pub(super) fn act(&mut self, action: Action) {
        match action {
            Action::Step(..0) | Action::Point(0) => self.kind = SaveKind::Model,
            Action::Step(_) | Action::Point(_) => self.kind = SaveKind::Rows,
            _ => edit_path(&mut self.paths[self.kind as usize], &self.completions, action),
        }
    }
}

fn edit_path(editor: &mut Editor, completions: &[String], action: Action) {
    match action {
        Action::Complete => {
            // The list may be a key or two behind.
            let fitting = completions.iter().filter(|path| path.starts_with(editor.text()));
            let fitting: Vec<String> = fitting.cloned().collect();
            if !fitting.is_empty() {
                *editor = Editor::new(paths::common_start(&fitting));
            }
        }
        Action::Suggest(at) => {
            completions.get(at).into_iter().for_each(|path| *editor = Editor::new(path))
        }
        _ => drop(editor.edit(action)),
    }
}

impl App {
    /// Starts on another file or other columns, once the user agrees to lose any corrections.
    pub(super) fn leave_data(&mut self, action: Action) {
        if !self.corrections.are_unsaved() {
            return self.leave_data_now(action);
        }
        let question = "Your corrections are not saved. Go on and lose them?";
        self.dialog = Some(Dialog::Confirm(question.into(), Risk::Leave(action)));
    }

    pub(super) fn leave_data_now(&mut self, action: Action) {
        match (action, self.data().cloned(), self.unanswered.take()) {
            (Action::Open, _, unanswered) => {
                self.unanswered = unanswered;
                self.dialog =
                    Some(Dialog::Open(Box::new(self.last_form.clone().unwrap_or_default())));
            }
            (_, Some(data), _) => self.tasks.start(Slot::Load, jobs::reopen_picker(data)),
            (_, None, Some(picker)) => self.dialog = Some(Dialog::Picker(picker)),
            _ => self.notice = Some(self.why_no_rows()),
        }
    }

    pub(super) fn open_files(&mut self, form: &OpenForm) {
        self.tasks.start(Slot::Load, jobs::open_typed(form));
        self.last_form = Some(form.clone());
    }

    pub(super) fn ask_where_to_save(&mut self) {
        let rows_first = self.corrections.are_unsaved() && self.view != View::Lab;
        self.open_save_form(if rows_first { SaveKind::Rows } else { SaveKind::Model });
    }

    pub(super) fn open_save_form(&mut self, kind: SaveKind) {
        let Some(data) = self.data() else { return self.notice = Some(self.why_no_rows()) };
        let name = match data.tables.source.inputs.first() {
            Some(Input::Path(path)) => path.file_name().unwrap_or_default().to_string_lossy(),
            input => input.and_then(crate::builtin::name_of).unwrap_or_default().into(),
        };
        let stem = name.split('.').find(|part| !part.is_empty()).unwrap_or("data");
        let paths = [".model", "-corrected.csv"].map(|end| Editor::new(&format!("{stem}{end}")));
        self.dialog = Some(Dialog::Save(SaveForm { kind, paths, completions: Vec::new() }));
    }

    pub(super) fn save(&mut self, kind: SaveKind, path: PathBuf, replace: bool) {
        if self.tasks.progress(Slot::Save).is_some() && !replace {
            self.notice = Some("The last save is still running; try again when it ends.".into());
        } else if let Some(experiment) = self.experiment() {
            self.tasks.start(Slot::Save, jobs::save(experiment, kind, path, replace));
        }
    }

    pub(super) fn ask_to_replace(&mut self, kind: SaveKind, path: PathBuf, taken: &[PathBuf]) {
        let question = format!("Replace {}?", listed(taken));
        self.dialog = Some(Dialog::Confirm(question, Risk::Replace(kind, path)));
    }

    pub(super) fn saved(&mut self, kind: SaveKind, paths: &[PathBuf], revision: u64) {
        if kind == SaveKind::Rows {
            self.corrections.mark_saved(revision);
        }
        self.notice = Some(format!("Saved {}.", listed(paths)));
    }

    pub(super) fn want_completions(&mut self) {
        let typed = match &mut self.dialog {
            Some(Dialog::Open(form)) if form.cursor.at < OpenForm::PATHS => form.editor().text(),
            Some(Dialog::Save(form)) => form.editor().text(),
            _ => {
                self.offer_completions(Vec::new());
                return self.tasks.forget(Slot::Paths);
            }
        };
        self.tasks.want(Slot::Paths, typed.into(), || jobs::complete(typed.into()));
    }

    pub(super) fn offer_completions(&mut self, paths: Vec<String>) {
        match &mut self.dialog {
            Some(Dialog::Open(form)) => form.completions = paths,
            Some(Dialog::Save(form)) => form.completions = paths,
            _ => {}
        }
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| Path::to_string_lossy(path)).collect::<Vec<_>>().join(" and ")
}
