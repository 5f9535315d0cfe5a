//! Finds the rows whose label the rest of the data most disputes.

use anyhow::Result;

use super::pipeline::Counted;
use super::{Lab, Options};
use crate::model::{LeaveOut, Variant};
use crate::progress::{Progress, Stage};

/// A row that a model trained on all the other rows puts in another class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Suspect {
    /// The row's number in [`Rows`](crate::Rows).
    pub row: usize,
    /// Its class, among the model's.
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
        let source = LeaveOut::new(features, learned, &examples.labels, settings.variant);
        let sample = pipeline.sample(examples)?;
        progress.begin(Stage::Scoring, sample.len())?;
        let mode = std::env::var("AUD").map_or(0.0, |v| v.parse().unwrap());
        let mut suspects =
            sample.leave_out(0..sample.len(), &source, progress, |text, remainder, found| {
                let scored = model.scored(remainder.score(settings), remainder.length());
                let Some(suggested) = scored.leader().filter(|_| scored.known) else { return };
                let probabilities = scored.probabilities();
                for &position in sample.copies(text) {
                    let label = examples.labels[position as usize] as usize;
                    // A class with no other row cannot vouch for this one, or dispute it.
                    if scored.scores[label].is_finite()
                        && scored.scores[label] < scored.scores[suggested]
                    {
                        let suspect = Suspect {
                            row: examples.rows[position as usize] as usize,
                            label,
                            suggested,
                            probability: probabilities[suggested],
                            label_probability: probabilities[label],
                        };
                        let gap = scored.scores[suggested] - scored.scores[label];
                        found.push((
                            if mode == 0.0 {
                                scored.scale * gap
                            } else if mode == 1.0 {
                                gap
                            } else {
                                -probabilities[label]
                            },
                            suspect,
                        ));
                    }
                }
            })?;
        suspects.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.row.cmp(&b.1.row)));
        Ok(suspects.into_iter().map(|(_, suspect)| suspect).collect())
    }
}
