//! The arithmetic of the three Naive Bayes variants, written once for fitting, for leave-one-out
//! and for showing the working.
//!
//! A feature's weight in a class is `±ln(numerator / divisor)`. It is split into a part that all
//! classes share, a part that all features share, and a correction that is zero wherever the
//! count is. So nothing has the size of features × classes.

use std::ops::{Add, Mul, Sub};

use super::counts::{Count, Sizes};
use super::{Prior, Variant};

/// Stands in for alpha 0, which would make scores infinite.
pub const MIN_ALPHA: f64 = 1e-10;

/// A score at one alpha, or at several side by side.
pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    fn of(value: f64) -> Self;
}

impl Real for f64 {
    fn of(value: f64) -> Self {
        value
    }
}

/// Takes the logs of smoothed counts.
pub trait Smoothing: Copy {
    type Value: Real;

    /// `ln(count + alpha)`.
    fn ln(self, count: f64) -> Self::Value;

    /// `ln(size + alpha · outcomes)`.
    fn ln_total(self, size: f64, outcomes: f64) -> Self::Value;
}

/// Smoothing by one alpha, to full precision.
pub struct Exact<L> {
    alpha: f64,
    /// What stands for the logarithm.
    ln: L,
    /// Most counts are small whole numbers, whose logs are taken once.
    whole: [f64; 256],
}

impl<L: Fn(f64) -> f64> Exact<L> {
    pub fn new(alpha: f64, ln: L) -> Self {
        Self { alpha, whole: std::array::from_fn(|count| ln(count as f64 + alpha)), ln }
    }
}

impl<L: Fn(f64) -> f64> Smoothing for &Exact<L> {
    type Value = f64;

    #[inline(always)]
    fn ln(self, count: f64) -> f64 {
        let whole = count as u8;
        if f64::from(whole) == count {
            self.whole[usize::from(whole)]
        } else {
            (self.ln)(count + self.alpha)
        }
    }

    fn ln_total(self, size: f64, outcomes: f64) -> f64 {
        (self.ln)(size + self.alpha * outcomes)
    }
}

/// One variant's arithmetic on given class sizes.
pub struct Formula<'a, S: Smoothing> {
    variant: Variant,
    smoothing: S,
    ln_alpha: S::Value,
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

impl<'a, T: Real, S: Smoothing<Value = T>> Formula<'a, S> {
    #[inline(always)]
    pub fn new(variant: Variant, balance: bool, smoothing: S, sizes: &'a Sizes) -> Self {
        let total_mass: f64 = sizes.mass.iter().sum();
        let mean = total_mass / sizes.mass.iter().filter(|&&mass| mass > 0.0).count() as f64;
        let balance = balance && variant != Variant::Bernoulli;
        let scale = |&mass: &f64| if balance && mass > 0.0 { mean / mass } else { 1.0 };
        let scales = sizes.mass.iter().map(scale).collect();
        Self { variant, smoothing, ln_alpha: smoothing.ln(0.0), sizes, scales, total_mass }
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

    /// The denominator of a class's probabilities, and the number of outcomes that smooth it.
    #[inline(always)]
    pub fn denominator(&self, class: usize) -> (f64, f64) {
        let mass = self.sizes.mass[class] * self.scales[class];
        let (size, outcomes) = match self.variant {
            Variant::Bernoulli => (f64::from(self.sizes.rows[class]), 2),
            Variant::Complement => ((self.total_mass - mass).max(0.0), self.sizes.vocabulary),
            _ => (mass, self.sizes.vocabulary),
        };
        (size, outcomes as f64)
    }

    #[inline(always)]
    fn ln_denominator(&self, class: usize) -> T {
        let (size, outcomes) = self.denominator(class);
        self.smoothing.ln_total(size, outcomes)
    }

    /// Bernoulli: the log of the smoothed number of a class's rows without a feature.
    fn ln_without(&self, class: usize, rows_with: u32) -> T {
        let without = self.sizes.rows[class].saturating_sub(rows_with);
        self.smoothing.ln(f64::from(without))
    }

    #[inline(always)]
    pub fn shared(&self, counts: &[Count]) -> Shared<T> {
        if self.variant != Variant::Complement {
            return Shared { total: 0.0, ln_unseen: self.ln_alpha };
        }
        let total = counts.iter().map(|count| self.scaled(count)).sum();
        Shared { total, ln_unseen: self.smoothing.ln(total) }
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
            _ => self.ln_denominator(class),
        };
        self.signed(T::of(0.0) - ln_divisor)
    }

    /// What a non-zero count adds to the other two parts.
    #[inline(always)]
    pub fn correction(&self, shared: Shared<T>, count: &Count) -> T {
        let ln_numerator = self.smoothing.ln(self.counted(shared, count));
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
        let each = self.ln_without(class, 0) - self.ln_denominator(class);
        each * T::of(self.sizes.vocabulary as f64)
    }
}

/// Each class's probability before any word is read; zero for a class with no rows.
pub fn priors(prior: Prior, rows: &[u32]) -> Vec<f64> {
    let size = |&rows: &u32| f64::from(if prior == Prior::Uniform { rows.min(1) } else { rows });
    let total = rows.iter().map(size).sum::<f64>().max(1.0);
    rows.iter().map(|rows| size(rows) / total).collect()
}

/// What a class adds to its score for the log of its prior. The complement variant adds nothing,
/// but rules out a class with no rows as the others do.
#[inline(always)]
pub fn prior_term(variant: Variant, ln_prior: f64) -> f64 {
    if variant == Variant::Complement && ln_prior > f64::NEG_INFINITY { 0.0 } else { ln_prior }
}
