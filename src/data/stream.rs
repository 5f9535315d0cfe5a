//! Rows to classify, a batch at a time: memory stays flat, and no row is skipped.

use anyhow::{Result, bail};

use super::account::tally;
use super::format::{self, Reader, Request};
use super::part::{Part, about};
use super::rows::{Flaw, Rows};
use super::{Input, ReadOptions, Skip, Table, columns, names};
use crate::Progress;

/// Reads any input format in batches, with one record for every row.
pub struct RowStream {
    name: String,
    reader: Box<dyn Reader>,
    batch: Batch,
    header: Vec<String>,
    has_header: bool,
    /// Whether the batch holds rows that have not been handed out.
    is_fresh: bool,
    has_more: bool,
    flawed: Vec<Skip>,
}

/// Some consecutive rows.
#[derive(Clone)]
pub struct Batch {
    rows: Rows,
    width: usize,
    text_columns: Vec<usize>,
}

impl Batch {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// A row's cells, one for each column of the header.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        (0..self.width).map(move |column| self.rows.cell(row, column))
    }

    /// A row's texts: one for each of the model's columns, or a single one.
    pub fn texts(&self, row: usize) -> impl Iterator<Item = &str> {
        self.text_columns.iter().map(move |&column| self.rows.cell(row, column))
    }
}

impl RowStream {
    /// Opens a table that has the model's `text_columns`, or one text column under any name. Text
    /// that is no table is read as [`lines`](Self::lines) reads it.
    pub fn open(input: &Input, options: &ReadOptions, text_columns: &[String]) -> Result<Self> {
        let progress = &Progress::new();
        let request = Request { options, expected: text_columns, is_stream: true, progress };
        let name = input.name();
        let mut stream = RowStream::new(input, format::open(input, request).map_err(about(&name))?);
        stream.fill()?;
        let layout = stream.reader.layout();
        stream.has_header = !layout.is_unnamed;
        stream.header = layout.names.clone();
        stream.batch.width = layout.names.len();
        // The first batch stands in for the table while its text columns are found.
        let rows = std::mem::take(&mut stream.batch.rows);
        let table = Table::stack(vec![Part { name, layout, rows }])?;
        stream.batch.text_columns = find_texts(&table, text_columns)?;
        stream.batch.rows = table.into_part().rows;
        Ok(stream)
    }

    /// Opens an input with one text on each line, empty lines included. Each line is handed out as
    /// soon as it arrives.
    pub fn lines(input: &Input, options: &ReadOptions) -> Result<Self> {
        let reader = format::open_lines(input, options).map_err(about(&input.name()))?;
        Ok(RowStream::new(input, reader))
    }

    fn new(input: &Input, reader: Box<dyn Reader>) -> Self {
        RowStream {
            name: input.name(),
            reader,
            batch: Batch { rows: Rows::keeping_blank_rows(), width: 1, text_columns: vec![0] },
            header: vec!["text".into()],
            has_header: false,
            is_fresh: false,
            has_more: true,
            flawed: Vec::new(),
        }
    }

    /// The columns' names; "column 1" and so on where the input has none.
    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// Whether the input itself names its columns.
    pub fn has_header(&self) -> bool {
        self.has_header
    }

    /// Where in the header the text columns are.
    pub fn text_columns(&self) -> &[usize] {
        &self.batch.text_columns
    }

    /// The next rows, or `None` after the last. From a file, a batch is about 64 KB of text; from
    /// a pipe, whatever has arrived.
    pub fn next_batch(&mut self) -> Result<Option<&Batch>> {
        if !self.is_fresh {
            self.fill()?;
        }
        self.is_fresh = false;
        Ok((!self.batch.is_empty()).then_some(&self.batch))
    }

    fn fill(&mut self) -> Result<()> {
        let rows = &mut self.batch.rows;
        rows.clear();
        while self.has_more && rows.is_empty() {
            self.has_more = self.reader.read(rows).map_err(about(&self.name))?;
        }
        for row in 0..rows.len() {
            let flaw = rows.flaw(row).filter(|flaw| !matches!(flaw, Flaw::SeveralLabels));
            flaw.inspect(|flaw| tally(&mut self.flawed, flaw.reason(), &self.name, rows.line(row)));
        }
        self.is_fresh = true;
        Ok(())
    }

    /// What was odd in the rows read until now, a sentence each.
    pub fn notices(&self) -> Vec<String> {
        let mut layout = self.reader.layout();
        if let Some(late) = layout.names.get(self.header.len()..).filter(|late| !late.is_empty()) {
            let late = names::list(late);
            layout.notices.push(format!("fields that the first rows lack were left out: {late}"));
        }
        let notices = layout.notices.iter().map(|notice| format!("{}: {notice}", self.name));
        notices.chain(self.flawed.iter().map(Skip::to_string)).collect()
    }
}

fn find_texts(table: &Table, wanted: &[String]) -> Result<Vec<usize>> {
    let all = table.columns();
    if all.len() <= 1 {
        return Ok(vec![0]);
    }
    let named: Vec<usize> = wanted.iter().filter_map(|name| names::position(all, name)).collect();
    let found = || columns::text_columns(table.profiled(), None);
    if named.len() == wanted.len() && !named.is_empty() {
        // Numbered columns shift when the label column is taken away.
        let found = if table.is_unnamed() { found() } else { Vec::new() };
        let has_shifted = found.len() == named.len() && !named.iter().any(|c| found.contains(c));
        return Ok(if has_shifted { found } else { named });
    }
    let found = found();
    let fits = found.len() == 1 || (table.is_unnamed() && found.len() == wanted.len());
    if fits && !found.is_empty() && (named.is_empty() || table.is_unnamed()) {
        return Ok(found);
    }
    let missing = wanted.iter().find(|name| names::position(all, name).is_none());
    let missing = missing.map_or("text", String::as_str);
    bail!(
        "{} has no column \"{missing}\", which the model reads. Name the columns with --text. {}",
        table.name(),
        names::suggestion(missing, all)
    )
}
