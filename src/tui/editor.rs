//! A one-line text box: readline editing, paste, and a bound on its length.

use tui_input::{Input, InputRequest};

use super::keys::Action;

/// Longer than any real document, and short enough to classify between two keys.
pub const MAX_CHARS: usize = 200_000;

#[derive(Clone, Debug, Default)]
pub struct Editor(Input);

impl Editor {
    pub fn new(text: &str) -> Self {
        let mut editor = Self::default();
        editor.paste(text);
        editor
    }

    pub fn text(&self) -> &str {
        self.0.value()
    }

    /// The cursor's place in [`Editor::text`], in bytes.
    pub fn cursor(&self) -> usize {
        self.text().char_indices().nth(self.0.cursor()).map_or(self.text().len(), |(at, _)| at)
    }

    /// Applies an editing action, and tells whether the text changed.
    pub fn edit(&mut self, action: Action) -> bool {
        let Action::Edit(request) = action else { return false };
        self.0.handle(request).is_some_and(|changed| changed.value)
    }

    /// Inserts `text` in one step, with breaks and tabs as spaces. False if it had to be cut.
    pub fn paste(&mut self, text: &str) -> bool {
        let room = MAX_CHARS.saturating_sub(self.text().chars().count());
        let mut letters = text.chars().map(|c| if c.is_control() { ' ' } else { c });
        let pasted: String = letters.by_ref().take(room).collect();
        let (before, after) = self.text().split_at(self.cursor());
        let cursor = self.0.cursor() + pasted.chars().count();
        self.0 = Input::new([before, &pasted, after].concat());
        self.0.handle(InputRequest::SetCursor(cursor));
        letters.next().is_none()
    }
}
