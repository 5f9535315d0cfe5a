//! The `bayeslens` program: the app, and a command for each thing that the app can do.

mod builtin;
mod cli;
mod display;

fn main() -> std::process::ExitCode {
    cli::run()
}
