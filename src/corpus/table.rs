//! A hash table from small keys to ids, for the two look-ups that every token goes through.
//!
//! They are bound by waiting for memory. Here a key has one home that holds both it and its id, so
//! the homes of a whole batch can be fetched at once; a general table cannot be asked to do that.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use prefetch_index::prefetch_index;

/// How many keys are looked up together.
pub const BATCH: usize = 256;

pub const NO_ID: u32 = u32::MAX;

pub trait Key: Copy + Eq {
    /// Marks a free slot. It is never added, and is always found, with [`NO_ID`].
    const FREE: Self;

    fn halves(self) -> (u64, u64);

    /// False for a key that only stands for something longer, so that a match needs confirming.
    fn is_whole(self) -> bool {
        true
    }
}

impl Key for (u32, u32) {
    const FREE: Self = (u32::MAX, u32::MAX);

    #[inline(always)]
    fn halves(self) -> (u64, u64) {
        (self.0.into(), self.1.into())
    }
}

/// Open addressing with linear probing. The first keys in, which in text are the commonest, are
/// found at the first probe.
#[derive(Debug)]
pub struct Table<K> {
    slots: Vec<(K, u32)>,
    capacity: usize,
    /// Random, so that no text can be made to collide.
    seeds: [u64; 2],
}

impl<K: Key> Table<K> {
    /// Holds distinct `keys`, with ids from `first` on, and has room for `capacity` in all.
    pub fn new(mut keys: impl Iterator<Item = K>, first: u32, capacity: usize) -> Self {
        let slots = vec![(K::FREE, NO_ID); capacity * 5 / 3 + 2];
        let random = DefaultHashBuilder::default();
        let mut table = Self { slots, capacity, seeds: [0, 1].map(|n| random.hash_one(n)) };
        let (mut batch, mut ids) = (Vec::new(), first..);
        loop {
            batch.extend(keys.by_ref().take(BATCH).inspect(|&key| _ = table.ask(key)));
            if batch.is_empty() {
                return table;
            }
            batch.drain(..).zip(&mut ids).for_each(|(key, id)| table.insert(key, id));
        }
    }

    pub fn capacity(&self) -> usize {
        self.capacity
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

    /// A key's home, which the processor starts to fetch.
    #[inline(always)]
    pub fn ask(&self, key: K) -> u32 {
        let home = self.home(key);
        // A slot may lie across two cache lines.
        prefetch_index(&self.slots, home);
        prefetch_index(&self.slots, home + 1);
        home as u32
    }

    /// The id of a key, given its `home`. Unless the key is whole, `confirm` must agree to it.
    #[inline(always)]
    pub fn find(&self, key: K, home: u32, confirm: impl Fn(u32) -> bool) -> Option<u32> {
        let mut at = home as usize;
        loop {
            let (held, id) = self.slots[at];
            if held == key && (key.is_whole() || confirm(id)) {
                return Some(id);
            }
            if held == K::FREE {
                return None;
            }
            at = self.after(at);
        }
    }

    /// The id of a whole key that is in its `home`.
    #[inline(always)]
    pub fn at_home(&self, key: K, home: u32) -> Option<u32> {
        let (held, id) = self.slots[home as usize];
        (held == key && key.is_whole()).then_some(id)
    }

    /// Adds a new key, for which there must be room.
    pub fn insert(&mut self, key: K, id: u32) {
        let mut at = self.home(key);
        while self.slots[at].0 != K::FREE {
            at = self.after(at);
        }
        self.slots[at] = (key, id);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(table: &Table<(u32, u32)>, key: (u32, u32)) -> Option<u32> {
        table.find(key, table.ask(key), |_| true)
    }

    #[test]
    fn an_empty_table_lacks_even_the_zero_key() {
        let table = Table::new(std::iter::empty(), 0, 0);
        assert_eq!(find(&table, (0, 0)), None);
    }

    #[test]
    fn a_full_table_finds_its_keys_and_no_other() {
        let table = Table::new((0..5000).map(|n| (n / 70, n % 70)), 3, 5000);
        assert!((0..5000).all(|n| find(&table, (n / 70, n % 70)) == Some(n + 3)));
        assert_eq!(find(&table, (0, 70)), None);
        assert_eq!(find(&table, Key::FREE), Some(NO_ID));
    }
}
