//! Races settings by leave-one-out accuracy on a growing sample, dropping the hopeless early.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::pipeline::{Counted, Pipeline};
use super::plan::Examples;
use super::sample::Sample;
use crate::corpus::Weighting;
use crate::model::{Alphas, LANES, LeaveOut, Prior, Settings};
use crate::progress::{Cancelled, Progress, Stage};

/// The texts of the first round, in which everyone runs: fewer where classes make each costly.
const FIRST_ROUND: std::ops::Range<usize> = 64..300;
/// Each round doubles the texts and at least halves the field, until this many are left.
const FINALISTS: usize = 3;
const TEXTS: std::ops::Range<usize> = 1_000..6_000;
/// The counts that one entrant may look at over the whole race.
const BUDGET: usize = 10_000_000;
/// An entrant this many standard errors behind the leader is dropped.
const HOPELESS: f64 = 2.0;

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
    priors: Vec<Prior>,
    /// By text: a bit for each trial, set if it was right.
    results: Vec<u16>,
    /// By trial: how many texts it got right.
    scores: [usize; 2 * LANES],
}

/// The results of the entrants that finished earlier races, on the same examples and alphas.
pub type Records = Vec<(Settings, Vec<u16>)>;

impl Entrant {
    pub fn new(settings: Settings, priors: Vec<Prior>) -> Self {
        Self { settings, priors, results: Vec::new(), scores: [0; 2 * LANES] }
    }

    fn right(&self, trial: usize) -> impl Iterator<Item = bool> {
        self.results.iter().map(move |bits| bits >> trial & 1 == 1)
    }

    fn record(&mut self, bits: u16) {
        self.results.push(bits);
        for (trial, score) in self.scores.iter_mut().enumerate() {
            *score += usize::from(bits >> trial & 1);
        }
    }

    /// The first of the best trials.
    fn best(&self) -> usize {
        (0..self.scores.len()).rev().max_by_key(|&trial| self.scores[trial]).unwrap_or(0)
    }

