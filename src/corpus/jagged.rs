//! Lists of lists in one allocation, so that millions of short rows cost no allocation each.

use std::ops::Range;

use prefetch_index::prefetch_index;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// Lists stored end to end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Jagged<T> {
    /// Where each list starts, and where the open one does.
    starts: Vec<usize>,
    pub items: Vec<T>,
}

impl<T> Default for Jagged<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T> Jagged<T> {
    pub fn with_capacity(items: usize) -> Self {
        Self { starts: vec![0], items: Vec::with_capacity(items) }
    }

    /// Makes a list of the items pushed since the last call.
    pub fn close(&mut self) {
        self.starts.push(self.items.len());
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.items.clear();
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }

    /// Makes the processor start to fetch a list, so that it can wait for several at once.
    #[inline]
    pub fn prefetch(&self, list: usize) {
        prefetch_index(&self.items, self.starts[list]);
        prefetch_index(&self.items, self.starts[list + 1].saturating_sub(1));
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|bounds| &self.items[bounds[0]..bounds[1]])
    }

    /// Lists of the same lengths, which `fill` writes on all cores, and what it returns for each.
    pub fn map<U, V>(&self, fill: impl Fn(&[T], &mut [U]) -> V + Sync) -> (Jagged<U>, Vec<V>)
    where
        T: Sync,
        U: Copy + Default + Send,
        V: Copy + Default + Send,
    {
        const ITEMS_PER_TASK: usize = 1 << 15;
        let mut items = vec![U::default(); self.items.len()];
        let mut results = vec![V::default(); self.len()];
        // Lists differ widely in length, so the work is halved by items.
        let whole = (&self.starts[..], &mut items[..], &mut results[..]);
        let tasks = rayon::iter::split(whole, |(starts, items, results)| {
            if items.len() < ITEMS_PER_TASK || results.len() < 2 {
                return ((starts, items, results), None);
            }
            let middle = starts.partition_point(|&start| start < starts[0] + items.len() / 2);
            let middle = middle.clamp(1, results.len() - 1);
            let items = items.split_at_mut(starts[middle] - starts[0]);
            let results = results.split_at_mut(middle);
            (
                (&starts[..=middle], items.0, results.0),
                Some((&starts[middle..], items.1, results.1)),
            )
        });
        tasks.for_each(|(starts, items, results)| {
            for (ends, result) in starts.windows(2).zip(results) {
                let place = ends[0] - starts[0]..ends[1] - starts[0];
                *result = fill(&self.items[ends[0]..ends[1]], &mut items[place]);
            }
        });
        (Jagged { starts: self.starts.clone(), items }, results)
    }

    /// Whether a value read from a file can be indexed safely.
    pub fn is_sound(&self) -> bool {
        self.starts.first() == Some(&0)
            && self.starts.is_sorted()
            && self.starts.last() == Some(&self.items.len())
    }
}

impl<T: Copy + Default> Jagged<T> {
    /// A copy with these lists, in this order.
    pub fn reordered(&self, lists: &[u32]) -> Self {
        let mut copy = Self::with_capacity(self.items.len());
        for &list in lists {
            copy.items.extend_from_slice(self.get(list as usize));
            copy.close();
        }
        copy
    }

    /// Sorts `(list, item)` pairs into `lists` lists, keeping their order within each.
    pub fn group(lists: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // Shifted by one, so that each cursor ends up as the start of the next list.
        let mut starts = vec![0; lists + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 1..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut items = vec![T::default(); starts.pop().unwrap_or(0)];
        pairs.for_each(|(list, item)| {
            let cursor = &mut starts[list as usize + 1];
            items[*cursor] = item;
            *cursor += 1;
        });
        Self { starts, items }
    }
}

/// Lists that were made in parallel, left where they were made and read as one sequence.
#[derive(Debug)]
pub struct Shards<T> {
    firsts: Vec<usize>,
    shards: Vec<Jagged<T>>,
}

impl<T> Shards<T> {
    pub fn new(mut shards: Vec<Jagged<T>>) -> Self {
        let mut firsts = vec![0];
        for shard in &mut shards {
            shard.items.shrink_to_fit();
            firsts.push(firsts[firsts.len() - 1] + shard.len());
        }
        Self { firsts, shards }
    }

    pub fn len(&self) -> usize {
        self.firsts[self.shards.len()]
    }

    #[inline]
    fn locate(&self, list: usize) -> (&Jagged<T>, usize) {
        let shard = self.firsts.partition_point(|&first| first <= list) - 1;
        (&self.shards[shard], list - self.firsts[shard])
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        let (shard, list) = self.locate(list);
        shard.get(list)
    }

    /// As [`Jagged::prefetch`].
    #[inline]
    pub fn prefetch(&self, list: usize) {
        let (shard, list) = self.locate(list);
        shard.prefetch(list);
    }

    pub fn items(&self) -> impl Iterator<Item = &T> {
        self.shards.iter().flat_map(|shard| &shard.items)
    }

    /// A copy in which `change` has been applied to each list.
    pub fn map(&self, change: impl Fn(&mut [T]) + Sync) -> Self
    where
        T: Clone + Send + Sync,
    {
        let copy = |shard: &Jagged<T>| {
            let mut copy = shard.clone();
            shard.starts.windows(2).for_each(|ends| change(&mut copy.items[ends[0]..ends[1]]));
            copy
        };
        Self::new(self.shards.par_iter().map(copy).collect())
    }

    pub fn item_count(&self) -> usize {
        self.shards.iter().map(|shard| shard.items.len()).sum()
    }
}

/// The bytes in a line of the processor's cache.
pub const LINE: usize = 64;

/// Makes the processor start to fetch all of `items`.
#[inline(always)]
pub fn fetch<T>(items: &[T]) {
    let step = (LINE / size_of::<T>()).max(1);
    (0..items.len()).step_by(step).for_each(|at| prefetch_index(items, at));
}

/// Cuts `0..len` into a few ranges for each thread: enough to even out the load, and few enough
/// that each can afford its own scratch space.
pub fn batches(len: usize) -> Vec<Range<usize>> {
    let size = len.div_ceil(rayon::current_num_threads() * 4).max(32);
    (0..len).step_by(size).map(|start| start..len.min(start + size)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grouping_keeps_order_and_empty_lists() {
        let grouped = Jagged::group(4, [(2, 'a'), (0, 'b'), (2, 'c')].into_iter());
        assert_eq!(grouped.iter().collect::<Vec<_>>(), [&['b'][..], &[], &['a', 'c'], &[]]);
    }

    #[test]
    fn mapping_reaches_every_item_however_the_work_is_cut() {
        let list_of = |item: u32| if item < 70_000 { 1 } else { item % 997 };
        let lists = Jagged::group(1000, (0..200_000).map(|item| (list_of(item), item)));
        let (copies, lengths) = lists.map(|list, copy| {
            copy.copy_from_slice(list);
            list.len()
        });
        assert!(copies.iter().eq(lists.iter()));
        assert!(lengths.into_iter().eq(lists.iter().map(<[_]>::len)));
    }

    #[test]
    fn shards_read_as_one_sequence_past_an_empty_shard() {
        let shard = |lists, pairs: &[(u32, u8)]| Jagged::group(lists, pairs.iter().copied());
        let shards = Shards::new(vec![shard(1, &[(0, 7)]), shard(0, &[]), shard(2, &[(1, 9)])]);
        let lists: Vec<_> = (0..shards.len()).map(|list| shards.get(list)).collect();
        assert_eq!(lists, [&[7][..], &[], &[9]]);
    }
}
