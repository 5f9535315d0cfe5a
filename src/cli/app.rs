//! `bayeslens [DATA… | MODEL]`: opens the app.

use anyhow::Result;
use bayeslens::data::nearest;
use clap::{Args, CommandFactory};

use super::Cli;
use super::data::Data;
use super::failure::usage;
use crate::tui::{self, Launch, Start};

#[derive(Args)]
pub struct App {
    /// Leaves the mouse to the terminal, for selecting text
    #[arg(long)]
    no_mouse: bool,
    #[command(flatten)]
    data: Data,
}

impl App {
    pub fn run(self) -> Result<()> {
        self.refuse_stray_command()?;
        let (data, columns) = (&self.data, self.data.columns());
        let options = data.options(&columns.text)?;
        let start = match data.model_path()? {
            Some(path) => Start::Model(path.to_owned()),
            None => Start::Data { source: data.source(), test: data.test(), columns },
        };
        tui::run(Launch { start, options, mouse: !self.no_mouse })
    }

    /// A command that is misspelt, or comes after an option, would be taken for a missing file.
    fn refuse_stray_command(&self) -> Result<()> {
        let missing = self.data.paths.first().filter(|path| !path.exists());
        let Some(typed) = missing.and_then(|path| path.to_str()) else { return Ok(()) };
        let cli = Cli::command();
        match nearest(typed, cli.get_subcommands().map(clap::Command::get_name)) {
            Some(command) if !typed.contains('.') => Err(usage(format!(
                "there is no file \"{typed}\"; did you mean `bayeslens {command} …`?"
            ))),
            _ => Ok(()),
        }
    }
}
