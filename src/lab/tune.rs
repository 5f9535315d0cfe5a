//! The settings that tuning tries, simplest first.

use super::Options;
use super::pipeline::Pipeline;
use super::plan::Examples;
use super::race::{Entrant, Records, Tuning, race};
use crate::corpus::Weighting;
use crate::model::{Alphas, LANES, Prior, Settings, Variant};
use crate::progress::{Cancelled, Progress};

const ALPHAS: [f64; LANES] = [1.0, 0.3, 0.1, 0.03, 3.0, 0.01, 0.003, 0.001];
/// In so few words, many are seen too seldom to learn from, and their pieces may help.
const FEW_TOKENS: usize = 150_000;
/// In this many words, pairs seen once cost much memory and tell little.
const MANY_TOKENS: usize = 1_000_000;
/// Past this many words, pieces give an SVM several times the work for next to no gain.
const MOST_TOKENS_FOR_PIECES: usize = 2_000_000;
/// In words. The edges of longer texts say little, and nothing of the edges of a typed query.
const SHORT_TEXT: usize = 40;
/// Within this many standard errors, the evidence is level and the simpler setting wins.
const LEVEL: f64 = 0.4;
/// Pieces make answers harder to read, so they need to win clearly.
const LEVEL_FOR_PIECES: f64 = 1.5;
/// Balancing is only tried where one class has this many times the words of another.
const UNEVEN: f64 = 1.2;
/// Smooths the SVM's log-count ratios.
const SVM_ALPHA: f64 = 2.0;

/// The settings for a model, and what choosing them gained.
pub struct Choice {
    pub settings: Settings,
    pub tuning: Option<Tuning>,
}

/// Chooses what `options` leaves open. `textbook` is what `--plain` would use.
pub fn tune(
    pipeline: &Pipeline,
    examples: &Examples,
    options: &Options,
    textbook: &Settings,
    progress: &Progress,
) -> Result<Choice, Cancelled> {
    let mut tokens = vec![0; examples.names.classes.len()];
    for (&row, &label) in examples.rows.iter().zip(examples.labels.iter()) {
        tokens[label as usize] += pipeline.corpus.cells(row).map(<[_]>::len).sum::<usize>();
    }
    let total: usize = tokens.iter().sum();
    let mut stems = textbook.clone();
    stems.words.stem = textbook.words.language.has_stems();
    stems.words.signs = true;
    let edges = total <= SHORT_TEXT * examples.rows.len();
    let pairs = Settings {
        ngrams: 2,
        edges,
        min_count: if total > MANY_TOKENS { 2 } else { 1 },
        ..stems.clone()
    };

    if textbook.variant == Variant::Nbsvm {
        let pieces = total <= MOST_TOKENS_FOR_PIECES;
        let svm = Settings { weighting: Weighting::Tfidf, alpha: SVM_ALPHA, pieces, ..pairs };
        return Ok(Choice { settings: options.constrain(svm), tuning: None });
    }
    let alphas =
        Alphas::new(if options.is_named("alpha") { [textbook.alpha; LANES] } else { ALPHAS });
    let mut records = Records::new();
    let mut run = |candidates: Vec<Settings>, level| {
        let entrants = entrants([textbook.clone()].into_iter().chain(candidates), options);
        race(pipeline, examples, entrants, &alphas, level, &mut records, progress)
    };
    let candidates = [stems, pairs].into_iter().flat_map(|words| models_of(words, &tokens));
    let (mut settings, mut tuning) = run(candidates.collect(), LEVEL)?;
    if total <= FEW_TOKENS && !options.is_named("pieces") {
        let winner = Settings { alpha: textbook.alpha, prior: textbook.prior, ..settings.clone() };
        let pieces = Settings { pieces: true, ..winner.clone() };
        let scaled = Settings { weighting: Weighting::Tfidf, ..pieces.clone() };
        let (challenger, result) = run(vec![winner, pieces, scaled], LEVEL_FOR_PIECES)?;
        let tried = tuning.tried + result.tried;
        if challenger.pieces {
            (settings, tuning) = (challenger, result);
        }
        tuning.tried = tried;
    }
    Ok(Choice { settings, tuning: Some(tuning) })
}

/// The candidates that still differ once the user's settings are put back, with their priors.
fn entrants(candidates: impl Iterator<Item = Settings>, options: &Options) -> Vec<Entrant> {
    let mut entrants: Vec<Entrant> = Vec::new();
    for settings in candidates.map(|candidate| options.constrain(candidate)) {
        let open = !options.is_named("prior") && settings.variant != Variant::Complement;
        let priors = if open { vec![Prior::Learned, Prior::Uniform] } else { vec![settings.prior] };
        if entrants.iter().all(|entrant| entrant.settings != settings) {
            entrants.push(Entrant::new(settings, priors));
        }
    }
    entrants
}

/// The models worth trying on some features, given the number of tokens in each class.
fn models_of(words: Settings, tokens: &[usize]) -> Vec<Settings> {
    if words.variant == Variant::Bernoulli {
        return vec![words];
    }
    let uneven = |&a: &usize| tokens.iter().any(|&b| a as f64 > UNEVEN * b as f64);
    let balances = &[false, true][..if tokens.iter().max().is_some_and(uneven) { 2 } else { 1 }];
    // Of two classes, the complement model is the multinomial one with a uniform prior.
    let variants =
        &[Variant::Multinomial, Variant::Complement][..if tokens.len() > 2 { 2 } else { 1 }];
    let mut models = Vec::new();
    for weighting in [Weighting::Counts, Weighting::Binary, Weighting::Tfidf] {
        for &balance in balances {
            let model = |&variant| Settings { weighting, balance, variant, ..words.clone() };
            models.extend(variants.iter().map(model));
        }
    }
    models
}
