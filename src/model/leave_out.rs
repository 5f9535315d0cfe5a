//! Scores a training row as if training had never seen it, by subtracting its counts.
//!
//! This is exact for counts and binary weighting. With tf-idf, the rarity of each feature and the
//! other rows' lengths stay as they were with the row in.

use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;
use multiversion::multiversion;

use super::counts::{Count, Sizes};
use super::formula::{Formula, Real, Smoothing, prior_term};
use super::lanes::{Alphas, LANES, Lanes, MIN_ALPHA};
use super::{Learned, Prior, Settings, Variant};
use crate::corpus::{Entry, Features};

/// Counts, and the training rows behind them.
pub struct LeaveOut<'a> {
    features: &'a Features,
    learned: &'a Learned,
    /// By row of the matrix.
    labels: &'a [u32],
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
    /// Counts made for Bernoulli serve that `variant` alone; any others serve both the rest.
    pub fn new(
        features: &'a Features,
        learned: &'a Learned,
        labels: &'a [u32],
        variant: Variant,
    ) -> Self {
        let mut spectra = Vec::new();
        if variant == Variant::Bernoulli {
            spectra.resize(learned.counts.sizes.rows.len(), BTreeMap::new());
            for count in &learned.counts.features.items {
                *spectra[count.class as usize].entry(count.rows).or_insert(0) += 1;
            }
        }
        let spectra = spectra.into_iter().map(Vec::from_iter).collect();
        let ln_rows = learned.counts.sizes.rows.iter().map(|&rows| f64::from(rows).ln()).collect();
        Self { features, learned, labels, spectra, ln_rows }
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
        let LeaveOut { features, learned, labels, .. } = *self.source;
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
            raw.iter().for_each(|entry| learned.counts.features.prefetch(entry.feature as usize));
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
        self.slots.push(Slot { feature, counts, occurrences: 0.0, kept: true });
        self.slots.len() - 1
    }

    fn subtract(&mut self, at: usize, class: u32, occurrences: f32, value: f32) {
        let slot = &mut self.slots[at];
        slot.occurrences += occurrences;
        let counts = &mut self.counts[slot.counts.clone()];
        let count = &mut counts[counts.partition_point(|count| count.class < class)];
        count.rows -= 1;
        count.mass = if count.rows == 0 { 0.0 } else { count.mass - f64::from(value) };
        self.sizes.mass[class as usize] -= f64::from(value);
    }

    fn drop_rare_features(&mut self) {
        let features = self.source.features;
        let min_count = features.space.recipe().min_count;
        let totals = (min_count > 1).then(|| features.totals());
        for slot in &mut self.slots {
            let counts = &mut self.counts[slot.counts.clone()];
            let left = totals.map(|totals| totals[slot.feature as usize].count - slot.occurrences);
            slot.kept = counts.iter().any(|count| count.rows > 0)
                && left.is_none_or(|left| left >= min_count as f32);
            if !slot.kept {
                self.sizes.vocabulary -= 1;
                for count in counts {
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
        self.vector.clear();
        self.vector_counts.clear();
        for (entry, at) in counts.filter(|&(_, at)| self.slots[at].kept) {
            self.vector.push(entry);
            self.vector_counts.push(self.slots[at].counts.clone());
        }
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
    pub fn score(&self, settings: &Settings) -> Vec<f64> {
        let mut scores = self.likelihoods(settings, (settings.alpha.max(MIN_ALPHA), f64::ln));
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
        let mut length = 0.0;
        for (entry, counts) in self.vector.iter().zip(&self.vector_counts) {
            let counts = &self.counts[counts.clone()];
            let (shared, value) = (formula.shared(counts), T::of(f64::from(entry.value)));
            length += f64::from(entry.value);
            for count in counts {
                let score = &mut scores[count.class as usize];
                *score = *score + value * formula.correction(shared, count);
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
        for slot in &self.slots {
            let before = self.source.learned.counts.of(slot.feature);
            for (old, new) in before.iter().zip(&self.counts[slot.counts.clone()]) {
                let class = old.class as usize;
                if old.rows != new.rows {
                    scores[class] = scores[class] - formula.absence(class, old.rows)
                        + formula.absence(class, new.rows);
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
