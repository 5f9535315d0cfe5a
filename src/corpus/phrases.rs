//! Runs of neighbouring words as features. A phrase is keyed by two ids: the word or phrase that
//! it extends, and its last word.

use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::table::{BATCH, Table};
use super::{Jagged, UNKNOWN, batches};
use crate::progress::{Cancelled, Progress};

/// The phrases that training kept. Their ids follow the words'.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Phrases {
    first_id: u32,
    parts: Vec<(u32, u32)>,
    #[serde(skip)]
    index: OnceLock<Table<(u32, u32)>>,
}

impl Phrases {
    /// Keeps the runs of up to `longest` words seen `min_count` times in `stream`, which holds
    /// word ids below `words`, and [`UNKNOWN`] wherever a run breaks.
    pub fn learn(
        stream: &[u32],
        words: usize,
        longest: usize,
        min_count: u32,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let mut phrases = Self { first_id: words as u32, ..Self::default() };
        let mut extended: Option<Vec<u32>> = None;
        for length in 2..=longest {
            progress.check()?;
            let starts = extended.as_deref().unwrap_or(stream);
            let lasts = stream.get(length - 1..).unwrap_or_default();
            let pairs = starts.iter().copied().zip(lasts.iter().copied());
            let whole = pairs.filter(|&(start, last)| start != UNKNOWN && last != UNKNOWN);
            let followers = Jagged::group(words + phrases.len(), whole);
            phrases.parts.extend(frequent(&followers, words, min_count));
            phrases.index.take();
            if length < longest {
                let mut starts = starts[..lasts.len()].to_vec();
                phrases.extend(&mut starts, lasts);
                extended = Some(starts);
            }
        }
        Ok(phrases)
    }

    pub fn len(&self) -> usize {
        self.parts.len()
    }

    /// Turns each of `starts` into the phrase that it makes with its word of `lasts`, or [`UNKNOWN`].
    pub fn extend(&self, starts: &mut [u32], lasts: &[u32]) {
        let index = self.index.get_or_init(|| {
            let mut index = Table::with_capacity(self.parts.len());
            self.parts.iter().zip(self.first_id..).for_each(|(&parts, id)| index.insert(parts, id));
            index
        });
        for (starts, lasts) in starts.chunks_mut(BATCH).zip(lasts.chunks(BATCH)) {
            let mut ids = [0; BATCH];
            for at in
                index.find_at_home(starts.iter().copied().zip(lasts.iter().copied()), &mut ids)
            {
                ids[at] = index.find((starts[at], lasts[at]), |_| true).unwrap_or(UNKNOWN);
            }
            starts.copy_from_slice(&ids[..starts.len()]);
        }
    }

    /// What a phrase extends, and its last word.
    pub fn parts(&self, phrase: u32) -> (u32, u32) {
        self.parts[(phrase - self.first_id) as usize]
    }

    /// The words of a phrase, in order; a word gives itself.
    pub fn words(&self, mut feature: u32) -> Vec<u32> {
        let mut words = Vec::new();
        while feature >= self.first_id {
            let (start, last) = self.parts(feature);
            words.push(last);
            feature = start;
        }
        words.push(feature);
        words.reverse();
        words
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self, words: usize) -> bool {
        let sound = |(&(start, last), id)| (start as usize) < id && (last as usize) < words;
        self.first_id as usize == words && self.parts.iter().zip(words..).all(sound)
    }
}

/// Counts each list's followers in one small array, which beats hashing every pair.
fn frequent(followers: &Jagged<u32>, words: usize, min_count: u32) -> Vec<(u32, u32)> {
    let kept = batches(followers.len()).into_par_iter().flat_map_iter(|starts| {
        let mut counts = vec![0u32; words];
        let mut kept = Vec::new();
        for start in starts {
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
    });
    kept.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_need_their_count_and_never_cross_a_break() {
        let stream = [0, 1, 2, UNKNOWN, 0, 1, 2, 0, UNKNOWN, 2, UNKNOWN, 0];
        let phrases = Phrases::learn(&stream, 3, 3, 2, &Progress::new()).unwrap();
        let found: Vec<_> = (3..3 + phrases.len() as u32).map(|id| phrases.words(id)).collect();
        assert_eq!(found, [vec![0, 1], vec![1, 2], vec![0, 1, 2]]);
    }
}
