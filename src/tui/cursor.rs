//! A place in a list that may be longer than its panel.

use std::cell::Cell;
use std::ops::Range;

use super::keys::Action;

/// The selected item, and which part of the list was last drawn. Only drawing knows a panel's
/// height, so that part is remembered through a shared reference.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub at: usize,
    top: Cell<usize>,
    height: Cell<usize>,
}

impl Cursor {
    pub fn new(at: usize) -> Self {
        Self { at, ..Self::default() }
    }

    /// Follows a step, page or click in a list of `len` items; other actions are ignored.
    pub fn follow(&mut self, action: Action, len: usize) {
        let target = match action {
            Action::Step(by) => self.at.saturating_add_signed(by),
            Action::Page(by) => self.at.saturating_add_signed(by * self.page()),
            Action::Point(at) => at,
            _ => self.at,
        };
        self.at = target.min(len.saturating_sub(1));
    }

    /// Scrolls a text that has no selection; see [`Cursor::scrolled`].
    pub fn scroll(&mut self, action: Action) {
        let by = match action {
            Action::Step(by) => by,
            Action::Page(by) => by * self.page(),
            _ => 0,
        };
        self.top.set(self.top.get().saturating_add_signed(by));
    }

    /// The items to draw in `height` rows, scrolled as little as keeps the selection in sight.
    pub fn window(&self, len: usize, height: usize) -> Range<usize> {
        self.window_at(self.at, len, height)
    }

    /// As [`Cursor::window`], for a selection that is kept elsewhere.
    pub fn window_at(&self, at: usize, len: usize, height: usize) -> Range<usize> {
        let top = self.top.get();
        let nearest = top.max((at + 1).saturating_sub(height)).min(at);
        // After a jump there is no place to keep, so the selection goes to the middle.
        self.top.set(if nearest.abs_diff(top) > 2 {
            at.saturating_sub(height / 2)
        } else {
            nearest
        });
        self.scrolled(len, height)
    }

    /// The lines to draw in `height` rows of a text of `len` lines.
    pub fn scrolled(&self, len: usize, height: usize) -> Range<usize> {
        let top = self.top.get().min(len.saturating_sub(height));
        self.top.set(top);
        self.height.set(height);
        top..len.min(top + height)
    }

    /// How many rows the list was last drawn in.
    pub fn height(&self) -> usize {
        self.height.get()
    }

    fn page(&self) -> isize {
        self.height.get().max(1) as isize
    }
}

/// The index `by` places from `at` in a ring of `len`.
pub fn cycle(at: usize, by: isize, len: usize) -> usize {
    (at as isize + by).rem_euclid(len.max(1) as isize) as usize
}
