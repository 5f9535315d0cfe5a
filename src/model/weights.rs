//! The one scorer. Every model is additive: a class's score is a base plus one term a feature.

use std::slice;

use super::counts::Counts;
use super::formula::{Exact, Formula, prior_term, priors};
use super::matrix::{Matrix, Sum};
use super::scores::total;
use super::{Settings, Variant};
use crate::corpus::{Entry, Jagged};

/// Sums of zero factors are inexact where feature values are fractions.
const ZERO_TOLERANCE: f64 = 1e-9;

/// A linear function from feature values to class scores.
#[derive(Debug)]
pub struct Linear {
    pub base: Vec<f64>,
    class_parts: Vec<f64>,
    feature_parts: Vec<f64>,
    pub corrections: Matrix,
}

impl Linear {
    /// From each class's bias, and each feature's `(class, weight)` pairs.
    pub fn new(base: Vec<f64>, corrections: Jagged<(u32, f64)>) -> Self {
        let (class_parts, feature_parts) = (vec![0.0; base.len()], vec![0.0; corrections.len()]);
        Self { corrections: Matrix::new(corrections, base.len()), base, class_parts, feature_parts }
    }

    fn of_counts(counts: &Counts, settings: &Settings, ln: impl Fn(f64) -> f64 + Sync) -> Self {
        let Settings { variant, balance, alpha, .. } = *settings;
        let smoothing = Exact::new(alpha, ln);
        let formula = Formula::new(variant, balance, &smoothing, &counts.sizes);
        let classes = 0..counts.sizes.rows.len();
        let mut base = vec![0.0; classes.len()];
        if variant == Variant::Bernoulli {
            base = classes.clone().map(|class| formula.all_absent(class)).collect();
            for count in &counts.features.items {
                base[count.class as usize] += formula.absence(count.class as usize, count.rows);
            }
        }
        let (corrections, feature_parts) = counts.features.map(|counts, corrections| {
            let shared = formula.shared(counts);
            for (count, correction) in counts.iter().zip(corrections) {
                *correction = (count.class, formula.correction(shared, count));
            }
            formula.feature_part(shared)
        });
        let corrections = Matrix::new(corrections, classes.len());
        let class_parts = classes.map(|class| formula.class_part(class)).collect();
        Self { base, class_parts, feature_parts, corrections }
    }

    /// Adds what [`Matrix::start`] left of a text's terms, less [`Self::shared`].
    fn finish(&self, sum: &mut Sum) {
        self.corrections.finish(sum);
        let length = total(&sum.vector, |entry| entry.value.into());
        let by_class = sum.scores.iter_mut().zip(&self.class_parts);
        by_class.for_each(|(score, part)| *score += length * part);
    }

    /// What `vector` adds to every class alike, and so to no probability.
    pub fn shared(&self, vector: &[Entry]) -> f64 {
        vector.iter().map(|e| f64::from(e.value) * self.feature_parts[e.feature as usize]).sum()
    }

    /// All that `vector` adds to each class.
    fn terms(&self, vector: &[Entry]) -> Vec<f64> {
        let (base, mut sum) = (vec![self.shared(vector); self.base.len()], vector.to_vec().into());
        self.corrections.start(&base, slice::from_mut(&mut sum));
        self.finish(&mut sum);
        sum.scores
    }
}

/// A model's weights, smoothed and in log space.
#[derive(Debug)]
pub struct Weights {
    pub linear: Linear,
    /// With alpha 0, the number of factors that are zero, which `linear` leaves out. Minus
    /// infinity could not be split into parts that add up.
    zeros: Option<Linear>,
}

impl From<Linear> for Weights {
    fn from(linear: Linear) -> Self {
        Self { linear, zeros: None }
    }
}

impl Weights {
    pub fn of_counts(counts: &Counts, settings: &Settings) -> Self {
        let mut linear =
            Linear::of_counts(counts, settings, |x| if x > 0.0 { x.ln() } else { 0.0 });
        for (base, prior) in linear.base.iter_mut().zip(priors(settings.prior, &counts.sizes.rows))
        {
            *base += prior_term(settings.variant, prior.ln());
        }
        let is_zero = |x| if x > 0.0 { 0.0 } else { 1.0 };
        let zeros = (settings.alpha == 0.0).then(|| Linear::of_counts(counts, settings, is_zero));
        Self { linear, zeros }
    }

    /// The part of scoring that is quicker for many texts at once.
    pub fn start(&self, sums: &mut [Sum]) {
        self.linear.corrections.start(&self.linear.base, sums);
    }

    /// Leaves a text's scores, less [`Linear::shared`]: minus infinity for a class that is ruled out.
    pub fn finish(&self, sum: &mut Sum) {
        self.linear.finish(sum);
        if let Some(table) = &self.zeros {
            let Sum { vector, scores, .. } = sum;
            let mut zeros = table.terms(vector);
            zeros.iter_mut().zip(&table.base).for_each(|(zeros, base)| *zeros += base);
            // The complement variant divides by its zeros: the class with the most wins outright.
            let possible = zeros.iter().zip(&*scores).filter(|(_, score)| score.is_finite());
            let allowed = possible.map(|(&zeros, _)| zeros).fold(0.0, f64::min) + ZERO_TOLERANCE;
            for (score, _) in scores.iter_mut().zip(zeros).filter(|&(_, zeros)| zeros > allowed) {
                *score = f64::NEG_INFINITY;
            }
        }
    }

    /// What `vector` adds to each class's base: minus infinity where it has a zero factor.
    pub fn terms(&self, vector: &[Entry]) -> Vec<f64> {
        let mut terms = self.linear.terms(vector);
        let zeros = self.zeros.iter().flat_map(|table| table.terms(vector));
        for (term, zeros) in terms.iter_mut().zip(zeros) {
            if zeros > ZERO_TOLERANCE {
                *term = f64::NEG_INFINITY;
            }
        }
        terms
    }
}
