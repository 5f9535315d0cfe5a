//! The command line: what can be typed, and one file for each command.

mod app;
mod audit;
mod chart;
mod data;
mod eval;
mod experiment;
mod explain;
mod failure;
mod manual;
mod predict;
mod progress;
mod report;
mod settings;
mod sweep;
mod table;
mod train;
mod words;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A Naive Bayes text classifier that you can see into
///
/// With no command, it opens the app: type a text and watch the classes re-rank. DATA is a CSV,
/// TSV, JSON, JSON Lines, xlsx or fastText file, gzipped or not; a folder with a folder for each
/// class; or - for standard input. With no DATA, the app opens a demo.
#[derive(Parser)]
#[command(
    name = "bayeslens",
    bin_name = "bayeslens",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true,
    max_term_width = 100,
    override_usage = "bayeslens [OPTIONS] [DATA... | MODEL]\n       bayeslens <COMMAND> [OPTIONS]",
    after_help = "Examples:
  bayeslens                                   try the app on the demo
  bayeslens reviews.csv                       open your own data in the app
  bayeslens eval reviews.csv                  score a model on held-out rows
  bayeslens train reviews.csv -o reviews.model
  echo 'great value' | bayeslens predict reviews.model"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    app: app::App,
}

#[derive(Subcommand)]
enum Command {
    Eval(eval::Eval),
    Train(train::Train),
    Predict(predict::Predict),
    Explain(explain::Explain),
    Words(words::Words),
    Sweep(sweep::Sweep),
    Audit(audit::Audit),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// Does what the program's arguments ask.
pub fn run() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return failure::of_parsing(&error),
    };
    if cli.command.is_some() {
        // Working, and not waiting for the pool, saves two hand-overs at each stage. If the pool
        // cannot be made, its first use says so.
        rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    }
    failure::exit_code(match cli.command {
        None => cli.app.run(),
        Some(Command::Eval(command)) => command.run(),
        Some(Command::Train(command)) => command.run(),
        Some(Command::Predict(command)) => command.run(),
        Some(Command::Explain(command)) => command.run(),
        Some(Command::Words(command)) => command.run(),
        Some(Command::Sweep(command)) => command.run(),
        Some(Command::Audit(command)) => command.run(),
        Some(Command::Completions(command)) => command.run(),
        Some(Command::Man(command)) => command.run(),
    })
}

/// Parses the N of `--top`.
fn count(typed: &str) -> Result<usize, &'static str> {
    typed.parse().ok().filter(|&count| count > 0).ok_or("give a whole number from 1")
}
