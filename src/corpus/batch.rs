//! Words as hash table keys, made ready a batch at a time.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use hashbrown::DefaultHashBuilder;

use super::table::{self, BATCH, Table};

/// Words under this many bytes are hashed and compared as one number. No word holds a zero byte.
const HEAD: usize = 16;

const HEAD_MASKS: [u128; HEAD] = {
    let mut masks = [0; HEAD];
    let mut len = 0;
    while len < HEAD {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

/// A short word itself; for a long one, a hash, to be confirmed against the word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Key(u128);

impl table::Key for Key {
    const FREE: Self = Self(0);

    #[inline(always)]
    fn halves(self) -> (u64, u64) {
        (self.0 as u64, (self.0 >> 64) as u64)
    }

    #[inline(always)]
    fn is_whole(self) -> bool {
        self.0 >> 120 == 0
    }
}

impl Key {
    /// Reads past the word's end where the text allows, and masks: no branch on its length.
    #[inline(always)]
    pub fn new(text: &str, span: Range<usize>) -> Self {
        let len = span.end - span.start;
        match text.as_bytes()[span.start..].first_chunk() {
            Some(&head) if len < HEAD => Self(u128::from_le_bytes(head) & HEAD_MASKS[len]),
            _ => Self(Self::slowly(&text.as_bytes()[span])),
        }
    }

    #[inline(never)]
    fn slowly(word: &[u8]) -> u128 {
        static HASHER: LazyLock<DefaultHashBuilder> = LazyLock::new(DefaultHashBuilder::default);
        if word.len() >= HEAD {
            return u128::from(HASHER.hash_one(word)) | 1 << 120;
        }
        word.iter().rev().fold(0, |key, &byte| key << 8 | u128::from(byte))
    }
}

/// Room for some words of one text, to be looked up together.
pub struct Batch {
    keys: [Key; BATCH],
    homes: [u32; BATCH],
    pub spans: [Range<usize>; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        Self { keys: [Key(0); BATCH], homes: [0; BATCH], spans: [const { 0..0 }; BATCH] }
    }
}

impl Batch {
    /// Takes as many of `spans` as fit, and returns their number unless it is zero.
    pub fn fill(&mut self, spans: &mut impl Iterator<Item = Range<usize>>) -> Option<usize> {
        let len = self.spans.iter_mut().zip(spans).map(|(place, span)| *place = span).count();
        (len > 0).then_some(len)
    }

    /// The key, home and span of each of the first `len` words. All the homes are asked for before
    /// any is read, so that the processor waits for them together.
    #[inline(always)]
    pub fn ask<'a>(
        &'a mut self,
        text: &str,
        len: usize,
        index: &Table<Key>,
    ) -> impl Iterator<Item = (Key, u32, &'a Range<usize>)> + use<'a> {
        let spans = &self.spans[..len];
        for ((span, key), home) in spans.iter().zip(&mut self.keys).zip(&mut self.homes) {
            *key = Key::new(text, span.clone());
            *home = index.ask(*key);
        }
        self.keys.iter().zip(&self.homes).zip(spans).map(|((&key, &home), span)| (key, home, span))
    }
}
