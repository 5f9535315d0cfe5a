//! An option for each of the engine's settings, made from its own list of them.

use std::ffi::OsStr;

use bayeslens::{Group, Options, Scale, Setting};
use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use super::failure::usage;

pub const MODEL_HEADING: &str = "Model (a setting that is not named is tuned)";

/// The settings that the user named, with their values as typed.
#[derive(Default, PartialEq)]
pub struct Named(Vec<(String, String)>);

impl Named {
    pub fn apply(&self, options: &mut Options) -> anyhow::Result<()> {
        self.0.iter().try_for_each(|(name, value)| options.set(name, value)).map_err(usage)
    }
}

impl Args for Named {
    fn augment_args(command: Command) -> Command {
        command.args(Setting::all(&[]).into_iter().map(option))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Named {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let named = |Setting { name, .. }| {
            matches.get_one::<String>(&name).map(|value| (name, value.clone()))
        };
        Ok(Named(Setting::all(&[]).into_iter().filter_map(named).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|named| *self = named)
    }
}

fn option(setting: Setting) -> Arg {
    let offered = if setting.scale == Scale::Choice { setting.values } else { Vec::new() };
    Arg::new(&setting.name)
        .long(setting.name)
        .value_name(setting.value_name)
        .help(setting.about.trim_end_matches('.'))
        .help_heading(match setting.group {
            Group::Columns | Group::Words => "Words",
            Group::Model => MODEL_HEADING,
            Group::Split => "Split",
        })
        .allow_negative_numbers(true)
        .value_parser(Offering(offered))
        .hide_possible_values(true)
}

/// Offers values to shell completion, but takes any: the engine judges them.
#[derive(Clone)]
struct Offering(Vec<String>);

impl TypedValueParser for Offering {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
