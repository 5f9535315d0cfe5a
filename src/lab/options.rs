//! What the user asked for. A setting that they name is fixed; the others are left to tuning.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use super::setting::{Access, DEFINITIONS, Definition, WEIGHT, definition, number};
use super::split::Holdout;
use crate::data::nearest;
use crate::model::Settings;

/// How to train and score. The default tunes and calibrates, and holds out a fifth of the rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Leaves unnamed settings at their textbook values: no tuning, no calibration.
    pub plain: bool,
    /// Classes whose rows are left out.
    pub exclude: Vec<String>,
    /// The named values, over the textbook ones.
    pub(super) settings: Settings,
    pub(super) holdout: Holdout,
    named: BTreeSet<String>,
}

impl Options {
    /// Fixes a setting, by its name and value on the command line: `set("alpha", "0.1")`.
    /// A text column's weight is named `weight.COLUMN`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let assigned = match name.strip_prefix(WEIGHT) {
            Some(column) => number(value, 0.0..=1e6).map(|weight| {
                self.settings.weights.insert(column.to_owned(), weight);
            }),
            None => self.assign(definition(name).ok_or_else(|| no_such_setting(name))?, value),
        };
        assigned.map_err(|cause| anyhow!("{name} cannot be \"{value}\": {cause:#}"))?;
        self.named.insert(name.to_owned());
        Ok(())
    }

    fn assign(&mut self, definition: &Definition, value: &str) -> Result<()> {
        match definition.access {
            Access::Settings(_, set) => set(&mut self.settings, value),
            Access::Holdout(_, set) => set(&mut self.holdout, value),
        }
    }

    /// Hands a setting back to its default, or to tuning.
    pub fn unset(&mut self, name: &str) {
        self.named.remove(name);
        if let Some(column) = name.strip_prefix(WEIGHT) {
            self.settings.weights.remove(column);
        } else if let Some(definition) = definition(name) {
            let default = Self::default().value(name);
            self.assign(definition, &default).expect("every default is a valid value");
        }
    }

    /// Whether the user has fixed a setting.
    pub fn is_named(&self, name: &str) -> bool {
        self.named.contains(name)
    }

    /// A setting's value, if the user has fixed it.
    pub fn get(&self, name: &str) -> Option<String> {
        self.is_named(name).then(|| self.value(name))
    }

    pub(super) fn value(&self, name: &str) -> String {
        match definition(name) {
            Some(Definition { access: Access::Holdout(get, _), .. }) => get(&self.holdout),
            _ => self.settings.value(name).unwrap_or_default(),
        }
    }

    /// How many times a text column counts.
    pub fn weight(&self, column: &str) -> f32 {
        self.settings.weight(column)
    }

    /// These options as command-line arguments, but for column weights, which go with `--text`.
    pub fn arguments(&self) -> Vec<String> {
        let excluded = self.exclude.iter().map(|class| ("exclude", class.clone()));
        let named = DEFINITIONS.iter().filter_map(|d| Some((d.name, self.get(d.name)?)));
        let spell = |(name, value): (&str, String)| match value.starts_with('-') {
            true => vec![format!("--{name}={value}")],
            false => vec![format!("--{name}"), value],
        };
        let plain = self.plain.then(|| "--plain".to_owned());
        plain.into_iter().chain(excluded.chain(named).flat_map(spell)).collect()
    }

    /// Whether tuning has nothing left to choose.
    pub(super) fn is_pinned(&self) -> bool {
        DEFINITIONS.iter().all(|definition| !definition.tuned || self.is_named(definition.name))
    }

    /// The same options, with every tuned setting named at its value in `chosen`.
    pub(super) fn pinned_to(&self, chosen: &Settings) -> Self {
        let mut pinned = self.clone();
        for definition in DEFINITIONS.iter().filter(|definition| definition.tuned) {
            copy(definition, chosen, &mut pinned.settings);
            pinned.named.insert(definition.name.to_owned());
        }
        pinned
    }

    /// A candidate of tuning's, with the settings that the user named put back.
    pub(super) fn constrain(&self, mut candidate: Settings) -> Settings {
        for definition in DEFINITIONS.iter().filter(|d| d.tuned && self.is_named(d.name)) {
            copy(definition, &self.settings, &mut candidate);
        }
        candidate
    }
}

fn copy(definition: &Definition, from: &Settings, to: &mut Settings) {
    if let Access::Settings(get, set) = definition.access {
        set(to, &get(from)).expect("a setting's own spelling is a valid value");
    }
}

fn no_such_setting(name: &str) -> anyhow::Error {
    let names = || DEFINITIONS.iter().map(|definition| definition.name);
    match nearest(name, names()) {
        Some(near) => anyhow!("there is no setting \"{name}\"; did you mean {near}?"),
        None => {
            let names = names().collect::<Vec<_>>().join(", ");
            anyhow!("there is no setting \"{name}\"; the settings are {WEIGHT}COLUMN, {names}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setting;

    #[test]
    fn every_listed_value_reads_back_as_it_was_given_and_can_be_unset() {
        for setting in Setting::all(&["title".to_owned()]) {
            for value in &setting.values {
                let mut options = Options::default();
                options.set(&setting.name, value).unwrap();
                assert_eq!(options.get(&setting.name).as_ref(), Some(value));
                options.unset(&setting.name);
                assert_eq!(options, Options::default());
            }
        }
    }

    #[test]
    fn bad_values_are_refused_and_change_nothing() {
        let mut options = Options::default();
        let bad =
            [("alpha", "-1"), ("alpha", "NaN"), ("ngrams", "0"), ("split", "80"), ("stem", "y")];
        for (name, value) in bad {
            assert!(options.set(name, value).unwrap_err().to_string().starts_with(name));
        }
        assert!(options.set("alpah", "1").unwrap_err().to_string().contains("did you mean alpha"));
        assert_eq!(options, Options::default());
    }
}
