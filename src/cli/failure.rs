//! How the program ends: 0 when done, 1 when it failed, 2 on wrong usage.

use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use bayeslens::data::{Ambiguous, NoSuchName};

use crate::display::sanitize;

const WRONG_USAGE: u8 = 2;

/// An error that the user mends by typing something else.
#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

pub fn usage(message: impl fmt::Display) -> anyhow::Error {
    Usage(format!("{message:#}")).into()
}

pub fn exit_code(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // A reader that has gone, as `head` does, has all that it wanted.
    if error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    tell(&format!("error: {error:#}"));
    let is_usage = error.is::<Usage>() || error.is::<Ambiguous>() || error.is::<NoSuchName>();
    if is_usage { ExitCode::from(WRONG_USAGE) } else { ExitCode::FAILURE }
}

/// Clap returns `--help` and `--version` as errors too.
pub fn of_parsing(error: &clap::Error) -> ExitCode {
    if !error.use_stderr() {
        return exit_code(error.print().map_err(Into::into));
    }
    tell(&error.to_string());
    ExitCode::from(WRONG_USAGE)
}

/// Something that the user should know, but that is no part of the result.
pub fn note(message: &str) {
    tell(&format!("note: {}", sanitize(message)));
}

fn tell(message: &str) {
    let lines: String = message.lines().map(|line| format!("{}\n", sanitize(line))).collect();
    // If standard error has gone, there is nowhere left to say so.
    let _ = io::stderr().write_all(lines.as_bytes());
}
