//! One input, read whole.

use anyhow::{Result, anyhow, ensure};
use rayon::prelude::*;

use super::format::{self, Layout, Request};
use super::rows::Rows;
use super::{Input, NoSuchName, ReadOptions, limits};
use crate::{Progress, Stage};

pub struct Part {
    pub name: String,
    pub layout: Layout,
    pub rows: Rows,
}

impl Part {
    /// Reads all the inputs at the same time. The error is that of the first which fails.
    pub fn read_all(
        inputs: &[&Input],
        options: &ReadOptions,
        expected: &[String],
        progress: &Progress,
    ) -> Result<Vec<Part>> {
        let piped = inputs.iter().filter(|input| matches!(input, Input::Stdin)).count();
        ensure!(piped <= 1, "standard input can be read only once. Save it to a file first");
        progress.begin(Stage::Reading, inputs.iter().map(|input| input.size()).sum())?;
        let request = Request { options, expected, is_stream: false, progress };
        let read = |input: &&Input| Part::read(input, request).map_err(about(&input.name()));
        let parts: Vec<Result<Part>> = inputs.par_iter().map(read).collect();
        progress.check()?;
        parts.into_iter().collect()
    }

    fn read(input: &Input, request: Request) -> Result<Part> {
        limits::check_input(input.size())?;
        let mut reader = format::open(input, request)?;
        let mut rows = Rows::default();
        rows.expect(input.size());
        while reader.read(&mut rows)? {
            request.progress.check()?;
        }
        Ok(Part { name: input.name(), layout: reader.layout(), rows })
    }

    /// The file that holds a row.
    pub fn file(&self, row: usize) -> &str {
        self.layout.file_column.map_or(&self.name, |column| self.rows.cell(row, column))
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.layout.notices.iter().map(|notice| format!("{}: {notice}", self.name))
    }
}

/// Puts an input's name before an error, in one message.
pub fn about(name: &str) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |error| match error.downcast() {
        Ok(NoSuchName(message)) => NoSuchName(format!("{name}: {message}")).into(),
        Err(error) => anyhow!("{name}: {error:#}"),
    }
}
