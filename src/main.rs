//! The `bayeslens` program: the app, and a command for each thing that the app can do.

mod builtin;
mod cli;
mod display;
mod tui;

fn main() -> std::process::ExitCode {
    cli::run()
}
