//! The column picker: first the label, then the text.

use std::sync::Arc;

use anyhow::{Error, Result};
use bayeslens::data::{Ambiguous, ColumnProfile, Columns};

use super::App;
use crate::tui::cursor::Cursor;
use crate::tui::jobs;
use crate::tui::keys::Action;
use crate::tui::session::{Data, Tables};
use crate::tui::tasks::Slot;

#[derive(Clone)]
pub struct Picker {
    pub tables: Arc<Tables>,
    pub profiles: Vec<ColumnProfile>,
    /// Why the last choice would not do.
    pub problem: Option<String>,
    /// Set once the first step is done.
    pub label: Option<usize>,
    /// In the order in which they were marked.
    pub text: Vec<usize>,
    pub cursor: Cursor,
    exact_labels: bool,
}

impl Picker {
    /// Starts from the columns in use.
    pub fn over(data: &Data) -> Self {
        let label = Some(data.dataset.label_column().into());
        let text = data.dataset.text_columns().to_vec();
        Self::new(data.tables.clone(), &Columns { label, text, ..data.columns.clone() })
    }

    /// Starts from columns that failed, or hands `error` back if no others could do better.
    pub fn after(error: Error, tables: Arc<Tables>, columns: &Columns) -> Result<Self> {
        if tables.table.is_empty() || tables.table.columns().len() < 2 {
            return Err(error);
        }
        Ok(match error.downcast_ref::<Ambiguous>() {
            Some(ambiguous) if !ambiguous.labels.is_empty() => Self::new(tables, &ambiguous.guess),
            _ => Self { problem: Some(format!("{error:#}")), ..Self::new(tables, columns) },
        })
    }

    fn new(tables: Arc<Tables>, columns: &Columns) -> Self {
        let profiles = tables.table.profiles();
        let find = |name: &String| {
            let numbered =
                || name.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < profiles.len());
            profiles.iter().position(|profile| profile.name == *name).or_else(numbered)
        };
        let likely = || profiles.iter().position(|profile| profile.label_candidate);
        let cursor =
            Cursor::new(columns.label.as_ref().and_then(find).or_else(likely).unwrap_or(0));
        let mut text: Vec<usize> = columns.text.iter().filter_map(find).collect();
        if text.is_empty() {
            text.extend((0..profiles.len()).filter(|&at| profiles[at].text_candidate));
        }
        let exact_labels = columns.exact_labels;
        Self { tables, profiles, problem: None, label: None, text, cursor, exact_labels }
    }

    fn toggle(&mut self) {
        let at = self.cursor.at;
        if self.text.contains(&at) {
            self.text.retain(|&column| column != at);
        } else if self.label.is_some_and(|label| label != at) {
            self.text.push(at);
        }
    }
}

impl App {
    /// Returns whether the picker stays open.
    pub(super) fn act_in_picker(&mut self, picker: &mut Picker, action: Action) -> bool {
        match (action, picker.label) {
            (Action::Back, None) => {
                self.unanswered = self.data().is_none().then(|| Box::new(picker.clone()));
                return false;
            }
            (Action::Back, Some(label)) => (picker.label, picker.cursor.at) = (None, label),
            (Action::Enter, None) => {
                let label = picker.cursor.at;
                picker.label = Some(label);
                picker.text.retain(|&column| column != label);
                picker.cursor.at = picker.text.first().copied().unwrap_or(usize::from(label == 0));
            }
            (Action::Enter, Some(label)) => {
                if picker.text.is_empty() {
                    picker.toggle();
                }
                if picker.text.is_empty() {
                    return true;
                }
                let name = |&column: &usize| picker.profiles[column].name.clone();
                let (label, text) = (Some(name(&label)), picker.text.iter().map(name).collect());
                let columns = Columns { label, text, exact_labels: picker.exact_labels };
                self.tasks.start(Slot::Load, jobs::choose_columns(picker.tables.clone(), columns));
                return false;
            }
            (Action::Toggle, Some(_)) => picker.toggle(),
            (Action::Point(at), Some(_)) => {
                picker.cursor.at = at;
                picker.toggle();
            }
            _ => picker.cursor.follow(action, picker.profiles.len()),
        }
        true
    }
}
