//! The query box, its history, and the model's answer to it.

use std::cell::OnceCell;

use bayeslens::{Explanation, Model, Step};

use super::{App, View};
use crate::builtin;
use crate::display::thousands;
use crate::tui::cursor::Cursor;
use crate::tui::editor::{Editor, MAX_CHARS};
use crate::tui::keys::Action;

/// Stands between the columns of a row that was sent to the query box.
const SEPARATOR: char = '│';
const SHOP_QUERIES: [&str; 3] =
    ["waterproof running jacket", "wooden kitchen for children", "wireless speaker for the patio"];
const LESSON_QUERIES: [&str; 2] = ["free money", "free lunch today"];

#[derive(Default)]
pub struct Query {
    pub editor: Editor,
    /// The class that the user chose; until they do, the selection follows the leader.
    pub picked: Option<usize>,
    pub ranking: Cursor,
    /// The scroll of Explain's table.
    pub table: Cursor,
    history: Vec<String>,
    /// The place in the history, and what had been typed before going there.
    recalled: Option<(usize, String)>,
    /// Worked out when a view first asks, so that a key pays only for what is in sight.
    answer: OnceCell<Explanation>,
    trace: OnceCell<Vec<Step>>,
}

impl Query {
    /// The query as one text or, if it is a whole row, as one for each column; with their offsets.
    pub fn parts(&self, model: &Model) -> Vec<(usize, &str)> {
        let text = self.editor.text();
        if text.matches(SEPARATOR).count() + 1 != model.columns().len() {
            return vec![(0, text)];
        }
        let starts = text.match_indices(SEPARATOR).map(|(at, found)| at + found.len());
        [0].into_iter().chain(starts).zip(text.split(SEPARATOR)).collect()
    }

    pub fn texts(&self, model: &Model) -> Vec<&str> {
        self.parts(model).into_iter().map(|(_, text)| text).collect()
    }

    pub fn answer(&self, model: &Model) -> &Explanation {
        self.answer.get_or_init(|| model.explain(&self.texts(model)))
    }

    pub fn trace(&self, model: &Model) -> &[Step] {
        self.trace.get_or_init(|| model.trace(&self.texts(model)))
    }

    pub fn selected(&self, model: &Model) -> usize {
        self.picked.unwrap_or_else(|| self.answer(model).prediction.ranking[0].0)
    }

    /// The selected class's place in the ranking.
    pub fn place(&self, model: &Model) -> usize {
        let (selected, ranking) = (self.selected(model), &self.answer(model).prediction.ranking);
        ranking.iter().position(|&(class, _)| class == selected).unwrap_or(0)
    }

    pub fn is_empty(&self) -> bool {
        self.editor.text().trim().is_empty()
    }

    pub(super) fn forget_answer(&mut self) {
        (self.answer, self.trace) = Default::default();
    }

    /// The error is a remark for the user.
    pub(super) fn paste(&mut self, text: &str) -> Result<(), String> {
        let whole = self.editor.paste(text);
        self.changed();
        match whole {
            true => Ok(()),
            false => Err(format!("The query was cut at {} characters.", thousands(MAX_CHARS))),
        }
    }

    /// Replaces the query with the columns of a row.
    pub(super) fn set(&mut self, texts: &[&str]) -> Result<(), String> {
        self.remember();
        let texts: Vec<String> = texts.iter().map(|text| text.replace(SEPARATOR, "|")).collect();
        (self.editor, self.picked) = (Editor::default(), None);
        self.paste(&texts.join(&format!(" {SEPARATOR} ")))
    }

    fn changed(&mut self) {
        self.forget_answer();
        self.recalled = None;
        if self.editor.text().is_empty() {
            self.picked = None;
        }
    }

    fn remember(&mut self) {
        if !self.is_empty() {
            self.history.retain(|old| old != self.editor.text());
            self.history.push(self.editor.text().into());
        }
    }

    fn recall(&mut self, by: isize) {
        let (newest, text) = (self.history.len(), self.editor.text());
        // A query that was just kept is the last entry; going back should pass it.
        let start = newest - usize::from(self.history.last().is_some_and(|last| last == text));
        let (at, draft) = self.recalled.take().unwrap_or_else(|| (start, text.into()));
        let at = at.saturating_add_signed(by).min(newest);
        self.editor = Editor::new(self.history.get(at).unwrap_or(&draft));
        self.changed();
        self.recalled = Some((at, draft));
    }

    fn move_selection(&mut self, action: Action, model: &Model) {
        self.ranking.at = self.place(model);
        self.ranking.follow(action, model.classes().len());
        self.picked = Some(self.answer(model).prediction.ranking[self.ranking.at].0);
    }
}

impl App {
    /// Queries worth trying on the built-in data.
    pub fn suggestions(&self) -> &'static [&'static str] {
        match self.data().and_then(|data| builtin::name_of(data.tables.source.inputs.first()?)) {
            Some("shop") => &SHOP_QUERIES,
            Some(_) => &LESSON_QUERIES,
            None => &[],
        }
    }

    pub(super) fn act_in_query(&mut self, action: Action) {
        match action {
            Action::Edit(_) if self.query.editor.edit(action) => self.query.changed(),
            Action::Recall(by) => self.query.recall(by),
            Action::Back => self.notice = self.query.set(&[]).err(),
            Action::Enter => self.keep_or_suggest(),
            Action::Suggest(at) => self.notice = self.query.set(&[self.suggestions()[at]]).err(),
            Action::Label => self.ask_class_to_teach(),
            Action::Page(_) if self.view == View::Explain => self.query.table.scroll(action),
            Action::Step(_) | Action::Page(_) => {
                if let Some(shown) = &self.shown {
                    self.query.move_selection(action, &shown.model);
                }
            }
            _ => {}
        }
    }

    fn keep_or_suggest(&mut self) {
        let (suggestions, text) = (self.suggestions(), self.query.editor.text());
        let after = suggestions.iter().position(|&known| known == text).map(|at| at + 1);
        match after.or(self.query.is_empty().then_some(0)) {
            Some(next) if !suggestions.is_empty() => {
                self.act_in_query(Action::Suggest(next % suggestions.len()));
            }
            Some(_) => {}
            None => {
                self.query.remember();
                self.notice = Some("Kept. Esc clears the box; Ctrl-P brings it back.".into());
            }
        }
    }

    fn ask_class_to_teach(&mut self) {
        match &self.shown {
            Some(shown) if self.data().is_some() && !self.query.is_empty() => {
                let texts = self.query.texts(&shown.model);
                let texts = texts.into_iter().map(|text| text.trim().to_owned()).collect();
                let class = shown.classes.name(self.query.selected(&shown.model)).to_owned();
                self.ask_class(super::Purpose::Teach(texts), &class);
            }
            Some(_) if self.data().is_some() => {
                self.notice = Some("Type a text to teach first.".into())
            }
            _ => self.notice = Some(self.why_no_rows()),
        }
    }
}
