//! Runs of neighbouring words as features. A phrase is keyed by two ids: the word or phrase that
//! it extends, and its last word. A word that opens or closes a text is a phrase too, with a mark
//! in place of the last word.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::table::{BATCH, Table};
use super::{Jagged, Recipe, UNKNOWN, batches};
use crate::progress::{Cancelled, Progress};

/// Which end of a text a word stands at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    First,
    Last,
}

const EDGES: [Edge; 2] = [Edge::First, Edge::Last];

/// The phrases that training kept. Their ids follow the words'.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Phrases {
    words: u32,
    parts: Vec<(u32, u32)>,
    #[serde(skip)]
    index: OnceLock<Table<(u32, u32)>>,
}

impl Phrases {
    /// Keeps the phrases that the recipe asks for. Each of `texts` holds ids below `words`, or
    /// [`UNKNOWN`].
    pub fn learn(
        texts: impl Iterator<Item = impl Iterator<Item = u32>>,
        words: usize,
        recipe: &Recipe,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut phrases = Self { words: words as u32, ..Self::default() };
        let (mut stream, mut edges) = (Vec::new(), Vec::new());
        for text in texts.take_while(|_| recipe.ngrams > 1 || recipe.edges) {
            progress.check()?;
            let start = stream.len();
            stream.extend(text);
            edges.extend(phrases.edge_parts(&stream[start..]).filter(|_| recipe.edges));
            // No phrase runs from one text into the next.
            stream.push(UNKNOWN);
        }
        let mut extended: Option<Vec<u32>> = None;
        for length in 2..=recipe.ngrams {
            let starts = extended.as_deref().unwrap_or(&stream);
            let lasts = stream.get(length - 1..).unwrap_or_default();
            phrases.add(
                starts.iter().copied().zip(lasts.iter().copied()),
                recipe.min_count,
                progress,
            )?;
            if length < recipe.ngrams {
                let mut starts = starts[..lasts.len()].to_vec();
                phrases.extend(&mut starts, lasts);
                extended = Some(starts);
            }
        }
        if recipe.edges {
            phrases.add(edges.iter().copied(), recipe.min_count, progress)?;
        }
        Ok(phrases)
    }

