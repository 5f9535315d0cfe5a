//! All rows as word ids, made once and in parallel, and the features derived from them.
//!
//! Text is read into *spellings* ("Running"). Each distinct spelling is normalised to a plain
//! *word* ("running"), each distinct word is reduced to a *term* ("run"), and the terms of the
//! training rows become *features*. A change of setting never touches the text again.

mod batch;
mod copies;
mod dictionary;
mod features;
mod forms;
mod jagged;
mod phrases;
mod pieces;
mod reader;
mod space;
mod strings;
mod table;
mod tally;
mod terms;
mod weighting;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::progress::{Cancelled, Progress, Stage};
use crate::text::{self, Language};
use batch::Batch;
use dictionary::{Dictionary, Mapped, intern_tokens};

pub use dictionary::{REMOVED, UNKNOWN};
pub use features::{Features, Recipe, Total};
pub use jagged::{Jagged, LINE, Shards, batches, fetch};
pub use reader::Reader;
pub use space::{Entry, FeatureKind, FeatureSpace, Lexicon};
pub use terms::Terms;
pub use weighting::{Weigher, Weighting};

/// Each shard has a dictionary of its own to merge, which only pays on this much text.
const MIN_SHARD_BYTES: usize = 1 << 16;
const MAX_SHARDS: usize = 8;

/// Every cell of every row, as a run of spelling ids.
#[derive(Debug)]
pub struct Corpus {
    columns: usize,
    spellings: Arc<Dictionary>,
    /// The spellings as plain words, in no particular language.
    words: Arc<Mapped>,
    cells: Shards<u32>,
    first_copies: Vec<u32>,
}

impl Corpus {
    /// Reads `text(row, column)` for every cell. Ids follow the order of first appearance,
    /// whatever the number of threads.
    pub fn new<'a>(
        rows: usize,
        columns: usize,
        text: impl Fn(usize, usize) -> &'a str + Sync,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let sizes: Vec<usize> =
            (0..rows).map(|row| (0..columns).map(|column| text(row, column).len()).sum()).collect();
        progress.begin(Stage::Tokenising, sizes.iter().sum())?;
        let shards = even_shards(&sizes).into_par_iter().map(|(rows, bytes)| {
            let cells = rows.flat_map(|row| (0..columns).map(move |column| (row, column)));
            tokenise(cells.map(|(row, column)| text(row, column)), bytes, progress)
        });
        let (dictionaries, mut shards): (Vec<_>, Vec<_>) =
            shards.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();

        let (spellings, renumberings) = Dictionary::union(dictionaries);
        let renumber = || {
            for (shard, ids) in shards.iter_mut().skip(1).zip(&renumberings) {
                shard.items.par_chunks_mut(1 << 16).for_each(|tokens| {
                    tokens.iter_mut().for_each(|token| *token = ids[*token as usize]);
                });
            }
        };
        let (words, ()) = rayon::join(|| normalise(&spellings, Language::default()), renumber);
        progress.check()?;

        let (cells, spellings) = (Shards::new(shards), Arc::new(spellings));
        let mut corpus = Self { columns, spellings, words, cells, first_copies: Vec::new() };
        corpus.first_copies = copies::first_copies(&corpus);
        Ok(corpus)
    }

    pub fn rows(&self) -> usize {
        self.cells.len() / self.columns
    }

    pub fn tokens(&self) -> usize {
        self.cells.item_count()
    }

    /// The spelling ids of each column of a row.
    pub fn cells(&self, row: u32) -> impl Iterator<Item = &[u32]> + Clone {
        let first = row as usize * self.columns;
        (first..first + self.columns).map(|cell| self.cells.get(cell))
    }

    pub fn spelling(&self, id: u32) -> &str {
        self.spellings.get(id)
    }

    /// The first row with the same plain words as this one, which may be the row itself.
    pub fn first_copy(&self, row: u32) -> u32 {
        self.first_copies[row as usize]
    }
}

/// Consecutive rows for each thread, of about equal size, with that size in bytes.
fn even_shards(sizes: &[usize]) -> Vec<(Range<usize>, usize)> {
    let threads = rayon::current_num_threads().min(MAX_SHARDS);
    let share = sizes.iter().sum::<usize>().div_ceil(threads).max(MIN_SHARD_BYTES);
    let mut shards = Vec::new();
    let (mut start, mut bytes) = (0, 0);
    for (row, size) in sizes.iter().enumerate() {
        bytes += size;
        if bytes >= share || row + 1 == sizes.len() {
            shards.push((start..row + 1, bytes));
            (start, bytes) = (row + 1, 0);
        }
    }
    shards
}

fn tokenise<'a>(
    cells: impl Iterator<Item = &'a str>,
    bytes: usize,
    progress: &Progress,
) -> Result<(Dictionary, Jagged<u32>), Cancelled> {
    // Vocabulary grows about as a power of the text's size (Heaps' law).
    let mut spellings = Dictionary::with_capacity((bytes as f64).powf(0.68) as usize);
    let mut tokens = Jagged::with_capacity(bytes / 5);
    let (mut batch, mut unreported) = (Batch::default(), 0);
    for cell in cells {
        intern_tokens(&mut spellings, cell, &mut batch, &mut tokens.items);
        tokens.close();
        unreported += cell.len();
        if unreported >= MIN_SHARD_BYTES {
            progress.advance(std::mem::take(&mut unreported))?;
        }
    }
    Ok((spellings, tokens))
}

fn normalise(spellings: &Dictionary, language: Language) -> Arc<Mapped> {
    Arc::new(spellings.map(|spelling, word| text::normalize(spelling, language, word)))
}
