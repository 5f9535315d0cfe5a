//! A text's scores against the counts that remain: exactly, or at several alphas for tuning.

use multiversion::multiversion;

use super::{LeaveOut, Remainder};
use crate::model::formula::{Formula, Real, Smoothing, prior_term};
use crate::model::lanes::{Alphas, LANES, Lanes};
use crate::model::{Prior, Settings, Variant};

impl Remainder<'_> {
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
