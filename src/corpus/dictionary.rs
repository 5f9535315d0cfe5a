//! Strings numbered in order of arrival. Every word of every row is looked up here.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::jagged::batches;

/// Stands in an id's place for a string that was dropped.
pub const REMOVED: u32 = u32::MAX;

/// Words under this many bytes are hashed and compared as one number. No word holds a zero byte.
const HEAD: usize = 16;

const HEAD_MASKS: [u128; HEAD + 1] = {
    let mut masks = [0; HEAD + 1];
    let mut len = 1;
    while len <= HEAD {
        masks[len] = u128::MAX >> (8 * (HEAD - len));
        len += 1;
    }
    masks
};

/// Distinct strings and their ids.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dictionary {
    strings: Strings,
    /// Built on the first look-up: many dictionaries are only ever read by id.
    #[serde(skip)]
    index: OnceLock<Index>,
}

/// A dictionary made from another, and the new id of each old string, or [`REMOVED`].
#[derive(Debug, Default)]
pub struct Mapped {
    pub dictionary: Dictionary,
    pub ids: Vec<u32>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    #[inline]
    fn get(&self, id: u32) -> &str {
        &self.text[self.span(id)]
    }

    #[inline]
    fn span(&self, id: u32) -> Range<usize> {
        let id = id as usize;
        id.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[id]
    }

    fn push(&mut self, string: &str) -> u32 {
        self.text.push_str(string);
        self.ends.push(self.text.len());
        self.ends.len() as u32 - 1
    }

    fn spans(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.ends.len() as u32).map(|id| self.span(id))
    }
}

#[derive(Debug, Default)]
struct Index {
    ids: HashTable<u32>,
    /// By id, and so with the commonest words together, where the cache keeps them.
    heads: Vec<u128>,
    hasher: DefaultHashBuilder,
}

#[derive(Clone, Copy)]
struct Key<'a> {
    head: u128,
    bytes: &'a [u8],
}

impl<'a> Key<'a> {
    /// Reads past the word's end where the text allows, and masks: no branch on its length.
    #[inline(always)]
    fn new(text: &'a str, span: Range<usize>) -> Self {
        let rest = &text.as_bytes()[span.start..];
        let head = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; HEAD];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        let len = span.end - span.start;
        Self { head: u128::from_le_bytes(head) & HEAD_MASKS[len.min(HEAD)], bytes: &rest[..len] }
    }

    #[inline(always)]
    fn hash(self, hasher: &DefaultHashBuilder) -> u64 {
        if self.is_short() { hasher.hash_one(self.head) } else { hasher.hash_one(self.bytes) }
    }

    #[inline(always)]
    fn is_short(self) -> bool {
        self.bytes.len() < HEAD
    }
}

impl Index {
    fn of(strings: &Strings) -> Self {
        let mut index = Self::with_capacity(strings.ends.len());
        strings.spans().for_each(|span| index.push(Key::new(&strings.text, span), strings));
        index
    }

    fn with_capacity(strings: usize) -> Self {
        let (ids, heads) = (HashTable::with_capacity(strings), Vec::with_capacity(strings));
        Self { ids, heads, ..Self::default() }
    }

    #[inline(always)]
    fn find(&self, key: Key, strings: &Strings) -> Option<u32> {
        if !key.is_short() {
            return self.find_long(key, strings);
        }
        self.ids.find(key.hash(&self.hasher), |&id| self.heads[id as usize] == key.head).copied()
    }

    /// Kept apart, so that the common case is small enough to inline.
    #[inline(never)]
    fn find_long(&self, key: Key, strings: &Strings) -> Option<u32> {
        let matches = |&id: &u32| strings.get(id).as_bytes() == key.bytes;
        self.ids.find(key.hash(&self.hasher), matches).copied()
    }

    /// Gives a key the next id.
    fn push(&mut self, key: Key, strings: &Strings) {
        let rehash = |&id: &u32| Key::new(&strings.text, strings.span(id)).hash(&self.hasher);
        self.ids.insert_unique(key.hash(&self.hasher), self.heads.len() as u32, rehash);
        self.heads.push(key.head);
    }
}

impl Dictionary {
    pub fn with_capacity(strings: usize) -> Self {
        Self { strings: Strings::default(), index: Index::with_capacity(strings).into() }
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
        self.strings.ends.len()
    }

    pub fn get(&self, id: u32) -> &str {
        self.strings.get(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.strings.spans().map(|span| &self.strings.text[span])
    }

    /// The id of `text[span]`, if it has one.
    #[inline(always)]
    pub fn find(&self, text: &str, span: Range<usize>) -> Option<u32> {
        let index = self.index.get_or_init(|| Index::of(&self.strings));
        index.find(Key::new(text, span), &self.strings)
    }

    /// The id of `text[span]`, which gets the next one if it is new.
    #[inline(always)]
    pub fn intern(&mut self, text: &str, span: Range<usize>) -> u32 {
        self.find(text, span.clone()).unwrap_or_else(|| self.add(text, span))
    }

    #[cold]
    fn add(&mut self, text: &str, span: Range<usize>) -> u32 {
        let id = self.strings.push(&text[span.clone()]);
        if let Some(index) = self.index.get_mut() {
            index.push(Key::new(text, span), &self.strings);
        }
        id
    }

    /// Takes in another dictionary's strings, and returns their ids here.
    pub fn absorb(&mut self, other: &Dictionary) -> Vec<u32> {
        other.strings.spans().map(|span| self.intern(&other.strings.text, span)).collect()
    }

    /// Rewrites each string in parallel. `rewrite` appends the new form, or nothing to drop it.
    pub fn map(&self, rewrite: impl Fn(&str, &mut String) + Sync) -> Mapped {
        let rewritten: Vec<Strings> = batches(self.len())
            .into_par_iter()
            .map(|ids| {
                let mut strings = Strings::default();
                for id in ids {
                    rewrite(self.get(id as u32), &mut strings.text);
                    strings.ends.push(strings.text.len());
                }
                strings
            })
            .collect();
        let mut dictionary = Self::with_capacity(self.len());
        let mut ids = Vec::with_capacity(self.len());
        for strings in &rewritten {
            ids.extend(strings.spans().map(|span| {
                if span.is_empty() { REMOVED } else { dictionary.intern(&strings.text, span) }
            }));
        }
        dictionary.forget_index();
        Mapped { dictionary, ids }
    }

    /// Frees the memory that only look-ups need.
    pub fn forget_index(&mut self) {
        self.index.take();
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self) -> bool {
        let Strings { text, ends } = &self.strings;
        ends.is_sorted() && ends.iter().all(|&end| text.is_char_boundary(end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_share_sixteen_bytes_stay_apart() {
        let text =
            "internationalisation internationalisatiom internationalisa internationalisation";
        let mut dictionary = Dictionary::default();
        let ids = [0..20, 21..41, 42..58, 59..79].map(|span| dictionary.intern(text, span));
        assert_eq!(ids, [0, 1, 2, 0]);
        assert_eq!(dictionary.find("internationalisa", 0..16), Some(2));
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
