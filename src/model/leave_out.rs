//! Scores a training row as if training had never seen it, by subtracting its counts.
//!
//! This is exact for counts and binary weighting. With tf-idf, the rarity of each feature and the
//! other rows' lengths stay as they were with the row in.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use multiversion::multiversion;
use prefetch_index::prefetch_index;

use super::counts::{Count, Sizes};
use super::formula::{Exact, Formula, Real, Smoothing, prior_term};
use super::lanes::{Alphas, LANES, Lanes, MIN_ALPHA};
use super::{Learned, Prior, Settings, Variant};
use crate::corpus::{Entry, Features, Total};

/// Counts, and the training rows behind them.
pub struct LeaveOut<'a> {
    features: &'a Features,
    totals: &'a [Total],
    learned: &'a Learned,
    /// By row of the matrix.
    labels: &'a [u32],
    settings: &'a Settings,
    smoothing: Exact<fn(f64) -> f64>,
    /// Bernoulli only. By class, how many features are in each number of rows.
    spectra: Vec<Vec<(u32, u32)>>,
    /// By class, the log of its number of rows.
    ln_rows: Vec<f64>,
}

/// A feature of the rows left out or of the text, and how much of it those rows hold.
struct Slot {
    feature: u32,
    total: Total,
    /// False if, without the rows, training would not have kept the feature.
    kept: bool,
}

/// The counts that remain when some rows are left out, and a text to score against them. The full
/// counts are never copied: what the rows hold is subtracted as they are read.
pub struct Remainder<'a> {
    source: &'a LeaveOut<'a>,
    sizes: Sizes,
    ln_rows: Vec<f64>,
    /// The classes of the rows, each once: only copies with different labels have several.
    classes: Vec<u32>,
    slots: Vec<Slot>,
    /// By slot, then by those classes: what the rows hold.
    taken: Vec<Count>,
    /// By feature; filled only when needed, as one row has each feature once and in slot order.
    slot_of: HashMap<u32, usize>,
    vector: Vec<Entry>,
    /// The slot of each entry of `vector`.
    vector_slots: Vec<usize>,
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
        Self {
            features,
            settings,
            smoothing,
            totals: features.totals(),
            learned,
            labels,
            spectra,
            ln_rows,
        }
    }

    /// Scratch space for one thread.
    pub fn remainder(&self) -> Remainder<'_> {
        Remainder {
            source: self,
            sizes: Sizes::default(),
            ln_rows: Vec::new(),
            classes: Vec::new(),
            slots: Vec::new(),
            taken: Vec::new(),
            slot_of: HashMap::new(),
            vector_slots: Vec::new(),
            vector: Vec::new(),
        }
    }
}

