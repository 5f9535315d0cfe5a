//! Strings numbered in order of arrival. Every word of every row is looked up here.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use multiversion::multiversion;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Key};
use super::jagged::batches;
use super::strings::Strings;
use super::table::{self, BATCH, Table};
use crate::text::for_each_token;

/// Stands in an id's place for a string that was dropped. It is also the empty string's id.
pub const REMOVED: u32 = table::NO_ID;
/// Stands in an id's place for a word that training never saw, or saw too seldom.
pub const UNKNOWN: u32 = u32::MAX - 1;

/// Distinct strings and their ids.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dictionary {
    strings: Strings,
    /// Built on the first look-up: many dictionaries are only ever read by id.
    #[serde(skip)]
    index: OnceLock<Table<Key>>,
}

/// A dictionary made from another, and the new id of each old string, or [`REMOVED`].
#[derive(Debug, Default)]
pub struct Mapped {
    pub dictionary: Dictionary,
    pub ids: Vec<u32>,
}

impl Strings {
    fn index(&self, capacity: usize) -> Table<Key> {
        Table::new(self.spans().map(|span| Key::new(&self.text, span)), 0, capacity)
    }

    /// For the few words that are long, new or away from home.
    #[cold]
    fn find_or_add(&mut self, index: &mut Table<Key>, key: Key, home: u32, string: &str) -> u32 {
        index.find(key, home, |id| self.get(id) == string).unwrap_or_else(|| {
            let id = self.push(string);
            index.insert(key, id);
            id
        })
    }
}

impl Dictionary {
    pub fn with_capacity(strings: usize) -> Self {
        Self { strings: Strings::default(), index: Strings::default().index(strings).into() }
    }

    /// From strings known to be distinct.
    pub fn of_distinct<'a>(distinct: impl Iterator<Item = &'a str>) -> Self {
        let mut strings = Strings::default();
        for string in distinct {
            strings.push(string);
        }
        Self { strings, index: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.strings.len()
    }

    pub fn ids(&self) -> Range<u32> {
        0..self.len() as u32
    }

    #[inline]
    pub fn get(&self, id: u32) -> &str {
        self.strings.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.strings.spans().map(|span| &self.strings.text[span])
    }

    pub(super) fn index(&self) -> &Table<Key> {
        // With room to spare, since more strings may follow.
        self.index.get_or_init(|| self.strings.index(self.len() * 4 / 3))
    }

    /// The id of `text[span]`, if it has one.
    pub fn find(&self, text: &str, span: Range<usize>) -> Option<u32> {
        let (index, key) = (self.index(), Key::new(text, span.clone()));
        index.find(key, index.ask(key), |id| self.get(id) == &text[span.clone()])
    }

    /// Appends the ids of some of `strings`, or [`UNKNOWN`].
    pub fn find_all(
        &self,
        strings: &Strings,
        part: Range<usize>,
        batch: &mut Batch,
        ids: &mut Vec<u32>,
    ) {
        let (index, text) = (self.index(), &strings.text);
        let mut spans = part.map(|at| strings.span(at as u32));
        while let Some(len) = batch.fill(&mut spans) {
            ids.extend(batch.ask(text, len, index).map(|(key, home, span)| {
                index.find(key, home, |id| self.get(id) == &text[span.clone()]).unwrap_or(UNKNOWN)
            }));
        }
    }

    /// Appends the ids of a batch's first `len` words to `ids`. A new word gets the next id.
    #[inline(never)]
    fn intern(&mut self, text: &str, batch: &mut Batch, len: usize, ids: &mut Vec<u32>) {
        // Growing moves the homes, so it cannot wait until a word turns out to be new.
        if self.len() + len > self.index().capacity() {
            self.index = self.strings.index(3 * self.len() + len).into();
        }
        let (strings, Some(index)) = (&mut self.strings, self.index.get_mut()) else { return };
        let first = ids.len();
        ids.resize(first + len, 0);
        for ((key, home, span), id) in batch.ask(text, len, index).zip(&mut ids[first..]) {
            let found = index.at_home(key, home);
            *id =
                found.unwrap_or_else(|| strings.find_or_add(index, key, home, &text[span.clone()]));
        }
    }

    /// Appends the ids of these spans of `text` to `ids`.
    pub fn intern_spans(
        &mut self,
        text: &str,
        mut spans: impl Iterator<Item = Range<usize>>,
        batch: &mut Batch,
        ids: &mut Vec<u32>,
    ) {
        while let Some(len) = batch.fill(&mut spans) {
            self.intern(text, batch, len, ids);
        }
    }

    /// The strings of all, in order of first appearance. Also gives, for each dictionary after the
    /// first, its strings' new ids.
    pub fn union(mut parts: Vec<Self>) -> (Self, Vec<Vec<u32>>) {
        let last = (parts.len() > 1).then(|| parts.pop()).flatten();
        let mut parts = parts.into_iter();
        let mut all = parts.next().unwrap_or_default();
        let absorb = |Self { strings, .. }| {
            let mut ids = Vec::with_capacity(strings.len());
            all.intern_spans(&strings.text, strings.spans(), &mut Batch::default(), &mut ids);
            ids
        };
        let mut new_ids: Vec<_> = parts.map(absorb).collect();
        // Nothing will look for the last one's strings, so they need no place in the index.
        if let Some(Self { strings, .. }) = last {
            let find = |part: Range<usize>| {
                let mut ids = Vec::with_capacity(part.len());
                all.find_all(&strings, part, &mut Batch::default(), &mut ids);
                ids
            };
            let mut ids: Vec<_> =
                batches(strings.len()).into_par_iter().flat_map_iter(find).collect();
            for (old, id) in (0..).zip(&mut ids).filter(|(_, id)| **id == UNKNOWN) {
                *id = all.strings.push(strings.get(old));
            }
            new_ids.push(ids);
        }
        all.forget_index();
        (all, new_ids)
    }

    /// Rewrites each string in parallel. `rewrite` appends the new form, or nothing to drop it.
    pub fn map(&self, rewrite: impl Fn(&str, &mut String) + Sync) -> Mapped {
        let rewritten: Vec<Strings> = batches(self.len())
            .into_par_iter()
            .map(|ids| {
                let mut strings = Strings::default();
                for id in ids {
                    rewrite(self.get(id as u32), &mut strings.text);
                    strings.close();
                }
                strings
            })
            .collect();
        let mut dictionary = Self::with_capacity(self.len());
        let mut ids = Vec::with_capacity(self.len());
        for strings in &rewritten {
            dictionary.intern_spans(
                &strings.text,
                strings.spans(),
                &mut Batch::default(),
                &mut ids,
            );
        }
        dictionary.forget_index();
        Mapped { dictionary, ids }
    }

    /// A copy of some strings, by falling `frequency` and then alphabetically, with their old ids.
    pub fn sorted(
        &self,
        ids: impl Iterator<Item = u32>,
        frequency: impl Fn(u32) -> u32,
    ) -> (Self, Vec<u32>) {
        let key = |id| (Reverse(frequency(id)), self.get(id), id);
        let mut keys: Vec<_> = ids.map(key).collect();
        keys.par_sort_unstable();
        (Self::of_distinct(keys.iter().map(|key| key.1)), keys.iter().map(|key| key.2).collect())
    }

    /// Frees the memory that only look-ups need.
    fn forget_index(&mut self) {
        self.index.take();
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self) -> bool {
        self.strings.is_sound()
    }
}

