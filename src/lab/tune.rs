//! The settings that tuning tries, simplest first.

use super::Options;
use super::pipeline::Pipeline;
use super::plan::Examples;
use super::race::{Entrant, Tuning, race};
use crate::corpus::Weighting;
use crate::model::{LANES, Prior, Settings, Variant, knob};
use crate::progress::{Cancelled, Progress};

const ALPHAS: [f64; LANES] = [1.0, 0.3, 0.1, 0.03, 3.0, 0.01, 0.003, 0.001];
/// In this many words, most pairs are seen once: they cost much memory and tell little.
const MANY_TOKENS: usize = 1_000_000;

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
    let cells = examples.rows.iter().flat_map(|&row| pipeline.corpus.cells(row));
    let tokens: usize = cells.map(<[_]>::len).sum();
    let mut stems = textbook.clone();
    stems.words.stem = textbook.words.language.has_stems() && knob("STEM", 1.0) > 0.0;
    stems.words.signs = true;
    let min_count =
        if tokens > MANY_TOKENS { knob("MC", 2.0) as u32 } else { knob("MCS", 1.0) as u32 };
    let pairs = Settings {
        ngrams: knob("NG", 2.0) as usize,
        min_count,
        pieces: knob("PIECES", 0.0) > 0.0,
        ..stems.clone()
    };

    if textbook.variant == Variant::Nbsvm {
        let svm = Settings { weighting: Weighting::Tfidf, alpha: 0.1, ..pairs };
        return Ok(Choice { settings: options.constrain(svm), tuning: None });
    }
    let alphas = if options.is_named("alpha") { [textbook.alpha; LANES] } else { ALPHAS };
    let mut entrants: Vec<Entrant> = Vec::new();
    let mut enter = |candidate: Settings| {
        let settings = options.constrain(candidate);
        let open = !options.is_named("prior") && settings.variant != Variant::Complement;
        let priors = if open { vec![Prior::Learned, Prior::Uniform] } else { vec![settings.prior] };
        if entrants.iter().all(|entrant| entrant.settings != settings) {
            entrants.push(Entrant::new(settings, alphas, priors));
        }
    };
    enter(textbook.clone());
    let bernoulli = textbook.variant == Variant::Bernoulli;
    let weightings = [Weighting::Counts, Weighting::Binary, Weighting::Tfidf];
    let variants = [Variant::Multinomial, Variant::Complement];
    for words in [stems, pairs] {
        for &weighting in &weightings[..if bernoulli { 1 } else { 3 }] {
            for balance in [false, !bernoulli] {
                for variant in variants {
                    enter(Settings { weighting, balance, variant, ..words.clone() });
                }
            }
        }
    }
    let (settings, tuning) = race(pipeline, examples, entrants, progress)?;
    Ok(Choice { settings, tuning: Some(tuning) })
}
