//! Lists of rows: a matrix cell's, a word's, or the audit's. All open, relabel and query alike.

use std::ops::Range;
use std::sync::Arc;

use bayeslens::{Explanation, Model, Status, WordScore};

use super::{App, Purpose, View};
use crate::tui::cursor::Cursor;
use crate::tui::editor::MAX_CHARS;
use crate::tui::jobs;
use crate::tui::keys::Action;
use crate::tui::session::Shown;
use crate::tui::tasks::Slot;

#[derive(Clone, Debug)]
pub struct Item {
    pub row: usize,
    /// The class that a model which had not seen the row gave it, and how surely.
    pub guess: Option<(usize, f64)>,
    /// The column and bytes of a word to point out.
    pub mark: Option<(usize, Range<usize>)>,
}

impl Item {
    pub fn guessed(row: usize, class: usize, probability: f64) -> Self {
        Self { row, guess: Some((class, probability)), mark: None }
    }

    /// A row with the first use of `word` marked.
    pub fn using(row: usize, word: &WordScore, model: &Model, texts: &[&str]) -> Self {
        let starts = texts.iter().map(|text| &text[..text.floor_char_boundary(MAX_CHARS)]);
        let Explanation { tokens, features, .. } = model.explain(&starts.collect::<Vec<_>>());
        let is_it =
            |status| matches!(status, Status::Known(at) if features[at].feature == word.feature);
        let token = tokens.into_iter().find(|token| is_it(token.status));
        // A phrase of a script without spaces is no single token.
        let phrase = || {
            let found = |(column, text): (usize, &&str)| Some((column, text.find(&word.word)?));
            let (column, at) = texts.iter().enumerate().find_map(found)?;
            Some((column, at..at + word.word.len()))
        };
        Self {
            row,
            guess: None,
            mark: token.map(|token| (token.column, token.span)).or_else(phrase),
        }
    }
}

pub enum Subject {
    /// An actual and a predicted class.
    Cell(usize, usize),
    Word(String),
    Suspects,
    FailedAudit(String),
}

pub struct RowList {
    pub subject: Subject,
    /// The result that the items came from, which may lag behind the app's.
    pub shown: Arc<Shown>,
    pub items: Vec<Item>,
    pub cursor: Cursor,
    /// The scroll of the selected row's text, while it fills the view.
    pub open: Option<Cursor>,
    reading: Option<(usize, Explanation)>,
}

impl RowList {
    pub(super) fn new(subject: Subject, shown: Arc<Shown>, items: Vec<Item>) -> Self {
        Self { subject, shown, items, cursor: Cursor::default(), open: None, reading: None }
    }

    pub(super) fn of_cell(shown: Arc<Shown>, (actual, predicted): (usize, usize)) -> Self {
        let answers = shown.trained().into_iter().flat_map(|trained| &trained.answers);
        let mut answers: Vec<_> =
            answers.filter(|a| a.actual == actual && a.predicted == Some(predicted)).collect();
        answers.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let items =
            answers.iter().map(|a| Item::guessed(a.row, predicted, a.probability)).collect();
        Self::new(Subject::Cell(actual, predicted), shown, items)
    }

    pub fn selected(&self) -> Option<&Item> {
        self.items.get(self.cursor.at)
    }

    /// The model's working for the selected row, once a job has done it.
    pub fn reading(&self) -> Option<&Explanation> {
        let (row, explanation) = self.reading.as_ref()?;
        (*row == self.selected()?.row).then_some(explanation)
    }

    /// Stays on the same row as `old`, or else at the same place, where the next row now is.
    fn take_over(mut self, old: Self) -> Self {
        let row = old.selected().map(|item| item.row);
        let same = self.items.iter().position(|item| Some(item.row) == row);
        self.open = old.open.filter(|_| same.is_some());
        self.cursor = old.cursor;
        self.cursor.follow(Action::Point(same.unwrap_or(self.cursor.at)), self.items.len());
        self
    }
}

impl App {
    /// The list of rows on screen.
    pub fn list(&self) -> Option<&RowList> {
        self.lists[self.view as usize].as_ref()
    }

    pub(super) fn open_list(&mut self, list: RowList) {
        self.tasks.forget(Slot::Row);
        self.lists[self.view as usize] = Some(list);
    }

    pub(super) fn list_suspects(&mut self, shown: Arc<Shown>, items: Result<Vec<Item>, String>) {
        let list = match items {
            Ok(items) => RowList::new(Subject::Suspects, shown, items),
            Err(error) => RowList::new(Subject::FailedAudit(error), shown, Vec::new()),
        };
        let slot = &mut self.lists[View::Audit as usize];
        *slot = Some(match slot.take() {
            Some(old) => list.take_over(old),
            None => list,
        });
        self.tasks.forget(Slot::Row);
    }

    /// Brings the lists up to date with a new result. The audit's is redone when next in sight.
    pub(super) fn refresh_lists(&mut self, shown: &Arc<Shown>) {
        let errors = &mut self.lists[View::Errors as usize];
        *errors = errors.take().and_then(|old| {
            let Subject::Cell(actual, predicted) = old.subject else { return None };
            let same = |class| shown.classes.find(old.shown.classes.name(class));
            let cell = same(actual).zip(same(predicted))?;
            Some(RowList::of_cell(shown.clone(), cell).take_over(old))
        });
        if self.view != View::Words {
            self.lists[View::Words as usize] = None;
        }
    }

    pub(super) fn row_read(&mut self, row: usize, explanation: Explanation) {
        if let Some(list) = &mut self.lists[self.view as usize] {
            list.reading = Some((row, explanation));
        }
    }

    pub(super) fn act_in_list(&mut self, action: Action) {
        let slot = &mut self.lists[self.view as usize];
        let Some(list) = slot else { return };
        let (shown, item) = (list.shown.clone(), list.selected().cloned());
        match (action, &mut list.open, item, shown.trained()) {
            (Action::Back, Some(_), ..) => list.open = None,
            (Action::Back, ..) if self.view != View::Audit => *slot = None,
            (Action::Enter, Some(_), Some(item), Some(trained)) => {
                list.open = None;
                self.notice = self.query.set(&trained.rows.texts(item.row)).err();
                self.view = View::Classify;
            }
            (Action::Enter, None, Some(_), _) => list.open = Some(Cursor::default()),
            (Action::Point(at), None, ..) if at == list.cursor.at => {
                self.act_in_list(Action::Enter)
            }
            (Action::Label, _, Some(item), Some(trained)) => {
                let label = trained.rows.label(item.row);
                let likely = item.guess.map_or(label, |(class, _)| shown.classes.name(class));
                self.ask_class(Purpose::Relabel(item.row), likely);
            }
            (_, Some(scroll), ..) => scroll.scroll(action),
            _ => list.cursor.follow(action, list.items.len()),
        }
    }

    pub(super) fn want_audit(&mut self) {
        if self.view != View::Audit || !self.is_settled() {
            return self.tasks.cancel(Slot::Audit);
        }
        if let (Some(experiment), Some(shown)) = (self.experiment(), &self.shown) {
            let work = || jobs::audit(experiment, shown.clone());
            self.tasks.want(Slot::Audit, self.serial.to_string(), work);
        }
    }

    pub(super) fn want_row(&mut self) {
        let list = self.lists[self.view as usize].as_ref();
        let Some((list, item)) = list.and_then(|list| Some((list, list.selected()?))) else {
            return self.tasks.forget(Slot::Row);
        };
        let question = format!("{} {:?} {}", self.serial, self.view, item.row);
        self.tasks.want(Slot::Row, question, || jobs::read_row(list.shown.clone(), item.row));
    }
}
