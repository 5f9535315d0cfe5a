//! Relabelling and teaching. The source is never changed: corrections are a list laid over it, so
//! undoing one is dropping it from the list.

use bayeslens::Correction;

use super::{App, Chooser, Dialog, Purpose};
use crate::display::clip;
use crate::tui::tasks::Slot;

#[derive(Default)]
pub struct Corrections {
    /// Each with a number that is never used again, and so names the list that it ends.
    made: Vec<(u64, Correction)>,
    last_number: u64,
    saved_revision: u64,
}

impl Corrections {
    pub fn len(&self) -> usize {
        self.made.len()
    }

    pub fn list(&self) -> Vec<Correction> {
        self.made.iter().map(|(_, correction)| correction.clone()).collect()
    }

    pub fn revision(&self) -> u64 {
        self.made.last().map_or(0, |&(number, _)| number)
    }

    pub fn are_unsaved(&self) -> bool {
        !self.made.is_empty() && self.revision() != self.saved_revision
    }

    /// The class that `row` was last given.
    pub fn label(&self, row: usize) -> Option<&str> {
        self.made.iter().rev().find_map(|(_, correction)| match correction {
            Correction::Relabel { row: changed, class } if *changed == row => Some(class.as_str()),
            _ => None,
        })
    }

    pub(super) fn clear(&mut self) {
        self.made.clear();
    }

    pub(super) fn mark_saved(&mut self, revision: u64) {
        self.saved_revision = revision;
    }
}

fn describe(correction: &Correction) -> String {
    match correction {
        Correction::Relabel { class, .. } => format!("relabelled the row as {}", clip(class, 24)),
        Correction::Teach { texts, class } => {
            format!("taught “{}” to {}", clip(&texts.join(" "), 24), clip(class, 24))
        }
    }
}

impl App {
    pub(super) fn ask_class(&mut self, purpose: Purpose, likely: &str) {
        // The file on its way in would sweep the correction away unasked.
        if self.tasks.progress(Slot::Load).is_some() {
            self.notice = Some("Another file is being opened.".into());
        } else if let Some(shown) = &self.shown {
            let classes = shown.model.classes().to_vec();
            self.dialog = Some(Dialog::Choose(Chooser::new(purpose, classes, likely)));
        }
    }

    pub(super) fn correct(&mut self, correction: Correction) {
        self.notice = Some(format!("You {}. Ctrl-X undoes it.", describe(&correction)));
        self.corrections.last_number += 1;
        self.corrections.made.push((self.corrections.last_number, correction));
        self.retrain();
    }

    pub(super) fn undo(&mut self) {
        self.notice = Some(match self.corrections.made.pop() {
            Some((_, correction)) => format!("Undone: {}.", describe(&correction)),
            None => return self.notice = Some("There is no correction to undo.".into()),
        });
        self.retrain();
    }
}
