//! Races settings by leave-one-out accuracy on a growing sample, dropping the hopeless early.

use super::pipeline::{Counted, Pipeline};
use super::plan::Examples;
use super::sample::Sample;
use crate::model::{LANES, LeaveOut, Prior, Settings, knob};
use crate::progress::{Cancelled, Progress, Stage};

const FIRST_ROUND: usize = 250;
const TEXTS: std::ops::Range<usize> = 1_000..12_000;
/// The counts that one entrant may look at over the whole race.
const BUDGET: usize = 20_000_000;
/// An entrant this many standard errors behind the leader is dropped.
const HOPELESS: f64 = 2.0;
/// Within this many standard errors, the evidence is level and the simpler entrant wins.
const LEVEL: f64 = 0.4;

/// What tuning found, by leave-one-out on the training rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The accuracy of the plain settings.
    pub plain_accuracy: f64,
    /// The accuracy of the chosen settings on the same texts.
    pub accuracy: f64,
    /// The number of those texts.
    pub rows: usize,
    /// The number of combinations of settings tried.
    pub tried: usize,
}

/// Settings at several alphas and priors, each pair of which is a *trial*.
pub struct Entrant {
    pub settings: Settings,
    alphas: [f64; LANES],
    priors: Vec<Prior>,
    /// By text: a bit for each trial, set if it was right.
    results: Vec<u16>,
}

impl Entrant {
    pub fn new(settings: Settings, alphas: [f64; LANES], priors: Vec<Prior>) -> Self {
        Self { settings, alphas, priors, results: Vec::new() }
    }

    fn right(&self, trial: usize) -> impl Iterator<Item = bool> {
        self.results.iter().map(move |bits| bits >> trial & 1 == 1)
    }

    fn score(&self, trial: usize) -> usize {
        self.right(trial).filter(|&right| right).count()
    }

    /// The first of the best trials.
    fn best(&self) -> usize {
        (0..LANES * self.priors.len()).rev().max_by_key(|&trial| self.score(trial)).unwrap_or(0)
    }

    /// How many standard errors this is behind `leader`, from the texts on which they differ.
    fn behind(&self, leader: &Entrant) -> f64 {
        let (mut lost, mut won) = (0.0f64, 0.0);
        for (own, theirs) in self.right(self.best()).zip(leader.right(leader.best())) {
            lost += f64::from(u8::from(theirs && !own));
            won += f64::from(u8::from(own && !theirs));
        }
        (lost - won) / (lost + won).max(1.0).sqrt()
    }

    fn shares_counts_with(&self, other: &Entrant, columns: &[String]) -> bool {
        let (a, b) = (&self.settings, &other.settings);
        a.effective_weighting() == b.effective_weighting() && a.recipe(columns) == b.recipe(columns)
    }
}

/// `entrants` come simplest first, and the first trial of the first is the plain model.
pub fn race(
    pipeline: &Pipeline,
    examples: &Examples,
    mut entrants: Vec<Entrant>,
    progress: &Progress,
) -> Result<(Settings, Tuning), Cancelled> {
    let alphas = |entrant: &Entrant| if entrant.alphas[0] == entrant.alphas[1] { 1 } else { LANES };
    let tried = entrants.iter().map(|entrant| alphas(entrant) * entrant.priors.len()).sum();
    let count = |entrant: &Entrant| pipeline.count(examples, &entrant.settings, progress);
    let counted: Vec<Counted> = entrants.iter().map(count).collect::<Result<_, _>>()?;
    let sample = pipeline.sample(examples)?;
    let richest = &counted[counted.len() - 1].learned.counts;
    let limit = sample.affordable(richest, BUDGET, TEXTS);
    let mut field: Vec<(Entrant, Counted)> = entrants.drain(..).zip(counted).collect();

    let mut done = 0;
    while done < limit {
        let texts = done..(2 * done).max(FIRST_ROUND).min(limit);
        let columns = &examples.names.columns;
        let heats: Vec<_> =
            field.chunk_by_mut(|a, b| a.0.shares_counts_with(&b.0, columns)).collect();
        progress.begin(Stage::Tuning, texts.len() * heats.len())?;
        for heat in heats {
            run_heat(heat, examples, &sample, texts.clone(), progress)?;
        }
        done = texts.end;
        let leader = leader(&field);
        // The plain model stays to the end, as the measure of what tuning gained.
        let hopeful: Vec<bool> = field
            .iter()
            .map(|(e, _)| e.behind(leader) < f64::from(knob("HOPE", HOPELESS as f32)))
            .collect();
        let mut stays = hopeful.into_iter().enumerate().map(|(at, hopeful)| hopeful || at == 0);
        field.retain(|_| stays.next().unwrap_or(true));
    }

    if knob("V", 0.0) > 0.0 {
        for (e, _) in &field {
            let t = e.best();
            eprintln!(
                "  {:.2} {} a={} {:?}",
                100.0 * e.score(t) as f64 / done as f64,
                e.settings.summary(),
                e.alphas[t % LANES],
                e.priors[t / LANES]
            );
        }
    }
    let leader = leader(&field);
    let level =
        field.iter().map(|(entrant, _)| entrant).find(|entrant| entrant.behind(leader) <= LEVEL);
    let winner = level.unwrap_or(leader);
    let trial = winner.best();
    let (alpha, prior) = (winner.alphas[trial % LANES], winner.priors[trial / LANES]);
    let share = |right: usize| right as f64 / done.max(1) as f64;
    let (plain_accuracy, accuracy) = (share(field[0].0.score(0)), share(winner.score(trial)));
    let tuning = Tuning { plain_accuracy, accuracy, rows: done, tried };
    Ok((Settings { alpha, prior, ..winner.settings.clone() }, tuning))
}

fn leader(field: &[(Entrant, Counted)]) -> &Entrant {
    let entrants = field.iter().map(|(entrant, _)| entrant).rev();
    entrants.max_by_key(|entrant| entrant.score(entrant.best())).expect("the plain model stays")
}

/// Scores entrants that share their counts, so that each text is subtracted once for them all.
fn run_heat(
    heat: &mut [(Entrant, Counted)],
    examples: &Examples,
    sample: &Sample,
    texts: std::ops::Range<usize>,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let (first, Counted { features, learned }) = &heat[0];
    let source = LeaveOut::new(features, learned, &examples.labels, first.settings.variant);
    let results = sample.leave_out(texts, &source, progress, |text, remainder, results| {
        let label = examples.labels[sample.copies(text)[0] as usize];
        results.extend(heat.iter().map(|(entrant, _)| {
            remainder.wins(&entrant.settings, entrant.alphas, &entrant.priors, label as usize)
        }));
    })?;
    let entrants = heat.len();
    for (at, (entrant, _)) in heat.iter_mut().enumerate() {
        entrant.results.extend(results.iter().skip(at).step_by(entrants));
    }
    Ok(())
}
