//! `bayeslens completions` and `bayeslens man`, both made from the same definitions as `--help`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use super::failure::usage;
use super::report::print;

/// Print the script that completes commands and options in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens completions bash > ~/.local/share/bash-completion/completions/bayeslens
  bayeslens completions fish > ~/.config/fish/completions/bayeslens.fish")]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bayeslens", &mut script);
        print(&script)
    }
}

/// Print the manual page
#[derive(Args)]
#[command(after_help = "Examples:
  bayeslens man > ~/.local/share/man/man1/bayeslens.1
  bayeslens man eval > ~/.local/share/man/man1/bayeslens-eval.1")]
pub struct Man {
    /// Prints this command's page in place of the main one
    command: Option<String>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        let command = match &self.command {
            Some(name) => cli.find_subcommand(name).ok_or_else(|| {
                usage(format!("there is no command \"{name}\"; `bayeslens --help` lists them"))
            })?,
            None => &cli,
        };
        let mut page = Vec::new();
        clap_mangen::Man::new(command.clone()).render(&mut page)?;
        print(&page)
    }
}
