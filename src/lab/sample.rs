//! The training rows in a fixed random order, each with its copies, for leave-one-out.

use std::ops::Range;

use rayon::prelude::*;

use super::split::group_copies;
use crate::corpus::{Corpus, Jagged, batches};
use crate::model::{Counts, LeaveOut, Remainder};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// The distinct texts of some rows, shuffled: any first few are a fair sample.
pub struct Sample {
    groups: Jagged<u32>,
    order: Vec<u32>,
}

impl Sample {
    pub fn new(corpus: &Corpus, rows: &[u32]) -> Self {
        let groups = group_copies(corpus, rows);
        let mut order: Vec<u32> = (0..groups.len() as u32).collect();
        Shuffler::new(0).shuffle(&mut order);
        Self { groups, order }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The positions, among the rows, of one text and its copies.
    pub fn copies(&self, text: usize) -> &[u32] {
        self.groups.get(self.order[text] as usize)
    }

    /// How many texts can be left out within a budget of counts looked at, between two bounds.
    pub fn affordable(&self, counts: &Counts, budget: usize, bounds: Range<usize>) -> usize {
        let rows = self.groups.items.len().max(1);
        let visits = |counts: &[_]| counts.len() * Counts::rows_in(counts) as usize;
        let each = counts.features.iter().map(visits).sum::<usize>() / rows + 4 * counts.sizes.rows.len();
        (budget / each).clamp(bounds.start, bounds.end).min(self.len())
    }

    /// Leaves out each of `texts` in turn, with its copies, and collects what `judge` adds.
    pub fn leave_out<T: Send>(
        &self,
        texts: Range<usize>,
        source: &LeaveOut,
        progress: &Progress,
        judge: impl Fn(usize, &mut Remainder, &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let batches = batches(texts.len()).into_par_iter().map(|batch| {
            let (mut remainder, mut found) = (source.remainder(), Vec::new());
            for text in batch.clone().map(|offset| texts.start + offset) {
                progress.check()?;
                remainder.leave_out(self.copies(text));
                judge(text, &mut remainder, &mut found);
            }
            progress.advance(batch.len()).map(|()| found)
        });
        Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}
