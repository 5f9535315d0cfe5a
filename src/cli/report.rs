//! A page of headings, facts and tables for standard output, or JSON in its place.

use std::env;
use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::Args;
use crossterm::style::{Attribute, Stylize};
use serde_json::Value;

use super::table::Table;
use crate::display::{pad, sanitize, width};

const INDENT: &str = "  ";
const FACT_NAME_WIDTH: usize = 10;
/// The width of a report that goes to a file or a pipe.
const PAGE_WIDTH: usize = 120;

#[derive(Args)]
pub struct Output {
    /// Prints JSON in place of the report
    #[arg(long)]
    pub json: bool,
}

impl Output {
    pub fn print(
        &self,
        json: impl FnOnce() -> Value,
        write: impl FnOnce(&mut Report),
    ) -> Result<()> {
        if self.json {
            return print(format!("{:#}\n", json()).as_bytes());
        }
        let mut report = Report::new();
        write(&mut report);
        print(report.text.as_bytes())
    }
}

/// Unlike `print!`, this does not panic when the reader has gone.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write the output")
}

pub struct Report {
    text: String,
    width: usize,
    styled: bool,
}

impl Report {
    fn new() -> Report {
        let on_screen = io::stdout().is_terminal();
        let size = on_screen.then(crossterm::terminal::size).and_then(Result::ok);
        let columns = size.map(|(columns, _)| usize::from(columns)).filter(|&columns| columns > 0);
        let plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || env::var_os("TERM").is_some_and(|term| term == "dumb");
        Report {
            text: String::new(),
            width: columns.unwrap_or(PAGE_WIDTH),
            styled: on_screen && !plain,
        }
    }

    /// The cells that a line under a heading may take.
    pub fn room(&self) -> usize {
        self.width.saturating_sub(INDENT.len())
    }

    pub fn heading(&mut self, heading: &str) {
        if !self.text.is_empty() {
            self.gap();
        }
        self.text += &self.style(&sanitize(heading), Attribute::Bold);
        self.text.push('\n');
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    /// A named line; an empty name continues the fact above.
    pub fn fact(&mut self, name: &str, value: &str) {
        let lines = wrap(value, self.room().saturating_sub(FACT_NAME_WIDTH));
        for (line, name) in lines.iter().zip([name].into_iter().chain(std::iter::repeat(""))) {
            let name = self.style(&pad(name, FACT_NAME_WIDTH), Attribute::Dim);
            self.push(&format!("{name}{line}"));
        }
    }

    /// A quiet remark on what is above.
    pub fn remark(&mut self, remark: &str) {
        for line in wrap(remark, self.room()) {
            self.push(&self.style(&line, Attribute::Dim));
        }
    }

    pub fn table(&mut self, table: &Table) {
        self.block(&table.lines(self.room()));
    }

    /// Lines that are laid out already. The first holds the headings, if there are any.
    pub fn block(&mut self, lines: &[String]) {
        let Some((headings, rows)) = lines.split_first() else { return };
        if !headings.trim().is_empty() {
            self.push(&self.style(sanitize(headings).trim_end(), Attribute::Dim));
        }
        rows.iter().for_each(|row| self.push(sanitize(row).trim_end()));
    }

    fn push(&mut self, line: &str) {
        self.text.extend([if line.is_empty() { "" } else { INDENT }, line, "\n"]);
    }

    fn style(&self, text: &str, attribute: Attribute) -> String {
        if self.styled { text.attribute(attribute).to_string() } else { text.to_owned() }
    }
}

/// `text`, sanitised and broken at spaces.
fn wrap(text: &str, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if width(line) + 1 + width(word) <= room => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| sanitize(line).into_owned()).collect()
}