    /// Keeps the pairs that occur `min_count` times. Sorting them by their start, and counting
    /// each start's followers in one small array, beats hashing every pair.
    fn add(
        &mut self,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        min_count: u32,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        let whole = pairs.filter(|&(start, last)| start != UNKNOWN && last != UNKNOWN);
        let followers = Jagged::group(self.words as usize + self.len(), whole);
        let lasts = self.words as usize + EDGES.len();
        self.index.take();
        self.parts.par_extend(batches(followers.len()).into_par_iter().flat_map_iter(|starts| {
            let (mut counts, mut kept) = (vec![0u32; lasts], Vec::new());
            for start in starts.take_while(|_| !progress.is_cancelled()) {
                let lasts = followers.get(start);
                for &last in lasts {
                    counts[last as usize] += 1;
                    if counts[last as usize] == min_count {
                        kept.push((start as u32, last));
                    }
                }
                lasts.iter().for_each(|&last| counts[last as usize] = 0);
            }
            kept
        }));
        progress.check()
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    pub(super) fn index(&self) -> &Table<(u32, u32)> {
        self.index.get_or_init(|| Table::new(self.parts.iter().copied(), self.words, self.len()))
    }

    fn find(&self, parts: (u32, u32)) -> u32 {
        self.index().find(parts, self.index().ask(parts), |_| true).unwrap_or(UNKNOWN)
    }

    /// Turns each of `starts` into the phrase that it makes with its word of `lasts`, or [`UNKNOWN`].
    pub fn extend(&self, starts: &mut [u32], lasts: &[u32]) {
        let (index, mut homes) = (self.index(), [0; BATCH]);
        for (starts, lasts) in starts.chunks_mut(BATCH).zip(lasts.chunks(BATCH)) {
            for ((&start, &last), home) in starts.iter().zip(lasts).zip(&mut homes) {
                *home = index.ask((start, last));
            }
            for ((start, &last), &home) in starts.iter_mut().zip(lasts).zip(&homes) {
                *start = index.find((*start, last), home, |_| true).unwrap_or(UNKNOWN);
            }
        }
    }

    fn edge_parts(&self, text: &[u32]) -> impl Iterator<Item = (u32, u32)> + use<> {
        text.first().copied().into_iter().chain(text.last().copied()).zip(self.words..)
    }

    /// The phrases that a text's first and last words make with its edges, or [`UNKNOWN`].
    pub fn edges(&self, text: &[u32]) -> impl Iterator<Item = u32> {
        self.edge_parts(text).map(|parts| self.find(parts))
    }

    /// The edge that a phrase marks, if it marks one.
    pub fn edge(&self, feature: u32) -> Option<Edge> {
        let &(_, last) = self.parts.get(feature.checked_sub(self.words)? as usize)?;
        EDGES.get(last.checked_sub(self.words)? as usize).copied()
    }

    /// What a phrase extends, and its last word or its edge's mark.
    pub fn parts(&self, phrase: u32) -> (u32, u32) {
        self.parts[(phrase - self.words) as usize]
    }

    /// A copy sorted by length and then by parts, given each word's new id, with each phrase's old id.
    pub fn sorted(&self, mut new_ids: Vec<u32>) -> (Self, Vec<u32>) {
        let (mut sorted, mut order) = (Self { words: self.words, ..Self::default() }, Vec::new());
        new_ids.resize(new_ids.len() + self.len(), UNKNOWN);
        let mut waiting: Vec<u32> = (self.words..new_ids.len() as u32).collect();
        while !waiting.is_empty() {
            // A phrase can be placed once the one that it extends has been.
            let ready = waiting.extract_if(.., |id| new_ids[self.parts(*id).0 as usize] != UNKNOWN);
            let renumber = |id| {
                let (start, last) = self.parts(id);
                let last = if last < self.words { new_ids[last as usize] } else { last };
                ((new_ids[start as usize], last), id)
            };
            let mut ready: Vec<_> = ready.map(renumber).collect();
            ready.par_sort_unstable();
            for (parts, id) in ready {
                new_ids[id as usize] = self.words + sorted.len() as u32;
                sorted.parts.push(parts);
                order.push(id);
            }
        }
        (sorted, order)
    }

    /// The words of a phrase, in order; a word gives itself.
    pub fn words(&self, mut feature: u32) -> Vec<u32> {
        let mut words = Vec::new();
        while feature >= self.words {
            let (start, last) = self.parts(feature);
            words.extend((last < self.words).then_some(last));
            feature = start;
        }
        words.push(feature);
        words.reverse();
        words
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self, words: usize) -> bool {
        let sound = |(&(start, last), id): (&(u32, u32), usize)| {
            let is_edge = (start as usize) < words && (last as usize) < words + EDGES.len();
            is_edge
                || ((start as usize) < id && (last as usize) < words && self.edge(start).is_none())
        };
        self.words as usize == words && self.parts.iter().zip(words..).all(sound)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::WordRules;

    #[test]
    fn phrases_need_their_count_and_never_cross_a_gap_or_the_end_of_a_text() {
        let texts = [&[0, 1, 2][..], &[0, 1, 2, 0, UNKNOWN, 2], &[], &[0]];
        let words = WordRules::default();
        let recipe =
            Recipe { words, weights: vec![], ngrams: 3, edges: true, pieces: false, min_count: 2 };
        let texts = texts.iter().map(|text| text.iter().copied());
        let phrases = Phrases::learn(texts, 3, &recipe, &Progress::new()).unwrap();
        let found = (3..3 + phrases.len() as u32).map(|id| (phrases.words(id), phrases.edge(id)));
        let runs = [vec![0, 1], vec![1, 2], vec![0, 1, 2]].map(|words| (words, None));
        let edges = [(vec![0], Some(Edge::First)), (vec![2], Some(Edge::Last))];
        assert_eq!(found.collect::<Vec<_>>(), [&runs[..], &edges].concat());
    }
}
