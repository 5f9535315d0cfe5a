//! Numbered strings, end to end in one allocation.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Strings {
    pub text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        &self.text[self.span(id)]
    }

    #[inline]
    pub fn span(&self, id: u32) -> Range<usize> {
        let id = id as usize;
        id.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[id]
    }

    pub fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len() as u32).map(|id| self.span(id))
    }

    /// Makes a string of the text added since the last one.
    pub fn close(&mut self) {
        self.ends.push(self.text.len());
    }

    pub fn push(&mut self, string: &str) -> u32 {
        self.text.push_str(string);
        self.close();
        self.len() as u32 - 1
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self) -> bool {
        self.ends.is_sorted() && self.ends.iter().all(|&end| self.text.is_char_boundary(end))
    }
}
