//! Finds rows with the same plain words, so that a text is never tested against its own copy.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

use super::{Corpus, REMOVED};
use crate::text;

/// Most rows differ within this many words, and need not be read further.
const OPENING: usize = 16;

/// For each row, the first row that it is a copy of, or itself.
pub fn first_copies(corpus: &Corpus) -> Vec<u32> {
    let signs: Vec<bool> = corpus.words.dictionary.iter().map(text::is_sign).collect();
    let plain = |&word: &u32| if word == REMOVED || signs[word as usize] { REMOVED } else { word };
    let word_of: Vec<u32> = corpus.words.ids.iter().map(plain).collect();
    let words = |row: u32| {
        let words = corpus.cells(row).flatten().map(|&spelling| word_of[spelling as usize]);
        words.filter(|&word| word != REMOVED)
    };
    let hasher = DefaultHashBuilder::default();
    let firsts_among = |rows: &[u32], limit: usize| {
        let hash = |&row: &u32| {
            let mut state = hasher.build_hasher();
            words(row).take(limit).for_each(|word| state.write_u32(word));
            state.finish()
        };
        let hashes: Vec<u64> = rows.par_iter().map(hash).collect();
        let same = |a, b| words(a).take(limit).eq(words(b).take(limit));
        first_equals(rows, &hashes, same)
    };

    let all: Vec<u32> = (0..corpus.rows() as u32).collect();
    let mut firsts = firsts_among(&all, OPENING);
    let mut shares_opening = vec![false; all.len()];
    for (&row, &first) in all.iter().zip(&firsts).filter(|(row, first)| row != first) {
        shares_opening[row as usize] = true;
        shares_opening[first as usize] = true;
    }
    let alike: Vec<u32> = all.into_iter().filter(|&row| shares_opening[row as usize]).collect();
    for (&row, first) in alike.iter().zip(firsts_among(&alike, usize::MAX)) {
        firsts[row as usize] = first;
    }
    firsts
}

fn first_equals(rows: &[u32], hashes: &[u64], same: impl Fn(u32, u32) -> bool) -> Vec<u32> {
    let mut seen: HashTable<u32> = HashTable::with_capacity(rows.len());
    let first_of = |(position, (&row, &hash)): (u32, (&u32, &u64))| {
        let equal =
            |&other: &u32| hashes[other as usize] == hash && same(rows[other as usize], row);
        let entry = seen.entry(hash, equal, |&other| hashes[other as usize]);
        rows[*entry.or_insert(position).get() as usize]
    };
    (0..).zip(rows.iter().zip(hashes)).map(first_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;

    #[test]
    fn copies_ignore_case_and_signs_but_not_a_late_word() {
        let opening = "word ".repeat(OPENING);
        let (long, longer) = (format!("{opening} end"), format!("{opening} other end"));
        let texts = ["Red apple", &long, "red, APPLE!", &longer, "apple red", &long];
        let corpus = Corpus::new(texts.len(), 1, |row, _| texts[row], &Progress::new()).unwrap();
        assert_eq!(first_copies(&corpus), [0, 1, 0, 3, 4, 1]);
    }
}
