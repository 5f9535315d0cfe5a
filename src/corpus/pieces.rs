//! Runs of letters inside a word as features. They tie together misspellings, compounds and the
//! inflections that a stemmer misses.

use std::ops::{Range, RangeInclusive};

use super::batch::Batch;
use super::dictionary::Dictionary;
use crate::text;

/// In characters, the marks at a word's two ends included.
const LENGTHS: RangeInclusive<usize> = 3..=4;
/// Anything longer is a code or an address, and would only flood the vocabulary.
const LONGEST_WORD_BYTES: usize = 64;

/// Cuts words into pieces, reusing its buffers.
#[derive(Default)]
pub struct Cutter {
    marked: String,
    bounds: Vec<usize>,
}

impl Cutter {
    /// A text, and the spans in it of the word's pieces.
    pub fn cut(&mut self, word: &str) -> (&str, impl Iterator<Item = Range<usize>>) {
        let word =
            if word.len() > LONGEST_WORD_BYTES || text::is_unspaced(word) { "" } else { word };
        self.marked.clear();
        self.marked.extend(["<", word, ">"]);
        self.bounds.clear();
        self.bounds.extend(self.marked.char_indices().map(|(at, _)| at).chain([self.marked.len()]));
        // Lets the dictionary read a whole key at once.
        self.marked.push_str("                ");
        let spans = |length| self.bounds.windows(length + 1).map(move |run| run[0]..run[length]);
        (&self.marked, LENGTHS.flat_map(spans))
    }
}

/// The pieces seen at least `min_count` times in words that come with their occurrences.
pub fn learn<'a>(words: impl Iterator<Item = (&'a str, u32)>, min_count: u32) -> Dictionary {
    let mut all = Dictionary::default();
    let mut counts: Vec<u32> = Vec::new();
    let (mut cutter, mut batch, mut ids) = (Cutter::default(), Batch::default(), Vec::new());
    for (word, occurrences) in words {
        let (text, spans) = cutter.cut(word);
        all.intern_spans(text, spans, &mut batch, &mut ids);
        counts.resize(all.len(), 0);
        for id in ids.drain(..) {
            counts[id as usize] = counts[id as usize].saturating_add(occurrences);
        }
    }
    let kept = all.iter().zip(counts).filter(|&(_, count)| count >= min_count);
    Dictionary::of_distinct(kept.map(|(piece, _)| piece))
}

#[cfg(test)]
mod tests {
    #[test]
    fn pieces_are_cut_at_characters_and_counted_by_occurrence() {
        let pieces = super::learn([("thé", 1), ("thés", 1), ("or", 2)].into_iter(), 2);
        let pieces: Vec<_> = pieces.iter().collect();
        assert_eq!(pieces, ["<th", "thé", "<thé", "<or", "or>", "<or>"]);
    }
}
