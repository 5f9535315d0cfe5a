//! The state of the Errors view: a cell of the confusion matrix, and how cells are written.

use super::{App, RowList};
use crate::tui::cursor::Cursor;
use crate::tui::keys::Action;
use crate::tui::session::Shown;

/// What a matrix cell's figure is a share of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shares {
    #[default]
    Counts,
    OfRow,
    OfColumn,
}

#[derive(Default)]
pub struct Errors {
    /// The actual and the predicted class, once the user has chosen.
    pub cell: Option<(usize, usize)>,
    pub shares: Shares,
    pub rows: Cursor,
    pub columns: Cursor,
    /// The scroll, down and across, of the small matrix in other views.
    pub glance: (Cursor, Cursor),
}

impl Errors {
    /// The selected cell: at first the worst confusion.
    pub fn selected(&self, shown: &Shown) -> (usize, usize) {
        self.cell
            .or(shown.worst.first().map(|cell| (cell.actual, cell.predicted)))
            .unwrap_or_default()
    }

    /// The selected cell's place among the worst confusions.
    pub fn place(&self, shown: &Shown) -> Option<usize> {
        shown.worst.iter().position(|cell| (cell.actual, cell.predicted) == self.selected(shown))
    }
}

impl App {
    pub(super) fn act_in_errors(&mut self, action: Action) {
        let Some(shown) = self.shown.clone() else { return };
        let Some(evaluation) = shown.evaluation() else { return };
        let (errors, classes) = (&mut self.errors, evaluation.classes.len());
        let selected = errors.selected(&shown);
        (errors.rows.at, errors.columns.at) = selected;
        match action {
            Action::PointAt(a, p) if (a, p) != selected => errors.cell = Some((a, p)),
            Action::Enter | Action::PointAt(..) => match shown.trained() {
                Some(_) => self.open_list(RowList::of_cell(shown, selected)),
                None => self.notice = Some(self.why_no_rows()),
            },
            Action::Toggle => {
                errors.shares = match errors.shares {
                    Shares::Counts => Shares::OfRow,
                    Shares::OfRow => Shares::OfColumn,
                    Shares::OfColumn => Shares::Counts,
                };
            }
            Action::Worst => {
                let next = errors.place(&shown).and_then(|at| shown.worst.get(at + 1));
                errors.cell = next.map(|cell| (cell.actual, cell.predicted));
            }
            _ => {
                match action {
                    Action::Side(by) => errors.columns.follow(Action::Step(by), classes),
                    _ => errors.rows.follow(action, classes),
                }
                errors.cell = Some((errors.rows.at, errors.columns.at));
            }
        }
    }
}
