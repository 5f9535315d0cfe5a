//! Each setting, defined once. This table drives the options, the Lab's rows and the sweeps.

use std::fs;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value};

use super::split::Holdout;
use crate::corpus::Weighting;
use crate::model::{Prior, Settings, Variant};
use crate::text::{Language, StopWords};

/// A column's weight is the setting of this name followed by the column's.
pub(super) const WEIGHT: &str = "weight.";

/// What a setting acts on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The weight of a text column.
    Columns,
    /// Which features a text has.
    Words,
    /// How features become scores.
    Model,
    /// Which rows are held out. These cannot be swept.
    Split,
}

/// How a setting's values are spread along a chart's axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Named choices.
    Choice,
    /// Numbers.
    Linear,
    /// Numbers over many powers of ten.
    Log,
}

/// One thing that a user can set. Values are spelled as on the command line.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// The option's name, without its dashes.
    pub name: String,
    /// One plain sentence on what it does.
    pub about: &'static str,
    /// What stands for its value in help.
    pub value_name: &'static str,
    /// The values worth trying, in order. Numeric settings take others too.
    pub values: Vec<String>,
    /// How those values are spread.
    pub scale: Scale,
    /// What it acts on.
    pub group: Group,
}

pub(super) enum Access {
    Settings(fn(&Settings) -> String, fn(&mut Settings, &str) -> Result<()>),
    Holdout(fn(&Holdout) -> String, fn(&mut Holdout, &str) -> Result<()>),
}

pub(super) struct Definition {
    pub name: &'static str,
    about: &'static str,
    value_name: &'static str,
    /// Separated by spaces.
    values: &'static str,
    scale: Scale,
    group: Group,
    /// Whether tuning chooses it when the user does not.
    pub tuned: bool,
    pub access: Access,
}

const SWITCH: &[(&str, bool)] = &[("off", false), ("on", true)];
const VARIANTS: &[(&str, Variant)] = &[
    ("multinomial", Variant::Multinomial),
    ("complement", Variant::Complement),
    ("bernoulli", Variant::Bernoulli),
    ("nbsvm", Variant::Nbsvm),
];
const WEIGHTINGS: &[(&str, Weighting)] =
    &[("counts", Weighting::Counts), ("binary", Weighting::Binary), ("tfidf", Weighting::Tfidf)];
const PRIORS: &[(&str, Prior)] = &[("learned", Prior::Learned), ("uniform", Prior::Uniform)];

/// Access to a field that takes one of a table's names.
macro_rules! choice {
    ($table:ident, $($field:ident).+) => {
        Access::Settings(
            |settings| name_in($table, settings.$($field).+).to_owned(),
            |settings, text| value_in($table, text).map(|value| settings.$($field).+ = value),
        )
    };
}

/// Access to a numeric field.
macro_rules! number {
    ($field:ident, $range:expr) => {
        Access::Settings(
            |settings| spell_number(settings.$field as f64),
            |settings, text| number(text, $range).map(|value| settings.$field = value),
        )
    };
}

const fn switch(
    name: &'static str,
    group: Group,
    tuned: bool,
    access: Access,
    about: &'static str,
) -> Definition {
    Definition {
        name,
        about,
        value_name: "on|off",
        values: "off on",
        scale: Scale::Choice,
        group,
        tuned,
        access,
    }
}

