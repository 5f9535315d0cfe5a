//! Finds the rows whose label the rest of the data most disputes.

use anyhow::Result;

use super::pipeline::Counted;
use super::{Lab, Options};
use crate::model::{LeaveOut, Remainder, Variant};
use crate::progress::{Progress, Stage};

/// A row that a model trained on all the other rows puts in another class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// The row's number in [`Rows`](crate::Rows).
    pub row: usize,
    /// Its class, among [`Lab::classes`].
    pub label: usize,
    /// The class that the other rows point to.
    pub suggested: usize,
    /// The probability of the suggested class.
    pub probability: f64,
    /// The probability of its own class.
    pub label_probability: f64,
}

impl Lab {
    /// Leaves out each row in turn, with its copies, and lists those that then go to another
    /// class, the likeliest mistake first. A test file is not audited.
    pub fn audit(&mut self, options: &Options, progress: &Progress) -> Result<Vec<Suspect>> {
        let mut options = options.clone();
        if options.settings.variant == Variant::Nbsvm {
            // Only counts can be subtracted.
            options.unset("model");
        }
        let run = self.start(&options, progress)?;
        let (examples, pipeline) = (&run.plan.all, &run.pipeline);
        let settings = &run.choose(&run.plan.train)?.settings;
        let model = pipeline.model(examples, settings, progress)?;
        let Counted { features, learned } = &pipeline.count(examples, settings, progress)?;
        let source = LeaveOut::new(features, learned, &examples.labels, settings);
        let sample = pipeline.sample(examples)?;
        progress.begin(Stage::Scoring, sample.len())?;
        let judge = |text, remainder: &mut Remainder, found: &mut Vec<(f64, Suspect)>| {
            let scores = remainder.score();
            let scored = model.scored(&scores, remainder.length());
            let Some(suggested) = scored.leader().filter(|_| scored.known) else { return };
            let probabilities = scored.probabilities();
            found.extend(sample.copies(text).iter().filter_map(|&position| {
                let label = examples.labels[position as usize] as usize;
                let suspect = Suspect {
                    row: examples.rows[position as usize] as usize,
                    label,
                    suggested,
                    probability: probabilities[suggested],
                    label_probability: probabilities[label],
                };
                Some((suspicion(&scores, label, suggested)?, suspect))
            }));
        };
        let mut suspects = sample.leave_out(0..sample.len(), &source, progress, judge)?;
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.row.cmp(&b.1.row)));
        Ok(suspects.into_iter().map(|(_, suspect)| suspect).collect())
    }
}

/// How far a row's class is behind the leader, counted more the further down the ranking it is:
/// a hard row still has its class near the top, and a mislabelled one seldom does.
fn suspicion(scores: &[f64], label: usize, leader: usize) -> Option<f64> {
    let gap = scores[leader] - scores[label];
    let ahead = scores.iter().filter(|&&score| score > scores[label]).count();
    // A class with no other row can neither vouch for this one nor dispute it.
    (gap > 0.0 && gap.is_finite()).then(|| gap * (1.0 + ahead as f64).ln())
}
