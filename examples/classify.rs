//! Trains on a file, and says why a text goes to the class that it does.
//!
//!     cargo run --release --example classify -- assets/demo.csv "wireless kitchen scale"

use std::sync::Arc;

use anyhow::{Context, Result};
use bayeslens::{Dataset, Lab, Options, Progress};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (path, text) = arguments.next().zip(arguments.next()).context("give a FILE and a TEXT")?;

    let mut lab = Lab::new(Arc::new(Dataset::open(path)?), None);
    let trained = lab.train(&Options::default(), &Progress::new())?;
    let (model, evaluation) = (&trained.model, &trained.evaluation);
    println!(
        "{}: accuracy {:.3}, macro-F1 {:.3}, baseline {:.3}",
        model.settings().summary(),
        evaluation.scores.accuracy,
        evaluation.scores.macro_f1,
        evaluation.baseline,
    );

    let explanation = model.explain(&[&text]);
    let winner = explanation.prediction.winner().context("the model knows none of those words")?;
    let ranking = &explanation.prediction.ranking;
    let (probability, runner_up) = (ranking[0].1, ranking[1].0);
    let names = model.classes();
    println!("{} ({probability:.3}), not {}, because of", names[winner], names[runner_up]);
    for (word, contribution) in explanation.contrast(winner, runner_up).words {
        println!("{contribution:+7.2}  {word}");
    }
    Ok(())
}
