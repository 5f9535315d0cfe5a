//! The arithmetic of the three Naive Bayes variants, written once for fitting, for leave-one-out
//! and for showing the working.
//!
//! A feature's weight in a class is `±ln(numerator / divisor)`. It is split into a part that all
//! classes share, a part that all features share, and a correction that is zero wherever the
//! count is. So nothing has the size of features × classes.

use std::ops::{Add, Mul, Sub};

use super::counts::{Count, Sizes};
use super::{Prior, Variant};

/// A number that can stand for alpha: one value, or several side by side.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f64) -> Self;
}

impl Real for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

/// One variant's arithmetic on given class sizes.
pub struct Formula<'a, T, L> {
    variant: Variant,
    alpha: T,
    ln_alpha: T,
    ln: L,
    sizes: &'a Sizes,
    /// What balancing multiplies each class's counts by.
    scales: Vec<f64>,
    total_mass: f64,
}

/// What all classes share of one feature.
#[derive(Clone, Copy)]
pub struct Shared<T> {
    total: f64,
    ln_unseen: T,
}

impl<'a, T: Real, L: Fn(T) -> T> Formula<'a, T, L> {
    pub fn new(variant: Variant, balance: bool, alpha: T, ln: L, sizes: &'a Sizes) -> Self {
        let total_mass: f64 = sizes.mass.iter().sum();
        let mean = total_mass / sizes.mass.iter().filter(|&&mass| mass > 0.0).count() as f64;
        let balance = balance && variant != Variant::Bernoulli;
        let scale = |&mass: &f64| if balance && mass > 0.0 { mean / mass } else { 1.0 };
        let scales = sizes.mass.iter().map(scale).collect();
        Self { variant, alpha, ln_alpha: ln(alpha), ln, sizes, scales, total_mass }
    }

    #[inline(always)]
    fn scaled(&self, count: &Count) -> f64 {
        count.mass * self.scales[count.class as usize]
    }

    #[inline(always)]
    fn signed(&self, value: T) -> T {
        if self.variant == Variant::Complement { T::of(0.0) - value } else { value }
    }

    /// What is counted for a class, before smoothing: for the complement variant, all the others.
    #[inline(always)]
    pub fn counted(&self, shared: Shared<T>, count: &Count) -> f64 {
        match self.variant {
            Variant::Complement => (shared.total - self.scaled(count)).max(0.0),
            _ => self.scaled(count),
        }
    }

    /// The denominator of a class's smoothed probabilities.
    #[inline(always)]
    pub fn denominator(&self, class: usize) -> T {
        let mass = self.sizes.mass[class] * self.scales[class];
        let (size, outcomes) = match self.variant {
            Variant::Bernoulli => (f64::from(self.sizes.rows[class]), 2),
            Variant::Complement => ((self.total_mass - mass).max(0.0), self.sizes.vocabulary),
            _ => (mass, self.sizes.vocabulary),
        };
        T::of(size) + self.alpha * T::of(outcomes as f64)
    }

    /// Bernoulli: the log of the smoothed number of a class's rows without a feature.
    fn ln_without(&self, class: usize, rows_with: u32) -> T {
        let without = self.sizes.rows[class].saturating_sub(rows_with);
        (self.ln)(T::of(f64::from(without)) + self.alpha)
    }

    #[inline(always)]
    pub fn shared(&self, counts: &[Count]) -> Shared<T> {
        if self.variant != Variant::Complement {
            return Shared { total: 0.0, ln_unseen: self.ln_alpha };
        }
        let total = counts.iter().map(|count| self.scaled(count)).sum();
        Shared { total, ln_unseen: (self.ln)(T::of(total) + self.alpha) }
    }

    /// The part of a feature's weight that is the same in every class.
    pub fn feature_part(&self, shared: Shared<T>) -> T {
        self.signed(shared.ln_unseen)
    }

    /// The part of a class's weights that is the same for every feature.
    #[inline(always)]
    pub fn class_part(&self, class: usize) -> T {
        let ln_divisor = match self.variant {
            Variant::Bernoulli => self.ln_without(class, 0),
            _ => (self.ln)(self.denominator(class)),
        };
        self.signed(T::of(0.0) - ln_divisor)
    }

    /// What a non-zero count adds to the other two parts.
    #[inline(always)]
    pub fn correction(&self, shared: Shared<T>, count: &Count) -> T {
        let ln_numerator = (self.ln)(T::of(self.counted(shared, count)) + self.alpha);
        let correction = self.signed(ln_numerator - shared.ln_unseen);
        match self.variant {
            Variant::Bernoulli => correction - self.absence(count.class as usize, count.rows),
            _ => correction,
        }
    }

    /// Bernoulli: what a feature in `rows_with` of a class's rows adds to [`Self::all_absent`].
    pub fn absence(&self, class: usize, rows_with: u32) -> T {
        self.ln_without(class, rows_with) - self.ln_without(class, 0)
    }

    /// Bernoulli: the log probability of an empty text, had the class seen no feature at all.
    pub fn all_absent(&self, class: usize) -> T {
        let each = self.ln_without(class, 0) - (self.ln)(self.denominator(class));
        each * T::of(self.sizes.vocabulary as f64)
    }
}

/// Each class's probability before any word is read; zero for a class with no rows.
pub fn priors(prior: Prior, rows: &[u32]) -> Vec<f64> {
    let size = |&rows: &u32| f64::from(if prior == Prior::Uniform { rows.min(1) } else { rows });
    let total = rows.iter().map(size).sum::<f64>().max(1.0);
    rows.iter().map(|rows| size(rows) / total).collect()
}

/// What the priors add to each class's score: for the complement variant, nothing.
pub fn prior_terms(variant: Variant, prior: Prior, rows: &[u32]) -> Vec<f64> {
    // Neighbours are often equal, and then share one logarithm.
    let mut last = (1.0, 0.0);
    let term = |prior: f64| {
        if prior != last.0 {
            let is_ignored = variant == Variant::Complement && prior > 0.0;
            last = (prior, if is_ignored { 0.0 } else { prior.ln() });
        }
        last.1
    };
    priors(prior, rows).into_iter().map(term).collect()
}
