//! Shares rows out between parts or folds: by class, from a seed, and with copies kept together.

use crate::corpus::{Corpus, Jagged};
use crate::random::Shuffler;

/// How rows are held out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holdout {
    /// Relative sizes of the training, validation and test parts.
    pub split: [f64; 3],
    pub folds: Option<usize>,
    pub seed: u64,
}

impl Default for Holdout {
    fn default() -> Self {
        Self { split: [80.0, 0.0, 20.0], folds: None, seed: 0 }
    }
}

/// The part of a text that is in no fold, and so is always trained on.
pub const NO_FOLD: usize = usize::MAX;

/// The positions in `rows` of each distinct text and its copies, in order of first appearance.
pub fn group_copies(corpus: &Corpus, rows: &[u32]) -> Jagged<u32> {
    let mut group_of = vec![u32::MAX; corpus.rows()];
    let mut groups = 0;
    let number = |&row: &u32| {
        let group = &mut group_of[corpus.first_copy(row) as usize];
        if *group == u32::MAX {
            (*group, groups) = (groups, groups + 1);
        }
        *group
    };
    let numbers: Vec<u32> = rows.iter().map(number).collect();
    Jagged::group(groups as usize, numbers.iter().copied().zip(0..))
}

/// Distinct texts by class, in a seeded order.
pub struct Strata {
    groups: Jagged<u32>,
    by_class: Jagged<u32>,
}

impl Strata {
    /// `labels` are by position, like the members of `groups`.
    pub fn new(groups: Jagged<u32>, labels: &[u32], seed: u64) -> Self {
        let classes = labels.iter().max().map_or(0, |&last| last as usize + 1);
        let mut sizes = vec![0; classes];
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        // Copies that disagree go with their rarest label, which can least afford to lose them.
        let class_of = |group: &[u32]| {
            let labels = group.iter().map(|&position| labels[position as usize]);
            labels.min_by_key(|&label| sizes[label as usize]).unwrap_or(0)
        };
        let mut order: Vec<(u32, u32)> = groups.iter().map(class_of).zip(0..).collect();
        Shuffler::new(seed).shuffle(&mut order);
        Self { by_class: Jagged::group(classes, order.iter().copied()), groups }
    }

    /// Each position's part: 0 for training, 1 for validation, 2 for testing.
    pub fn parts(&self, split: [f64; 3]) -> Vec<usize> {
        let total: f64 = split.iter().sum();
        let mut parts = vec![0; self.groups.items.len()];
        let mut owed = [0.0f64; 3];
        for groups in self.by_class.iter() {
            let members = |&group: &u32| self.groups.get(group as usize);
            let rows = groups.iter().map(|group| members(group).len()).sum::<usize>() as f64;
            // Rounding is carried from class to class, so that many small ones still add up.
            for (owed, share) in owed.iter_mut().zip(split) {
                *owed = owed.clamp(-1.0, 1.0) + rows * share / total;
            }
            // The first text of every class is trained on.
            for members in groups.iter().skip(1).map(members) {
                let size = members.len() as f64;
                let Some(part) = [2, 1].into_iter().find(|&part| owed[part] >= size / 2.0) else {
                    continue;
                };
                owed[part] -= size;
                members.iter().for_each(|&position| parts[position as usize] = part);
            }
        }
        parts
    }

    /// Each position's fold. A class with one text is in [`NO_FOLD`]: it could only be missed.
    pub fn folds(&self, count: usize) -> Vec<usize> {
        let testable = self.by_class.iter().filter(|groups| groups.len() > 1).flatten();
        self.deal(testable.copied(), count)
    }

    /// A fold for each distinct text.
    pub fn one_fold_each(&self) -> Vec<usize> {
        self.deal(0..self.groups.len() as u32, self.groups.len())
    }

    fn deal(&self, groups: impl Iterator<Item = u32>, count: usize) -> Vec<usize> {
        let mut folds = vec![NO_FOLD; self.groups.items.len()];
        for (group, fold) in groups.zip((0..count).cycle()) {
            self.groups.get(group as usize).iter().for_each(|&at| folds[at as usize] = fold);
        }
        folds
    }
}