#[rustfmt::skip]
pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        name: "language", value_name: "LANGUAGE", values: "",
        about: "The language of the stems and stop words; found from the training rows unless named.",
        scale: Scale::Choice, group: Group::Words, tuned: false,
        access: Access::Settings(
            |settings| settings.words.language.to_string(),
            |settings, text| text.parse().map(|language| settings.words.language = language),
        ),
    },
    Definition {
        value_name: "on|off|FILE",
        ..switch("stopwords", Group::Words, false, Access::Settings(stop_words, set_stop_words),
            "Drops very common words, such as \"the\"; the built-in lists keep negations.")
    },
    switch("lemmatize", Group::Words, false, choice!(SWITCH, words.lemmatize),
        "Reads each word as its dictionary form: \"mice\" as \"mouse\" (English and Persian)."),
    switch("stem", Group::Words, true, choice!(SWITCH, words.stem),
        "Cuts endings off, so that \"connects\" and \"connected\" are one word."),
    switch("numbers", Group::Words, false, choice!(SWITCH, words.numbers),
        "Keeps the words that hold a digit."),
    switch("signs", Group::Words, true, choice!(SWITCH, words.signs),
        "Counts !, ?, % and currency signs as words."),
    Definition {
        name: "ngrams", value_name: "N", values: "1 2 3",
        about: "Also counts runs of up to this many words, so that \"not good\" differs from \"good\".",
        scale: Scale::Linear, group: Group::Words, tuned: true, access: number!(ngrams, 1..=5),
    },
    switch("edges", Group::Words, true, choice!(SWITCH, edges),
        "Also counts which word opens a text and which closes it, shown as \"first…\" and \"…last\"."),
    switch("pieces", Group::Words, true, choice!(SWITCH, pieces),
        "Also counts runs of letters inside words, which ties misspellings and compounds together."),
    Definition {
        name: "min-count", value_name: "N", values: "1 2 3 5 10 20",
        about: "Drops words that the training rows hold fewer times than this.",
        scale: Scale::Linear, group: Group::Words, tuned: true,
        access: number!(min_count, 1..=1_000_000),
    },
    Definition {
        name: "model", value_name: "multinomial|complement|bernoulli|nbsvm",
        values: "multinomial complement bernoulli nbsvm",
        about: "Judges a class by its words, by the other classes' words, by absent words too, or by an SVM.",
        scale: Scale::Choice, group: Group::Model, tuned: true, access: choice!(VARIANTS, variant),
    },
    Definition {
        name: "weighting", value_name: "counts|binary|tfidf", values: "counts binary tfidf",
        about: "Counts a repeated word each time, once, or by its rarity; Bernoulli always counts it once.",
        scale: Scale::Choice, group: Group::Model, tuned: true,
        access: choice!(WEIGHTINGS, weighting),
    },
    switch("balance", Group::Model, true, choice!(SWITCH, balance),
        "Scales each class's counts to the same total, so that smoothing does not swamp small classes."),
    Definition {
        name: "alpha", value_name: "A",
        values: "100 50 10 3 1 0.3 0.1 0.03 0.01 0.003 0.001 1e-4 1e-6 1e-8 1e-10",
        about: "Adds this to every count, so that one unseen word cannot rule a class out.",
        scale: Scale::Log, group: Group::Model, tuned: true, access: number!(alpha, 0.0..=1e12),
    },
    Definition {
        name: "prior", value_name: "learned|uniform", values: "learned uniform",
        about: "Starts each class at its share of the rows, or all level; complement and nbsvm use no prior.",
        scale: Scale::Choice, group: Group::Model, tuned: true, access: choice!(PRIORS, prior),
    },
    switch("calibrate", Group::Model, false, choice!(SWITCH, calibrate),
        "Fits the percentages to how often the model is right; the order of the classes stays."),
    Definition {
        name: "split", value_name: "TRAIN[:VALIDATION]:TEST",
        values: "90:10 80:20 70:30 50:50 80:10:10 60:20:20",
        about: "Shares the rows out between training, validation (for sweeps) and testing.",
        scale: Scale::Choice, group: Group::Split, tuned: false,
        access: Access::Holdout(split, set_split),
    },
    Definition {
        name: "folds", value_name: "K", values: "off 3 5 10",
        about: "Cross-validates in place of one split: each of this many parts is held out in turn.",
        scale: Scale::Choice, group: Group::Split, tuned: false,
        access: Access::Holdout(
            |holdout| holdout.folds.map_or("off".to_owned(), |folds| folds.to_string()),
            |holdout, text| {
                holdout.folds = (text != "off").then(|| number(text, 2..=100)).transpose()?;
                Ok(())
            },
        ),
    },
    Definition {
        name: "seed", value_name: "N", values: "0 1 2 3 4 5",
        about: "Picks which rows are held out; the same seed always picks the same rows.",
        scale: Scale::Choice, group: Group::Split, tuned: false,
        access: Access::Holdout(
            |holdout| holdout.seed.to_string(),
            |holdout, text| number(text, 0..=u64::MAX).map(|seed| holdout.seed = seed),
        ),
    },
];

pub(super) fn definition(name: &str) -> Option<&'static Definition> {
    DEFINITIONS.iter().find(|definition| definition.name == name)
}

impl Setting {
    /// Every setting, starting with a weight for each of these text columns.
    pub fn all(text_columns: &[String]) -> Vec<Setting> {
        let list = |values: &str| values.split(' ').map(str::to_owned).collect();
        let weight = |column: &String| Setting {
            name: format!("{WEIGHT}{column}"),
            about: "Counts this column's words this many times; 0 leaves the column out.",
            value_name: "WEIGHT",
            values: list("0 1 2 3 5 10 100"),
            scale: Scale::Linear,
            group: Group::Columns,
        };
        let setting = |&Definition { name, about, value_name, values, scale, group, .. }| Setting {
            name: name.to_owned(),
            about,
            value_name,
            values: match name {
                "language" => Language::all().map(|l| l.to_string()).collect(),
                _ => list(values),
            },
            scale,
            group,
        };
        text_columns.iter().map(weight).chain(DEFINITIONS.iter().map(setting)).collect()
    }
}

