//! Finds rows with the same plain words, so that a text is never tested against its own copy.

use std::hash::BuildHasher;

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
    let read = |row: u32, limit: usize, words: &mut Vec<u32>| {
        words.clear();
        for cell in corpus.cells(row) {
            let plain = cell.iter().map(|&spelling| word_of[spelling as usize]);
            words.extend(plain.filter(|&word| word != REMOVED).take(limit - words.len()));
        }
    };
    let hasher = DefaultHashBuilder::default();
    let hashes = |rows: &[u32], limit: usize| -> Vec<u64> {
        let hash = |words: &mut Vec<u32>, at: usize| {
            rows.get(at + 4).inspect(|&&row| corpus.cells.prefetch(row as usize * corpus.columns));
            read(rows[at], limit, words);
            hasher.hash_one(words)
        };
        (0..rows.len()).into_par_iter().map_init(Vec::new, hash).collect()
    };

    let mut firsts: Vec<u32> = (0..corpus.rows() as u32).collect();
    let mut shares_opening = vec![false; firsts.len()];
    for (row, first) in (0..).zip(first_equals(&firsts, &hashes(&firsts, OPENING), |_, _| true)) {
        if row != first {
            shares_opening[row as usize] = true;
            shares_opening[first as usize] = true;
        }
    }
    let alike: Vec<u32> =
        (0..firsts.len() as u32).filter(|&row| shares_opening[row as usize]).collect();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let same = |a, b| {
        read(a, usize::MAX, &mut ours);
        read(b, usize::MAX, &mut theirs);
        ours == theirs
    };
    for (&row, first) in alike.iter().zip(first_equals(&alike, &hashes(&alike, usize::MAX), same)) {
        firsts[row as usize] = first;
    }
    firsts
}

fn first_equals(rows: &[u32], hashes: &[u64], mut same: impl FnMut(u32, u32) -> bool) -> Vec<u32> {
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