/// Appends the ids of the tokens of `text` to `ids`. Newer processors find their edges faster.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt"))]
pub fn intern_tokens(
    dictionary: &mut Dictionary,
    text: &str,
    batch: &mut Batch,
    ids: &mut Vec<u32>,
) {
    let mut len = 0;
    for_each_token(
        text,
        #[inline(always)]
        |span| {
            batch.spans[len % BATCH] = span;
            len += 1;
            if len == BATCH {
                dictionary.intern(text, batch, std::mem::take(&mut len), ids);
            }
        },
    );
    dictionary.intern(text, batch, len, ids);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_share_sixteen_bytes_stay_apart() {
        let text =
            "internationalisation internationalisatiom internationalisa internationalisation";
        let mut dictionary = Dictionary::default();
        let mut ids = Vec::new();
        dictionary.intern_spans(
            text,
            [0..20, 21..41, 42..58, 59..79].into_iter(),
            &mut Batch::default(),
            &mut ids,
        );
        assert_eq!(ids, [0, 1, 2, 0]);
        assert_eq!(dictionary.find("internationalisa", 0..16), Some(2));
    }

    #[test]
    fn a_union_numbers_strings_by_first_appearance() {
        let parts = ["a b", "c a", "d c b e"].map(|part| Dictionary::of_distinct(part.split(' ')));
        let (all, new_ids) = Dictionary::union(parts.into());
        assert_eq!(all.iter().collect::<String>(), "abcde");
        assert_eq!(new_ids, [&[2, 0][..], &[3, 2, 1, 4]]);
        assert_eq!(all.find("e", 0..1), Some(4));
    }

    #[test]
    fn mapping_merges_and_drops() {
        let dictionary = Dictionary::of_distinct(["Tea", "a", "TEA", "Milk"].into_iter());
        let mapped = dictionary.map(|word, out| {
            if word.len() > 1 {
                out.push_str(&word.to_lowercase());
            }
        });
        assert_eq!(mapped.ids, [0, REMOVED, 0, 1]);
        assert_eq!(mapped.dictionary.iter().collect::<Vec<_>>(), ["tea", "milk"]);
    }
}
