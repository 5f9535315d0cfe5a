//! A hash table from small keys to ids, for the two look-ups that every token goes through.
//!
//! They are bound by waiting for memory. Here a key has one home that holds both it and its id, so
//! the homes of a whole batch can be fetched at once; a general table cannot be asked to do that.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;

/// How many keys are looked up together: one for each bit of a mask.
pub const BATCH: usize = 64;

pub trait Key: Copy + Default + Eq {
    fn halves(self) -> (u64, u64);

    /// False for a key that only stands for something longer, so that a match needs confirming.
    fn is_whole(self) -> bool {
        true
    }
}

impl Key for (u32, u32) {
    #[inline(always)]
    fn halves(self) -> (u64, u64) {
        (self.0.into(), self.1.into())
    }
}

/// Open addressing with linear probing. The first keys in, which in text are the commonest, are
/// found at the first probe.
#[derive(Debug)]
pub struct Table<K> {
    /// A key and its id plus one; zero marks a free slot.
    slots: Vec<(K, u32)>,
    len: usize,
    /// Random, so that no text can be made to collide.
    seeds: [u64; 2],
}

impl<K: Key> Table<K> {
    pub fn with_capacity(keys: usize) -> Self {
        let slots = vec![(K::default(), 0); keys.max(16) * 5 / 3 + 2];
        let random = DefaultHashBuilder::default();
        Self { slots, len: 0, seeds: [0, 1].map(|n| random.hash_one(n)) }
    }

    #[inline(always)]
    fn home(&self, key: K) -> usize {
        let (low, high) = key.halves();
        let product = u128::from(low ^ self.seeds[0]) * u128::from(high ^ self.seeds[1]);
        // The odd constant spreads the hash over its top bits, which scale to the table's length.
        let hash = (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn after(&self, at: usize) -> usize {
        if at + 1 == self.slots.len() { 0 } else { at + 1 }
    }

    /// Looks for up to [`BATCH`] keys in their homes alone, with no branch, so that the processor
    /// waits for many at once. Sets the ids of those found, and returns the positions of the rest.
    #[inline]
    pub fn find_at_home<I: Iterator<Item = K>>(
        &self,
        keys: I,
        ids: &mut [u32],
    ) -> impl Iterator<Item = usize> + use<K, I> {
        let mut misses = 0u64;
        for (at, (key, id)) in keys.zip(ids).enumerate() {
            let (held, mark) = self.slots[self.home(key)];
            *id = mark.wrapping_sub(1);
            misses |= u64::from((held != key) | (mark == 0) | !key.is_whole()) << at;
        }
        std::iter::from_fn(move || {
            let at = (misses != 0).then_some(misses.trailing_zeros() as usize);
            misses &= misses.wrapping_sub(1);
            at
        })
    }

    /// The id of a key. Unless the key is whole, `confirm` must agree to it.
    #[inline(always)]
    pub fn find(&self, key: K, confirm: impl Fn(u32) -> bool) -> Option<u32> {
        let mut at = self.home(key);
        loop {
            let (held, mark) = self.slots[at];
            let id = mark.checked_sub(1)?;
            if held == key && (key.is_whole() || confirm(id)) {
                return Some(id);
            }
            at = self.after(at);
        }
    }

    pub fn insert(&mut self, key: K, id: u32) {
        if self.len * 5 >= self.slots.len() * 3 {
            self.grow();
        }
        let mut at = self.home(key);
        while self.slots[at].1 != 0 {
            at = self.after(at);
        }
        self.slots[at] = (key, id + 1);
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let mut old = std::mem::replace(self, Self::with_capacity(self.len * 3)).slots;
        old.retain(|&(_, mark)| mark != 0);
        // The first keys must again be first to their homes.
        old.sort_unstable_by_key(|&(_, mark)| mark);
        old.into_iter().for_each(|(key, mark)| self.insert(key, mark - 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_after_growing_and_a_free_slot_is_not_the_zero_key() {
        let mut table = Table::with_capacity(0);
        assert!(table.find_at_home([(0, 0)].into_iter(), &mut [0]).eq([0]));
        (0..5000).for_each(|id| table.insert((id / 70, id % 70), id));
        assert!((0..5000).all(|id| table.find((id / 70, id % 70), |_| true) == Some(id)));
        assert_eq!(table.find((0, 70), |_| true), None);
    }
}
