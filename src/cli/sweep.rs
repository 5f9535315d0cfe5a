//! `bayeslens sweep`: scores one setting, or a grid of them, across its values.

use anyhow::Result;
use bayeslens::data::nearest;
use bayeslens::{Axis, Group, Options, Point, Scale, Setting};
use clap::Args;
use serde_json::{Value, json};

use super::chart::chart;
use super::data::Data;
use super::eval::{score_columns, shares};
use super::experiment::{Experiment, note_idle_settings};
use super::failure::usage;
use super::report::{Output, Report};
use super::table::{Table, text};
use crate::display::score;

/// Score one setting, or a grid of them, across its values
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens sweep reviews.csv --plain --over alpha
  bayeslens sweep reviews.csv --over stopwords --over stem --over alpha=0.1,1
  bayeslens sweep books.csv --text title --text summary --over weight.title=1,5,10")]
pub struct Sweep {
    /// A setting to vary, over these values or its usual ones; repeat it for a grid
    #[arg(long, value_name = "SETTING[=V,V...]", required = true)]
    over: Vec<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    data: Data,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let mut experiment = Experiment::open(&self.data)?.without_text()?;
        let mut settings = Setting::all(experiment.lab.rows().data().text_columns());
        settings.retain(|setting| setting.group != Group::Split);
        let axes = self.over.iter().map(|over| axis(over, &settings));
        let (axes, scales): (Vec<Axis>, Vec<Scale>) = axes.collect::<Result<_>>().map_err(usage)?;
        let is_repeat =
            |&at: &usize| axes[..at].iter().any(|axis| axis.setting == axes[at].setting);
        if let Some(at) = (0..axes.len()).find(is_repeat) {
            let name = &axes[at].setting;
            return Err(usage(format!("{name} is swept twice: list its values in one --over")));
        }
        let sweep = experiment.run(|lab, options, progress| lab.sweep(options, &axes, progress))?;

        // What is said of a setting that is named holds for one that is swept, too.
        let mut named = experiment.options.clone();
        for Axis { setting, .. } in &axes {
            named.set(setting, "on").ok();
        }
        note_idle_settings(&sweep.points[0].settings, &named);
        self.output.print(
            || sweep.points.iter().map(|point| json(point, &axes, &sweep.method)).collect(),
            |report| {
                write(report, &axes, &sweep);
                if matches!(scales[..], [Scale::Linear | Scale::Log]) && sweep.points.len() > 1 {
                    report.gap();
                    report.block(&chart(&axes[0].setting, &sweep.points, report.room()));
                }
            },
        )
    }
}

fn axis(over: &str, settings: &[Setting]) -> Result<(Axis, Scale)> {
    let (name, values) = over.split_once('=').unwrap_or((over, ""));
    let names = || settings.iter().map(|setting| setting.name.as_str());
    let exact = settings.iter().find(|setting| setting.name == name);
    let similar = || settings.iter().find(|setting| setting.name.eq_ignore_ascii_case(name));
    let Some(setting) = exact.or_else(similar) else {
        anyhow::bail!(match nearest(name, names()) {
            Some(near) => format!("\"{name}\" cannot be swept; did you mean {near}?"),
            None => format!(
                "\"{name}\" cannot be swept; choose from {}",
                names().collect::<Vec<_>>().join(", ")
            ),
        });
    };
    let values = values.split(',').map(str::trim).filter(|value| !value.is_empty());
    let values: Vec<String> = values.map(str::to_owned).collect();
    values.iter().try_for_each(|value| Options::default().set(&setting.name, value))?;
    Ok((Axis { setting: setting.name.clone(), values }, setting.scale))
}

fn json(point: &Point, axes: &[Axis], method: &str) -> Value {
    let mut settings = point.settings.to_json();
    // A sweep leaves calibration out unless it is what is swept, as it changes no answer.
    for (axis, value) in axes.iter().zip(&point.values).filter(|(a, _)| a.setting == "calibrate") {
        settings[&axis.setting] = Setting::json(value);
    }
    let mut json = json!(point.scores);
    json["settings"] = settings;
    json["method"] = json!(method);
    json
}

fn write(report: &mut Report, axes: &[Axis], sweep: &bayeslens::Sweep) {
    let merit = |point: &Point| (point.scores.accuracy, point.scores.macro_f1);
    let better = |best, point| if merit(point) > merit(best) { point } else { best };
    let Some(best) = sweep.points.iter().reduce(better) else { return };

    let names: Vec<_> = axes.iter().map(|axis| axis.setting.as_str()).collect();
    report.heading(&format!("Sweep of {}", names.join(" × ")));
    report.fact("Scored on", &format!("{}; no test row was looked at", sweep.method));
    report.fact("Best", &best.settings.summary());
    report.gap();
    let mut table =
        Table::new(names.into_iter().map(text).chain(score_columns()).chain([text("")]));
    for point in &sweep.points {
        let mark = if std::ptr::eq(point, best) { "◂ best" } else { "" };
        let scores = shares(&point.scores).map(score);
        table.row(point.values.iter().chain(&scores).map(String::as_str).chain([mark]));
    }
    report.table(&table);
}
