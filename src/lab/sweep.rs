//! Scores one setting, or a grid of them, across its values, without looking at a test row.

use anyhow::{Result, ensure};

use super::evaluation::Method;
use super::metrics::Scores;
use super::setting::{Group, Setting};
use super::{Lab, Options};
use crate::model::Settings;
use crate::progress::Progress;

const DEFAULT_FOLDS: usize = 5;
const MAX_POINTS: usize = 2_000;

/// A setting to sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Its name.
    pub setting: String,
    /// The values to try; if empty, the setting's usual ones.
    pub values: Vec<String>,
}

/// One combination of values, and how it scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// One for each axis.
    pub values: Vec<String>,
    /// Everything that the model used.
    pub settings: Settings,
    /// Over all the rows that were held out.
    pub scores: Scores,
}

/// The scores of a grid of settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// Which rows gave the scores, in words.
    pub method: String,
    /// The last axis changes fastest.
    pub points: Vec<Point>,
}

impl Lab {
    /// Scores every combination of the axes' values, on the validation part if the split has one,
    /// or else by cross-validation within the training rows. Other settings are tuned once, and held.
    pub fn sweep(
        &mut self,
        options: &Options,
        axes: &[Axis],
        progress: &Progress,
    ) -> Result<Sweep> {
        let grid = grid(axes, self.rows.data().text_columns())?;
        let with = |base: &Options, values: &[String]| {
            let mut options = base.clone();
            axes.iter()
                .zip(values)
                .try_for_each(|(axis, value)| options.set(&axis.setting, value))?;
            anyhow::Ok(options)
        };
        // A mistyped value is refused before any work.
        grid.iter().try_for_each(|values| with(options, values).map(drop))?;

        let run = self.start(options, progress)?;
        let (plan, pipeline) = (&run.plan, &run.pipeline);
        let held = options.pinned_to(&run.choose(&plan.train)?.settings);
        // Calibration never changes which class wins.
        let settings = |values: &Vec<String>| {
            Ok(Settings { calibrate: false, ..run.textbook(&with(&held, values)?) })
        };
        let settings: Vec<Settings> = grid.iter().map(settings).collect::<Result<_>>()?;

        let mut answers = vec![Vec::new(); grid.len()];
        let mut score_all = |(examples, held_out): (_, Vec<u32>)| {
            for (answers, settings) in answers.iter_mut().zip(&settings) {
                answers.extend(pipeline.answers(
                    &examples,
                    settings,
                    &held_out,
                    &plan.labels,
                    progress,
                )?);
            }
            anyhow::Ok(())
        };
        let method = if plan.validation.is_empty() {
            let folds = options.holdout.folds.or((!plan.tiny).then_some(DEFAULT_FOLDS));
            plan.folds(&pipeline.corpus, folds)?.try_for_each(score_all)?;
            format!("{} within the training rows", folds.map_or(Method::LeaveOneOut, Method::Folds))
        } else {
            score_all((plan.train.clone(), plan.validation.clone()))?;
            "the validation rows".to_owned()
        };
        let point = |((values, settings), answers): (_, Vec<_>)| Point {
            values,
            settings,
            scores: Scores::new(&answers, &plan.classes),
        };
        Ok(Sweep {
            method,
            points: grid.into_iter().zip(settings).zip(answers).map(point).collect(),
        })
    }
}

fn grid(axes: &[Axis], columns: &[String]) -> Result<Vec<Vec<String>>> {
    let settings = Setting::all(columns);
    let mut grid = vec![Vec::new()];
    for (at, Axis { setting: name, values }) in axes.iter().enumerate() {
        let sweepable = settings.iter().filter(|setting| setting.group != Group::Split);
        let Some(setting) = sweepable.clone().find(|setting| setting.name == *name) else {
            let names: Vec<_> = sweepable.map(|setting| setting.name.as_str()).collect();
            anyhow::bail!("\"{name}\" cannot be swept; choose from {}", names.join(", "));
        };
        ensure!(axes[..at].iter().all(|axis| axis.setting != *name), "{name} is swept twice");
        let values = if values.is_empty() { &setting.values } else { values };
        ensure!(
            grid.len() * values.len() <= MAX_POINTS,
            "a sweep can try {MAX_POINTS} combinations at most: name fewer values"
        );
        let extend = |start: &Vec<String>| {
            let start = start.clone();
            values.iter().map(move |value| [&start[..], std::slice::from_ref(value)].concat())
        };
        grid = grid.iter().flat_map(extend).collect();
    }
    Ok(grid)
}