    fn best_score(&self) -> usize {
        self.scores[self.best()]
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

/// `entrants` come simplest first, and the first trial of the first is the plain model. The winner
/// is the first that ends within `level` standard errors of the best.
pub fn race(
    pipeline: &Pipeline,
    examples: &Examples,
    mut entrants: Vec<Entrant>,
    alphas: &Alphas,
    level: f64,
    records: &mut Records,
    progress: &Progress,
) -> Result<(Settings, Tuning), Cancelled> {
    let distinct_alphas = if alphas.values[0] == alphas.values[1] { 1 } else { LANES };
    let tried = entrants.iter().map(|entrant| distinct_alphas * entrant.priors.len()).sum();
    let mut counted: Vec<Counted> = Vec::new();
    let columns = &examples.names.columns;
    let same_features =
        |a: &Entrant, b: &Entrant| a.settings.recipe(columns) == b.settings.recipe(columns);
    for alike in entrants.chunk_by(same_features) {
        pipeline.features(examples, &alike[0].settings, progress)?;
        let count = |entrant: &Entrant| pipeline.count(examples, &entrant.settings, progress);
        // Binary counts are quickly made from plain ones, so those two share a thread.
        let is_scaled =
            |entrant: &Entrant| entrant.settings.effective_weighting() == Weighting::Tfidf;
        let lots: Vec<_> = alike.chunk_by(|a, b| is_scaled(a) == is_scaled(b)).collect();
        let lots = lots.par_iter().map(|lot| lot.iter().map(count).collect());
        counted.extend(lots.collect::<Result<Vec<Vec<_>>, _>>()?.concat());
    }
    let sample = pipeline.sample(examples)?;
    let richest = &counted[counted.len() - 1].learned.counts;
    let affordable = sample.affordable(richest, BUDGET, FIRST_ROUND.start..TEXTS.end);
    let first_round = affordable.min(FIRST_ROUND.end);
    let limit = affordable.max(TEXTS.start).min(sample.len());
    let mut field: Vec<(Entrant, Counted)> = entrants.drain(..).zip(counted).collect();

    let mut done = 0;
    while done < limit {
        let texts = done..(2 * done).max(first_round).min(limit);
        let heats: Vec<_> =
            field.chunk_by_mut(|a, b| a.0.shares_counts_with(&b.0, columns)).collect();
        progress.begin(Stage::Tuning, texts.len() * heats.len())?;
        for heat in heats {
            if !recall(heat, records, texts.clone()) {
                run_heat(heat, alphas, examples, &sample, texts.clone(), progress)?;
            }
        }
        done = texts.end;
        if done < limit {
            thin_out(&mut field);
        }
    }

    let leader = leader(&field);
    let first =
        field.iter().map(|(entrant, _)| entrant).find(|entrant| entrant.behind(leader) <= level);
    let winner = first.unwrap_or(leader);
    let trial = winner.best();
    let (alpha, prior) = (alphas.values[trial % LANES], winner.priors[trial / LANES]);
    let share = |right: usize| right as f64 / done.max(1) as f64;
    let (plain_accuracy, accuracy) = (share(field[0].0.scores[0]), share(winner.best_score()));
    let tuning = Tuning { plain_accuracy, accuracy, rows: done, tried };
    let settings = Settings { alpha, prior, ..winner.settings.clone() };
    records.extend(field.into_iter().map(|(entrant, _)| (entrant.settings, entrant.results)));
    Ok((settings, tuning))
}

/// Takes a heat's results from the records, if they are all there.
fn recall(
    heat: &mut [(Entrant, Counted)],
    records: &Records,
    texts: std::ops::Range<usize>,
) -> bool {
    let recorded = |(entrant, _): &(Entrant, Counted)| {
        records.iter().find(|(settings, _)| *settings == entrant.settings)?.1.get(texts.clone())
    };
    let Some(results) = heat.iter().map(recorded).collect::<Option<Vec<_>>>() else { return false };
    for ((entrant, _), results) in heat.iter_mut().zip(results) {
        results.iter().for_each(|&bits| entrant.record(bits));
    }
    true
}

/// The plain model stays to the end, as the measure of what tuning gained.
fn thin_out(field: &mut Vec<(Entrant, Counted)>) {
    let leader = leader(field);
    let mut hopeful: Vec<usize> =
        (1..field.len()).filter(|&at| field[at].0.behind(leader) < HOPELESS).collect();
    hopeful.sort_by_key(|&at| Reverse(field[at].0.best_score()));
    hopeful.truncate(FINALISTS.max(field.len() / 2));
    let mut stays = (0..).map(|at| at == 0 || hopeful.contains(&at));
    field.retain(|_| stays.next().unwrap_or(true));
}

fn leader(field: &[(Entrant, Counted)]) -> &Entrant {
    let entrants = field.iter().map(|(entrant, _)| entrant).rev();
    entrants.max_by_key(|entrant| entrant.best_score()).expect("the plain model stays")
}

/// Scores entrants that share their counts, so that each text is subtracted once for them all.
fn run_heat(
    heat: &mut [(Entrant, Counted)],
    alphas: &Alphas,
    examples: &Examples,
    sample: &Sample,
    texts: std::ops::Range<usize>,
    progress: &Progress,
) -> Result<(), Cancelled> {
    let (first, Counted { features, learned }) = &heat[0];
    let source = LeaveOut::new(features, learned, &examples.labels, &first.settings);
    let results = sample.leave_out(texts, &source, progress, |text, remainder, results| {
        let label = examples.labels[sample.copies(text)[0] as usize];
        results.extend(heat.iter().map(|(entrant, _)| {
            remainder.wins(&entrant.settings, alphas, &entrant.priors, label as usize)
        }));
    })?;
    let entrants = heat.len();
    for (at, (entrant, _)) in heat.iter_mut().enumerate() {
        results.iter().skip(at).step_by(entrants).for_each(|&bits| entrant.record(bits));
    }
    Ok(())
}
