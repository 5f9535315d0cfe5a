//! The `bayeslens` program: the app, and a command for each thing that the app can do.

#![deny(unsafe_code)]

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;
mod builtin;
mod cli;
mod display;

mod tui;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::configure();
    cli::run()
}
