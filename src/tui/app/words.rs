//! The state of the Words view: every class's top ten, and one class's whole vocabulary.

use std::sync::Arc;

use bayeslens::{Rank, WordScore};

use super::{App, Item, RowList, Subject, View};
use crate::tui::cursor::{Cursor, cycle};
use crate::tui::editor::Editor;
use crate::tui::jobs;
use crate::tui::keys::Action;
use crate::tui::tasks::Slot;

#[derive(Default)]
pub struct Words {
    pub class: Cursor,
    /// The selected place in that class's column.
    pub place: Cursor,
    pub open: Option<Vocabulary>,
    /// Rows that use the selected word of the vocabulary.
    pub uses: Option<Vec<Item>>,
}

#[derive(Default)]
pub struct Vocabulary {
    pub filter: Editor,
    pub rank: Rank,
    pub cursor: Cursor,
    /// The class's words in `rank` order, once a job has listed them.
    pub words: Option<Arc<[WordScore]>>,
    /// The places in `words` of those that pass the filter.
    pub matches: Vec<usize>,
}

impl Vocabulary {
    pub fn get(&self, at: usize) -> Option<&WordScore> {
        self.words.as_ref()?.get(*self.matches.get(at)?)
    }

    pub fn selected(&self) -> Option<&WordScore> {
        self.get(self.cursor.at)
    }
}

impl Words {
    pub const TOP: usize = 10;

    /// Stays with the same class in a new model, whose words have other ids.
    pub(super) fn follow(&mut self, class: Option<usize>) {
        self.class.at = class.unwrap_or(0);
        self.uses = None;
        self.open.iter_mut().for_each(|vocabulary| vocabulary.words = None);
    }

    pub(super) fn listed(&mut self, words: Arc<[WordScore]>, matches: Vec<usize>) {
        if let Some(vocabulary) = &mut self.open {
            vocabulary.cursor.at = vocabulary.cursor.at.min(matches.len().saturating_sub(1));
            (vocabulary.words, vocabulary.matches) = (Some(words), matches);
        }
    }

    pub(super) fn paste(&mut self, text: &str) {
        let vocabulary = self.open.get_or_insert_default();
        vocabulary.filter.paste(text);
        vocabulary.cursor.at = 0;
    }
}

impl App {
    pub(super) fn act_in_words(&mut self, action: Action) {
        let Some(shown) = &self.shown else { return };
        let words = &mut self.words;
        let Some(vocabulary) = &mut words.open else {
            let classes = shown.model.classes().len();
            match action {
                Action::Side(by) => words.class.at = cycle(words.class.at, by, classes),
                Action::Page(_) => words.class.follow(action, classes),
                Action::PointAt(place, class)
                    if (place, class) != (words.place.at, words.class.at) =>
                {
                    (words.place.at, words.class.at) = (place, class);
                }
                Action::Enter | Action::PointAt(..) => {
                    let cursor = Cursor::new(words.place.at);
                    words.open = Some(Vocabulary { cursor, ..Vocabulary::default() });
                }
                Action::Edit(tui_input::InputRequest::InsertChar(letter)) => {
                    words.paste(&letter.to_string());
                }
                _ => {}
            }
            let room = words.place.height().max(1);
            let listed = shown.model.top_words(words.class.at, Rank::Confident, room).len();
            let step = if matches!(action, Action::Step(_)) { action } else { Action::Step(0) };
            return words.place.follow(step, listed);
        };
        match action {
            Action::Edit(_) if vocabulary.filter.edit(action) => vocabulary.cursor.at = 0,
            Action::Back if vocabulary.filter.text().is_empty() => words.open = None,
            Action::Back => (vocabulary.filter, vocabulary.cursor.at) = Default::default(),
            Action::Side(by) => {
                vocabulary.rank = Rank::ALL[cycle(vocabulary.rank as usize, by, Rank::ALL.len())];
                (vocabulary.words, vocabulary.cursor.at) = (None, 0);
            }
            Action::Enter => self.list_uses(),
            _ => vocabulary.cursor.follow(action, vocabulary.matches.len()),
        }
    }

    fn list_uses(&mut self) {
        let word = self.words.open.as_ref().and_then(Vocabulary::selected);
        match (&self.shown, word) {
            (Some(shown), Some(word)) if shown.trained().is_some() => {
                let subject = Subject::Word(word.word.clone());
                let items = self.words.uses.clone().unwrap_or_default();
                self.open_list(RowList::new(subject, shown.clone(), items));
            }
            (_, None) => {}
            _ => self.notice = Some(self.why_no_rows()),
        }
    }

    pub(super) fn found_uses(&mut self, items: Vec<Item>) {
        // Enter may have come first.
        if let Some(list) =
            self.lists[View::Words as usize].as_mut().filter(|list| list.items.is_empty())
        {
            list.items.clone_from(&items);
        }
        self.words.uses = Some(items);
    }

    pub(super) fn want_words(&mut self) {
        let (Some(shown), Some(vocabulary)) = (&self.shown, &self.words.open) else {
            return self.tasks.forget(Slot::Vocabulary);
        };
        let (order, filter) = ((self.words.class.at, vocabulary.rank), vocabulary.filter.text());
        self.tasks.want(Slot::Vocabulary, format!("{} {order:?} {filter}", self.serial), || {
            jobs::vocabulary(shown.model.clone(), order, vocabulary.words.clone(), filter.into())
        });
        let Some(word) = vocabulary.selected().filter(|_| self.view == View::Words) else {
            return self.tasks.forget(Slot::Uses);
        };
        let question = format!("{} {}", self.serial, word.feature);
        if self.tasks.want(Slot::Uses, question, || jobs::uses(shown.clone(), word.clone())) {
            self.words.uses = None;
        }
    }
}