impl Remainder<'_> {
    /// Takes these rows of the matrix out of the full counts, and makes the first the text.
    pub fn leave_out(&mut self, rows: &[u32]) {
        let LeaveOut { features, totals, learned, labels, .. } = *self.source;
        self.sizes.rows.clone_from(&learned.counts.sizes.rows);
        self.sizes.mass.clone_from(&learned.counts.sizes.mass);
        self.sizes.vocabulary = learned.counts.sizes.vocabulary;
        self.ln_rows.clone_from(&self.source.ln_rows);
        self.classes.clear();
        self.classes.extend(rows.iter().map(|&row| labels[row as usize]));
        self.classes.sort_unstable();
        self.classes.dedup();
        self.slots.clear();
        self.taken.clear();
        self.slot_of.clear();
        let text = features.matrix.get(rows[0] as usize);
        for entry in text {
            prefetch_index(totals, entry.feature as usize);
            learned.counts.features.prefetch(entry.feature as usize);
        }
        self.add_slots(text.iter().map(|entry| entry.feature));
        for (turn, &row) in rows.iter().enumerate() {
            self.subtract(features.matrix.get(row as usize), labels[row as usize], turn == 0);
        }
        self.drop_rare_features();
        self.set_vector(text, 0..);
    }

    fn add_slots(&mut self, features: impl Iterator<Item = u32>) {
        self.slots.extend(features.map(|feature| Slot {
            feature,
            total: Total::default(),
            kept: true,
        }));
        self.taken.resize(self.slots.len() * self.classes.len(), Count::default());
    }

    fn slot(&mut self, feature: u32) -> usize {
        let unlisted = self.slots.iter().map(|slot| slot.feature).zip(0..).skip(self.slot_of.len());
        self.slot_of.extend(unlisted);
        self.slot_of.get(&feature).copied().unwrap_or_else(|| {
            self.add_slots([feature].into_iter());
            self.slots.len() - 1
        })
    }

    fn subtract(&mut self, row: &[Entry], class: u32, is_first: bool) {
        let mut weighed = std::mem::take(&mut self.vector);
        self.source.learned.weigher.weigh_into(row, &mut weighed);
        let (place, mut mass) = (self.classes.partition_point(|&other| other < class), 0.0);
        for (at, (raw, entry)) in row.iter().zip(&weighed).enumerate() {
            let at = if is_first { at } else { self.slot(entry.feature) };
            let (total, taken) =
                (&mut self.slots[at].total, &mut self.taken[at * self.classes.len() + place]);
            *total = Total { rows: total.rows + 1, count: total.count + raw.value };
            *taken =
                Count { class, rows: taken.rows + 1, mass: taken.mass + f64::from(entry.value) };
            mass += f64::from(entry.value);
        }
        self.vector = weighed;
        let class = class as usize;
        self.sizes.mass[class] -= mass;
        self.sizes.rows[class] -= 1;
        self.ln_rows[class] = f64::from(self.sizes.rows[class]).ln();
    }

    /// What the rows hold of a slot's feature in a class.
    fn taken(&self, slot: usize, class: u32) -> Count {
        let place = self.classes.binary_search(&class);
        place.map_or(Count::default(), |place| self.taken[slot * self.classes.len() + place])
    }

    fn drop_rare_features(&mut self) {
        let min_count = self.source.features.space.recipe().min_count;
        let least = if min_count > 1 { min_count as f32 } else { f32::NEG_INFINITY };
        for at in 0..self.slots.len() {
            let Slot { feature, total, .. } = self.slots[at];
            let full = self.source.totals[feature as usize];
            let (is_left, is_enough) = (full.rows > total.rows, full.count - total.count >= least);
            self.slots[at].kept = is_left & is_enough;
            self.sizes.vocabulary -= usize::from(!(is_left & is_enough));
            if !is_enough {
                for count in self.source.learned.counts.of(feature) {
                    self.sizes.mass[count.class as usize] -=
                        count.less(self.taken(at, count.class)).mass;
                }
            }
        }
        // Rounding must not leave an emptied class a speck of mass.
        self.sizes.mass.iter_mut().for_each(|mass| *mass = if *mass < 1e-6 { 0.0 } else { *mass });
    }

    /// Makes these feature counts the text to score.
    pub fn set_text(&mut self, counts: &[Entry]) {
        let slots: Vec<_> = counts.iter().map(|entry| self.slot(entry.feature)).collect();
        self.set_vector(counts, slots.into_iter());
    }

    /// From feature counts, and the slot of each.
    fn set_vector(&mut self, counts: &[Entry], slots: impl Iterator<Item = usize>) {
        self.vector.resize(counts.len(), Entry::default());
        self.vector_slots.resize(counts.len(), 0);
        // Each is written and then kept or not, so that there is no branch.
        let mut kept = 0;
        for (&entry, slot) in counts.iter().zip(slots) {
            (self.vector[kept], self.vector_slots[kept]) = (entry, slot);
            kept += usize::from(self.slots[slot].kept);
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

    /// By class, less a constant that all share.
    #[inline(always)]
    fn prior_terms(&self, variant: Variant, prior: Prior) -> impl Iterator<Item = f64> {
        // With no known word, every variant guesses from the priors.
        let variant = if self.vector.is_empty() { Variant::Multinomial } else { variant };
        // A uniform prior counts each class as one row.
        let most = if prior == Prior::Uniform { 0.0 } else { f64::INFINITY };
        self.ln_rows
            .iter()
            .map(move |&ln_rows| prior_term(variant, if ln_rows > most { most } else { ln_rows }))
    }

    /// The text's scores, less a constant that all classes share.
    pub fn score(&self) -> Vec<f64> {
        let LeaveOut { settings, smoothing, .. } = self.source;
        let mut scores = self.likelihoods(settings, smoothing);
        let priors = self.prior_terms(settings.variant, settings.prior);
        scores.iter_mut().zip(priors).for_each(|(score, prior)| *score += prior);
        scores
    }

    /// A bit for each prior at each alpha, alphas running fastest: set if `class` leads.
    pub fn wins(
        &self,
        settings: &Settings,
        alphas: &Alphas,
        priors: &[Prior],
        class: usize,
    ) -> u16 {
        wins(self, settings, alphas, priors, class)
    }

    #[inline(always)]
    fn likelihoods<T: Real>(
        &self,
        settings: &Settings,
        smoothing: impl Smoothing<Value = T>,
    ) -> Vec<T> {
        // Each variant gets a loop of its own, with no choice left inside it.
        match settings.variant {
            Variant::Complement => {
                self.likelihoods_of(Variant::Complement, settings.balance, smoothing)
            }
            Variant::Bernoulli => {
                self.likelihoods_of(Variant::Bernoulli, settings.balance, smoothing)
            }
            _ => self.likelihoods_of(Variant::Multinomial, settings.balance, smoothing),
        }
    }

    #[inline(always)]
    fn likelihoods_of<T: Real>(
        &self,
        variant: Variant,
        balance: bool,
        smoothing: impl Smoothing<Value = T>,
    ) -> Vec<T> {
        let formula = Formula::new(variant, balance, smoothing, &self.sizes);
        let mut scores = vec![T::of(0.0); self.sizes.rows.len()];
        if self.vector.is_empty() {
            return scores;
        }
        let (mut length, mut taken) = (0.0, vec![Count::default(); scores.len()]);
        for (entry, &slot) in self.vector.iter().zip(&self.vector_slots) {
            for (&class, &count) in
                self.classes.iter().zip(&self.taken[slot * self.classes.len()..])
            {
                taken[class as usize] = count;
            }
            let full = self.source.learned.counts.of(entry.feature).iter();
            let counts = full.map(|count| count.less(taken[count.class as usize]));
            let (shared, value) = (formula.shared(counts.clone()), T::of(f64::from(entry.value)));
            length += f64::from(entry.value);
            for count in counts {
                let score = &mut scores[count.class as usize];
                *score = *score + value * formula.correction(shared, &count);
            }
        }
        for (class, score) in scores.iter_mut().enumerate() {
            *score = *score + T::of(length) * formula.class_part(class);
        }
        if variant == Variant::Bernoulli {
            self.add_absences(&formula, &mut scores);
        }
        scores
    }

    /// Bernoulli's base: the sum over the full counts, mended for those that changed.
    fn add_absences<T: Real>(
        &self,
        formula: &Formula<impl Smoothing<Value = T>>,
        scores: &mut [T],
    ) {
        for (class, (score, spectrum)) in scores.iter_mut().zip(&self.source.spectra).enumerate() {
            let term = |&(rows, n): &(u32, u32)| formula.absence(class, rows) * T::of(f64::from(n));
            *score = spectrum.iter().map(term).fold(*score + formula.all_absent(class), T::add);
        }
        for (at, slot) in self.slots.iter().enumerate() {
            for full in self.source.learned.counts.of(slot.feature) {
                let left = if slot.kept { full.less(self.taken(at, full.class)).rows } else { 0 };
                let class = full.class as usize;
                if left != full.rows {
                    scores[class] = scores[class] - formula.absence(class, full.rows)
                        + formula.absence(class, left);
                }
            }
        }
    }
}

/// Tuning spends most of its time here, so there is a copy for processors with wider registers.
#[multiversion(targets("x86_64+avx2"))]
fn wins(
    remainder: &Remainder,
    settings: &Settings,
    alphas: &Alphas,
    priors: &[Prior],
    class: usize,
) -> u16 {
    let likelihoods = remainder.likelihoods(settings, alphas);
    let mut bits = 0;
    for &prior in priors.iter().rev() {
        let [mut before, mut own, mut best] = [Lanes::of(f64::NEG_INFINITY); 3];
        let terms = likelihoods.iter().zip(remainder.prior_terms(settings.variant, prior));
        for (at, (&likelihood, prior)) in terms.enumerate() {
            let score = likelihood + Lanes::of(prior);
            if at == class {
                (before, own) = (best, score);
            }
            best = best.max(score);
        }
        // Of equals, the first class leads.
        let leads = |lane: usize| (own.0[lane] > before.0[lane]) & (own.0[lane] >= best.0[lane]);
        bits = (0..LANES).rev().fold(bits, |bits, lane| bits << 1 | u16::from(leads(lane)));
    }
    bits
}