impl Settings {
    /// A setting's value, as the command line spells it.
    pub fn value(&self, name: &str) -> Option<String> {
        if let Some(column) = name.strip_prefix(WEIGHT) {
            return Some(self.weight(column).to_string());
        }
        match definition(name)?.access {
            Access::Settings(get, _) => Some(get(self)),
            Access::Holdout(..) => None,
        }
    }

    /// The settings in a few words, such as "complement, tf-idf, stems, pairs, alpha 0.1".
    pub fn summary(&self) -> String {
        let words = &self.words;
        let longer = format!("runs of {}", self.ngrams);
        let min_count = format!("min count {}", self.min_count);
        let alpha = format!("alpha {}", spell_number(self.alpha));
        let parts = [
            (true, name_in(VARIANTS, self.variant)),
            (self.weighting == Weighting::Binary && self.variant != Variant::Bernoulli, "binary"),
            (self.effective_weighting() == Weighting::Tfidf, "tf-idf"),
            (words.stopwords != StopWords::Off, "no stop words"),
            (!words.numbers, "no numbers"),
            (words.lemmatize, "lemmas"),
            (words.stem, "stems"),
            (self.ngrams == 2, "pairs"),
            (self.ngrams > 2, &longer),
            (self.edges, "edges"),
            (self.pieces, "pieces"),
            (self.balance, "balanced"),
            (true, &alpha),
            (self.prior == Prior::Uniform, "uniform prior"),
            (self.min_count > 1, &min_count),
            (words.signs, "signs"),
        ];
        let shown = parts.into_iter().filter(|(shown, _)| *shown).map(|(_, part)| part);
        shown.collect::<Vec<_>>().join(", ")
    }

    /// The settings by option name: switches as booleans, numbers as numbers.
    pub fn to_json(&self) -> Value {
        let weights = self.weights.keys().map(|column| format!("{WEIGHT}{column}"));
        let names = DEFINITIONS.iter().map(|definition| definition.name.to_owned()).chain(weights);
        let entry = |name: String| Some((name.clone(), Setting::json(&self.value(&name)?)));
        Value::Object(names.filter_map(entry).collect::<Map<_, _>>())
    }
}

impl Setting {
    /// A value in JSON: a switch as a boolean, a number as a number, anything else as a string.
    pub fn json(value: &str) -> Value {
        let number = || value.parse().map_or_else(|_| value.into(), Value::Number);
        value_in(SWITCH, value).map_or_else(|_| number(), Value::Bool)
    }
}

fn name_in<T: PartialEq>(table: &[(&'static str, T)], value: T) -> &'static str {
    table.iter().find(|(_, listed)| *listed == value).map_or("", |(name, _)| name)
}

fn value_in<T: Copy>(table: &[(&str, T)], text: &str) -> Result<T> {
    let found = table.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
        anyhow!("choose one of {}", names.join(", "))
    })
}

pub(super) fn number<T>(text: &str, range: std::ops::RangeInclusive<T>) -> Result<T>
where
    T: std::str::FromStr + PartialOrd + std::fmt::Display,
{
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| anyhow!("give a number from {} to {}", range.start(), range.end()))
}

fn spell_number(value: f64) -> String {
    if value > 0.0 && value < 1e-3 { format!("{value:e}") } else { value.to_string() }
}

fn stop_words(settings: &Settings) -> String {
    match &settings.words.stopwords {
        StopWords::Custom { name, .. } => name.clone(),
        other => name_in(SWITCH, *other == StopWords::BuiltIn).to_owned(),
    }
}

fn set_stop_words(settings: &mut Settings, text: &str) -> Result<()> {
    settings.words.stopwords = match value_in(SWITCH, text) {
        Ok(true) => StopWords::BuiltIn,
        Ok(false) => StopWords::Off,
        Err(_) => {
            let bytes = fs::read(text).context("give on, off or a file of words")?;
            let (list, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(!malformed, "the file is not UTF-8: save it as that");
            let words = list.split(|c: char| c.is_whitespace() || ",;|،".contains(c));
            let words = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
            StopWords::Custom { name: text.to_owned(), words }
        }
    };
    Ok(())
}

fn split(holdout: &Holdout) -> String {
    let parts = holdout.split.iter().filter(|&&part| part > 0.0).map(f64::to_string);
    parts.collect::<Vec<_>>().join(":")
}

fn set_split(holdout: &mut Holdout, text: &str) -> Result<()> {
    let parts: Option<Vec<f64>> =
        text.split(':').map(|part| number(part, 1e-6..=1e12).ok()).collect();
    let parts = parts.unwrap_or_default();
    ensure!(
        matches!(parts.len(), 2 | 3),
        "give two or three shares above 0, as in 80:20 or 60:20:20"
    );
    let validation = if parts.len() == 3 { parts[1] } else { 0.0 };
    holdout.split = [parts[0], validation, parts[parts.len() - 1]];
    Ok(())
}
