//! Sums the occurrences of a text's features, in a hash table small enough to stay in the cache.

use std::hint::select_unpredictable;

use super::{Entry, UNKNOWN};

/// Slots for each occurrence: so many that a collision, and the branch it takes, is rare.
const ROOM: usize = 4;

#[derive(Default)]
pub struct Tally {
    /// Every occurrence of a feature, to be followed by [`Self::close`]. Those from [`UNKNOWN`] up
    /// are ignored.
    pub found: Vec<u32>,
    /// Where each run of occurrences ends, and what each of them weighs.
    runs: Vec<(usize, f32)>,
    /// Positions in `sums`; zero marks a free slot.
    slots: Vec<u32>,
    sums: Vec<Entry>,
}

impl Tally {
    /// Gives a weight to the occurrences found since the last call.
    pub fn close(&mut self, weight: f32) {
        self.runs.push((self.found.len(), weight));
    }

    /// Appends each feature with its sum to `vector`, in order of first occurrence, and starts
    /// afresh. There are no more than `features` different ones.
    pub fn drain(&mut self, features: usize, vector: &mut Vec<Entry>) {
        let Self { found, runs, slots, sums } = self;
        let most = found.len().min(features) + 1;
        slots.clear();
        slots.resize((ROOM * most).next_power_of_two(), 0);
        sums.clear();
        sums.resize(1 + most, Entry::default());
        // The first sum takes all that is ignored, and so is easily left out.
        let (mut last, mut start) = (add(slots, sums, 0, UNKNOWN, 0.0), 0);
        for (end, weight) in runs.drain(..) {
            for &feature in &found[std::mem::replace(&mut start, end)..end] {
                last = add(slots, sums, last, feature.min(UNKNOWN), weight);
            }
        }
        found.clear();
        vector.extend_from_slice(&sums[2..last as usize + 1]);
    }
}

/// Takes and returns the position of the last sum.
#[inline(always)]
fn add(slots: &mut [u32], sums: &mut [Entry], last: u32, feature: u32, weight: f32) -> u32 {
    let mut at = (u64::from(feature).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
    // Offered in advance, so that one test serves for "ours or free", which cannot be predicted.
    sums[0].feature = feature;
    loop {
        at &= slots.len() - 1;
        let held = slots[at];
        if sums[held as usize].feature == feature {
            let position = select_unpredictable(held == 0, last + 1, held);
            slots[at] = position;
            let sum = &mut sums[position as usize];
            *sum = Entry { feature, value: sum.value + weight };
            return last + u32::from(held == 0);
        }
        at += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::super::REMOVED;
    use super::*;

    fn drained(tally: &mut Tally, features: usize) -> Vec<(u32, f32)> {
        let mut vector = Vec::new();
        tally.drain(features, &mut vector);
        vector.iter().map(|entry| (entry.feature, entry.value)).collect()
    }

    #[test]
    fn sums_follow_first_occurrence_and_nothing_is_left_for_the_next_text() {
        let mut tally = Tally::default();
        tally.found.extend([7, 0, UNKNOWN, 7, REMOVED]);
        tally.close(1.0);
        tally.found.extend([3, 0]);
        tally.close(2.5);
        assert_eq!(drained(&mut tally, 8), [(7, 2.0), (0, 3.5), (3, 2.5)]);
        assert_eq!(drained(&mut tally, 8), []);

        // Squares scatter as if at random, so some collide.
        let squares = (0..500).map(|n| n * n);
        tally.found.extend(squares.clone().chain(squares.clone()));
        tally.close(1.0);
        assert_eq!(drained(&mut tally, 500), squares.map(|n| (n, 2.0)).collect::<Vec<_>>());
    }
}
