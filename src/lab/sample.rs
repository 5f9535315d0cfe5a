//! The training rows in a fixed random order, each with its copies, for leave-one-out.

use std::ops::Range;

use rayon::prelude::*;

use super::split::group_copies;
use crate::corpus::{Corpus, Jagged, batches};
use crate::model::{Counts, LeaveOut, Remainder};
use crate::progress::{Cancelled, Progress};
use crate::random::Shuffler;

/// Finding a feature's counts takes about as long as looking at this many of them.
const FEATURE_COST: usize = 6;

/// The distinct texts of some rows, shuffled: any first few are a fair sample.
pub struct Sample {
    groups: Jagged<u32>,
    order: Vec<u32>,
}

impl Sample {
    pub fn new(corpus: &Corpus, rows: &[u32]) -> Self {
        let groups = group_copies(corpus, rows);
        let mut order: Vec<u32> = (0..groups.len() as u32).collect();
        Shuffler::new(0).shuffle(&mut order);
        Self { groups, order }
    }

    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// The positions, among the rows, of one text and its copies.
    pub fn copies(&self, text: usize) -> &[u32] {
        self.groups.get(self.order[text] as usize)
    }

    /// How many texts can be left out within a budget of counts looked at, between two bounds.
    pub fn affordable(&self, counts: &Counts, budget: usize, bounds: Range<usize>) -> usize {
        let rows = self.groups.items.len().max(1);
        let visits =
            |counts: &[_]| (FEATURE_COST + counts.len()) * Counts::rows_in(counts) as usize;
        let each =
            counts.features.iter().map(visits).sum::<usize>() / rows + 4 * counts.sizes.rows.len();
        (budget / each).clamp(bounds.start, bounds.end).min(self.len())
    }

    /// Leaves out each of `texts` in turn, with its copies, and collects what `judge` adds.
    pub fn leave_out<T: Send>(
        &self,
        texts: Range<usize>,
        source: &LeaveOut,
        progress: &Progress,
        judge: impl Fn(usize, &mut Remainder, &mut Vec<T>) + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let batches = batches(texts.len()).into_par_iter().map(|batch| {
            let (mut remainder, mut found) = (source.remainder(), Vec::new());
            for text in batch.clone().map(|offset| texts.start + offset) {
                progress.check()?;
                remainder.leave_out(self.copies(text));
                judge(text, &mut remainder, &mut found);
            }
            progress.advance(batch.len()).map(|()| found)
        });
        Ok(batches.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::pipeline::Pipeline;
    use super::super::plan::Examples;
    use super::*;
    use crate::corpus::Weighting;
    use crate::model::{Alphas, LANES, Names, Prior, Settings, Variant};

    fn examples(rows: &[(u32, String)], keep: impl Fn(&u32) -> bool) -> Examples {
        let kept: Arc<[u32]> = (0..rows.len() as u32).filter(keep).collect();
        let classes = ["a", "b", "c"].map(String::from).to_vec();
        let names = Names { label_column: String::new(), columns: vec![String::new()], classes };
        let labels = kept.iter().map(|&row| rows[row as usize].0).collect();
        Examples { rows: kept, labels, names: Arc::new(names) }
    }

    fn settings() -> impl Strategy<Value = Settings> {
        let variants = [Variant::Multinomial, Variant::Complement, Variant::Bernoulli];
        (0..3usize, any::<[bool; 5]>(), 1..3usize, 1..3u32, 0.01..3.0).prop_map(
            move |(variant, [binary, balance, uniform, signs, edges], ngrams, min_count, alpha)| {
                let mut settings = Settings {
                    variant: variants[variant],
                    weighting: if binary { Weighting::Binary } else { Weighting::Counts },
                    prior: if uniform { Prior::Uniform } else { Prior::Learned },
                    ..Settings { balance, ngrams, edges, min_count, alpha, ..Settings::default() }
                };
                settings.words.signs = signs;
                settings
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn subtracting_a_row_equals_training_without_it(
            rows in prop::collection::vec((0..3u32, "([a-c] |[a-p] |a! ){1,4}"), 2..20),
            settings in settings(),
        ) {
            let progress = Progress::new();
            let corpus = Corpus::new(rows.len(), 1, |row, _| &rows[row].1, &progress).unwrap();
            let (pipeline, all) = (Pipeline::new(corpus), examples(&rows, |_| true));
            let counted = pipeline.count(&all, &settings, &progress).unwrap();
            let source = LeaveOut::new(&counted.features, &counted.learned, &all.labels, &settings);
            let (sample, mut remainder) = (pipeline.sample(&all).unwrap(), source.remainder());
            let alphas = Alphas::new([settings.alpha; LANES]);
            for copies in (0..sample.len()).map(|text| sample.copies(text)) {
                remainder.leave_out(copies);
                let rest = examples(&rows, |row| !copies.contains(row));
                let model = pipeline.model(&rest, &settings, &progress).unwrap();
                let retrained = model.predict(&rows[copies[0] as usize].1).ranking;
                let subtracted = model.scored(&remainder.score(), 1).probabilities();
                for &(class, probability) in &retrained {
                    prop_assert!((subtracted[class] - probability).abs() < 1e-9);
                }
                // Tuning's quicker arithmetic picks the same winner, short of a near tie.
                let wins = |class| remainder.wins(&settings, &alphas, &[settings.prior], class);
                if retrained[0].1 - retrained[1].1 > 1e-3 {
                    prop_assert_eq!((wins(retrained[0].0), wins(retrained[1].0)), (0xff, 0));
                }
            }
        }
    }
}
