//! Every column of every row, kept so that other columns can be chosen without reading again.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use hashbrown::HashMap;

use super::join::Joined;
use super::part::Part;
use super::profile::{self, ColumnProfile};
use super::rows::Flaw;
use super::{Columns, Input, Origin, Source, limits, names};
use crate::Progress;

/// The rows of one or more inputs, with the columns of any joined table.
pub struct Table {
    name: String,
    names: Vec<String>,
    pieces: Vec<Piece>,
    len: usize,
    pub(super) joined: Option<Joined>,
    profiles: OnceLock<Vec<ColumnProfile>>,
}

/// One input's place in the table.
struct Piece {
    part: Part,
    first_row: usize,
    /// For each of the table's columns, the part's own; [`ABSENT`] or missing where it has none.
    columns: Vec<usize>,
}

const ABSENT: usize = usize::MAX;

impl Table {
    /// Reads a source.
    pub fn read(source: &Source, progress: &Progress) -> Result<Table> {
        Ok(Table::read_pair(source, None, &Columns::default(), progress)?.0)
    }

    /// Reads a source and a test file at the same time. Any names in `columns` help to find headers.
    pub fn read_pair(
        source: &Source,
        test: Option<&Input>,
        columns: &Columns,
        progress: &Progress,
    ) -> Result<(Table, Option<Table>)> {
        ensure!(!source.inputs.is_empty(), "there is no file to read");
        let inputs: Vec<&Input> = source.all_inputs().chain(test).collect();
        let key = source.join.as_ref().map(|join| &join.on);
        let named = columns.label.iter().chain(&columns.text).chain(key);
        let expected: Vec<String> =
            named.filter(|name| name.parse::<usize>().is_err()).cloned().collect();
        let mut parts = Part::read_all(&inputs, &source.read, &expected, progress)?;
        let test = test.and_then(|_| parts.pop());
        let join = key.and_then(|key| Some((key, Arc::new(parts.pop()?))));
        let mut table = Table::stack(parts)?;
        let mut test = test.map(|part| Table::stack(vec![part])).transpose()?;
        if let Some((key, other)) = join {
            table.join(&other, key)?;
            // A test file may be whole already, or hold rows that the joined file knows nothing of.
            if let Some(test) = &mut test {
                test.join(&other, key).ok();
            }
        }
        Ok((table, test))
    }

    /// Puts the parts' rows one after another, matching columns by name, or by place if unnamed.
    pub(super) fn stack(parts: Vec<Part>) -> Result<Table> {
        let name = match parts.as_slice() {
            [only] => short_name(&only.name),
            _ => format!("{} and {} more", short_name(&parts[0].name), parts.len() - 1),
        };
        let mut names: Vec<String> = Vec::new();
        let mut places = HashMap::new();
        for name in parts.iter().filter(|p| !p.layout.is_unnamed).flat_map(|p| &p.layout.names) {
            places.entry(names::fold(name)).or_insert_with(|| {
                names.push(name.clone());
                names.len() - 1
            });
        }
        limits::check_columns(names.len())?;
        let (mut pieces, mut len) = (Vec::new(), 0);
        for part in parts {
            let own = &part.layout.names;
            let mut columns = vec![ABSENT; names.len()];
            if part.layout.is_unnamed {
                if names.is_empty() {
                    names.clone_from(own);
                }
                ensure!(
                    own.len() == names.len() || part.rows.is_empty(),
                    "{} has no header and {} columns, but the other files have {}. Give them all \
                     the same header",
                    part.name,
                    own.len(),
                    names.len()
                );
                columns = (0..own.len()).collect();
            } else {
                for (column, name) in own.iter().enumerate() {
                    columns[places[&names::fold(name)]] = column;
                }
            }
            let first_row = len;
            len += part.rows.len();
            pieces.push(Piece { part, first_row, columns });
        }
        limits::check_table(len, 0)?;
        Ok(Table { name, names, pieces, len, joined: None, profiles: OnceLock::new() })
    }

    fn join(&mut self, other: &Arc<Part>, key: &str) -> Result<()> {
        let joined = Joined::new(self, other.clone(), key)?;
        let names = self.names.iter().map(String::as_str).chain(joined.names());
        self.names = names::complete(names.clone(), names.count());
        self.joined = Some(joined);
        Ok(())
    }

    /// A short name to show: the file's, without its folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The columns' names. Columns without one are called "column 1", "column 2" and so on.
    pub fn columns(&self) -> &[String] {
        &self.names
    }

    /// The number of data rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no data rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// What each column seems to hold, judged from a sample of rows.
    pub fn profiles(&self) -> Vec<ColumnProfile> {
        self.profiled().to_vec()
    }

    pub(super) fn profiled(&self) -> &[ColumnProfile] {
        self.profiles.get_or_init(|| profile::of(self))
    }

    /// One cell, which is empty where the row has no such column.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if let Some(joined) = self.joined.as_ref().filter(|joined| joined.supplies(column)) {
            return joined.cell(row, column);
        }
        let (piece, row) = self.locate(row);
        piece.part.rows.cell(row, piece.columns.get(column).copied().unwrap_or(ABSENT))
    }

    pub(super) fn forget_text(&mut self) {
        self.pieces.iter_mut().for_each(|piece| piece.part.rows.forget_text());
    }

    #[inline]
    fn locate(&self, row: usize) -> (&Piece, usize) {
        let piece = &self.pieces[self.pieces[1..].partition_point(|piece| piece.first_row <= row)];
        (piece, row - piece.first_row)
    }

    pub(super) fn origin(&self, row: usize) -> Origin<'_> {
        let (Piece { part, .. }, own) = self.locate(row);
        Origin { file: part.file(own), line: part.rows.line(own), row: row + 1 }
    }

    #[inline]
    pub(super) fn flaw(&self, row: usize) -> Option<Flaw> {
        let (piece, row) = self.locate(row);
        piece.part.rows.flaw(row)
    }

    /// The first and last columns of the file that holds a row.
    pub(super) fn outer_columns(&self, row: usize) -> [Option<usize>; 2] {
        let (Piece { part, columns, .. }, _) = self.locate(row);
        let last = part.layout.names.len().saturating_sub(1);
        [0, last].map(|own| columns.iter().position(|&column| column == own))
    }

    pub(super) fn is_unnamed(&self) -> bool {
        self.pieces.iter().all(|piece| piece.part.layout.is_unnamed)
    }

    /// The name of an input that has rows, but none of these columns.
    pub(super) fn input_without(&self, columns: &[usize]) -> Option<&str> {
        let has = |piece: &Piece, column: usize| {
            piece.columns.get(column).is_some_and(|&own| own != ABSENT)
                || self.joined.as_ref().is_some_and(|joined| joined.supplies(column))
        };
        let lacks = |piece: &&Piece| {
            !piece.part.rows.is_empty() && !columns.iter().any(|&column| has(piece, column))
        };
        self.pieces.iter().find(lacks).map(|piece| piece.part.name.as_str())
    }

    pub(super) fn notices(&self) -> Vec<String> {
        let joined = self.joined.iter().flat_map(|joined| joined.notices.iter().cloned());
        self.pieces.iter().flat_map(|piece| piece.part.notices()).chain(joined).collect()
    }

    /// The rows of a table that was made from one part.
    pub(super) fn into_part(mut self) -> Part {
        self.pieces.swap_remove(0).part
    }
}

fn short_name(path: &str) -> String {
    Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy().into())
}
