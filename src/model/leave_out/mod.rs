//! Scores a training row as if training had never seen it, by subtracting its counts.
//!
//! This is exact for counts and binary weighting. With tf-idf, the rarity of each feature and the
//! other rows' lengths stay as they were with the row in.

mod scoring;

use std::collections::BTreeMap;
use std::hint::select_unpredictable;
use std::ops::Range;

use hashbrown::HashMap;
use prefetch_index::prefetch_index;

use super::counts::{Count, Sizes};
use super::formula::{Exact, MIN_ALPHA};
use super::{Learned, Settings, Variant};
use crate::corpus::{Entry, Features, Total};

/// Counts, and the training rows behind them.
pub struct LeaveOut<'a> {
    features: &'a Features,
    learned: &'a Learned,
    /// By feature; empty unless rare features are dropped.
    totals: &'a [Total],
    /// By row of the matrix.
    labels: &'a [u32],
    settings: &'a Settings,
    smoothing: Exact<fn(f64) -> f64>,
    /// Bernoulli only. By class, how many features are in each number of rows.
    spectra: Vec<Vec<(u32, u32)>>,
    /// By class, the log of its number of rows.
    ln_rows: Vec<f64>,
}

/// A feature of the rows left out or of the text, and where its remaining counts are.
struct Slot {
    feature: u32,
    counts: Range<usize>,
    occurrences: f32,
    /// How many of those counts are not zero.
    classes: u32,
    /// False if, without the rows, training would not have kept the feature.
    kept: bool,
}

/// The counts that remain when some rows are left out, and a text to score against them.
pub struct Remainder<'a> {
    source: &'a LeaveOut<'a>,
    sizes: Sizes,
    ln_rows: Vec<f64>,
    slots: Vec<Slot>,
    /// By feature; filled only when needed, as one row has each feature once and in slot order.
    slot_of: HashMap<u32, usize>,
    counts: Vec<Count>,
    vector: Vec<Entry>,
    /// Where the counts of each entry of `vector` are.
    vector_counts: Vec<Range<usize>>,
}

impl<'a> LeaveOut<'a> {
    /// `settings` are for exact scores. Any with the same counts can be [tried](Remainder::wins),
    /// but Bernoulli goes only with Bernoulli.
    pub fn new(
        features: &'a Features,
        learned: &'a Learned,
        labels: &'a [u32],
        settings: &'a Settings,
    ) -> Self {
        let mut spectra = Vec::new();
        if settings.variant == Variant::Bernoulli {
            spectra.resize(learned.counts.sizes.rows.len(), BTreeMap::new());
            for count in &learned.counts.features.items {
                *spectra[count.class as usize].entry(count.rows).or_insert(0) += 1;
            }
        }
        let spectra = spectra.into_iter().map(Vec::from_iter).collect();
        let ln_rows = learned.counts.sizes.rows.iter().map(|&rows| f64::from(rows).ln()).collect();
        let smoothing = Exact::new(settings.alpha.max(MIN_ALPHA), f64::ln as _);
        let totals = if features.space.recipe().min_count > 1 { features.totals() } else { &[] };
        Self { features, learned, totals, labels, settings, smoothing, spectra, ln_rows }
    }

    /// Scratch space for one thread.
    pub fn remainder(&self) -> Remainder<'_> {
        Remainder {
            source: self,
            sizes: Sizes::default(),
            ln_rows: Vec::new(),
            slots: Vec::new(),
            slot_of: HashMap::new(),
            vector_counts: Vec::new(),
            counts: Vec::new(),
            vector: Vec::new(),
        }
    }
}

impl Remainder<'_> {
    /// Takes these rows of the matrix out of the full counts, and makes the first the text.
    pub fn leave_out(&mut self, rows: &[u32]) {
        let LeaveOut { features, learned, totals, labels, .. } = *self.source;
        self.sizes.rows.clone_from(&learned.counts.sizes.rows);
        self.sizes.mass.clone_from(&learned.counts.sizes.mass);
        self.sizes.vocabulary = learned.counts.sizes.vocabulary;
        self.ln_rows.clone_from(&self.source.ln_rows);
        self.slots.clear();
        self.slot_of.clear();
        self.counts.clear();
        let mut weighed = std::mem::take(&mut self.vector);
        for (turn, &row) in rows.iter().enumerate() {
            let (class, raw) = (labels[row as usize], features.matrix.get(row as usize));
            for entry in raw {
                learned.counts.features.prefetch(entry.feature as usize);
                prefetch_index(totals, entry.feature as usize);
            }
            learned.weigher.weigh_into(raw, &mut weighed);
            self.sizes.rows[class as usize] -= 1;
            self.ln_rows[class as usize] = f64::from(self.sizes.rows[class as usize]).ln();
            for (raw, entry) in raw.iter().zip(&weighed) {
                let at =
                    if turn == 0 { self.add_slot(entry.feature) } else { self.slot(entry.feature) };
                self.subtract(at, class, raw.value, entry.value);
            }
        }
        self.vector = weighed;
        self.drop_rare_features();
        self.set_vector(features.matrix.get(rows[0] as usize).iter().copied().zip(0..));
    }

    fn slot(&mut self, feature: u32) -> usize {
        let unlisted = self.slots.iter().map(|slot| slot.feature).zip(0..).skip(self.slot_of.len());
        self.slot_of.extend(unlisted);
        self.slot_of.get(&feature).copied().unwrap_or_else(|| self.add_slot(feature))
    }

    fn add_slot(&mut self, feature: u32) -> usize {
        let start = self.counts.len();
        self.counts.extend_from_slice(self.source.learned.counts.of(feature));
        let counts = start..self.counts.len();
        self.slots.push(Slot {
            feature,
            classes: counts.len() as u32,
            counts,
            occurrences: 0.0,
            kept: true,
        });
        self.slots.len() - 1
    }

    fn subtract(&mut self, at: usize, class: u32, occurrences: f32, value: f32) {
        let slot = &mut self.slots[at];
        slot.occurrences += occurrences;
        let counts = &mut self.counts[slot.counts.clone()];
        let count = &mut counts[counts.partition_point(|count| count.class < class)];
        count.rows -= 1;
        // Half of all counts are emptied, so a branch here would be guessed wrongly.
        count.mass = select_unpredictable(count.rows == 0, 0.0, count.mass - f64::from(value));
        slot.classes -= u32::from(count.rows == 0);
        self.sizes.mass[class as usize] -= f64::from(value);
    }

    fn drop_rare_features(&mut self) {
        let (totals, min_count) =
            (self.source.totals, self.source.features.space.recipe().min_count);
        for slot in &mut self.slots {
            let left =
                totals.get(slot.feature as usize).map(|total| total.count - slot.occurrences);
            let is_too_rare = left.is_some_and(|left| left < min_count as f32);
            slot.kept = (slot.classes > 0) & !is_too_rare;
            self.sizes.vocabulary -= usize::from(!slot.kept);
            if is_too_rare {
                for count in &mut self.counts[slot.counts.clone()] {
                    self.sizes.mass[count.class as usize] -= std::mem::take(&mut count.mass);
                    count.rows = 0;
                }
            }
        }
        // Rounding must not leave an emptied class a speck of mass.
        self.sizes.mass.iter_mut().filter(|mass| **mass < 1e-6).for_each(|mass| *mass = 0.0);
    }

    /// Makes these feature counts the text to score.
    pub fn set_text(&mut self, counts: &[Entry]) {
        let placed: Vec<_> =
            counts.iter().map(|&entry| (entry, self.slot(entry.feature))).collect();
        self.set_vector(placed.into_iter());
    }

    /// From feature counts, each with its slot.
    fn set_vector(&mut self, counts: impl Iterator<Item = (Entry, usize)>) {
        self.vector.resize(self.slots.len(), Entry::default());
        self.vector_counts.resize(self.slots.len(), 0..0);
        // Each is written and then kept or not, so that there is no branch.
        let mut kept = 0;
        for (entry, at) in counts {
            (self.vector[kept], self.vector_counts[kept]) = (entry, self.slots[at].counts.clone());
            kept += usize::from(self.slots[at].kept);
        }
        self.vector.truncate(kept);
        let words = self.source.features.space.word_count();
        if !self.vector.iter().any(|entry| (entry.feature as usize) < words) {
            self.vector.clear();
        }
        self.source.learned.weigher.weigh(&mut self.vector);
    }

    /// The number of known features in the text.
    pub fn length(&self) -> usize {
        self.vector.len()
    }
}
