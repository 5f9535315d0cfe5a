//! Adds a second table's columns to the rows that share its key. No row is ever multiplied, and
//! every row that finds no partner, on either side, is counted.

use std::sync::Arc;

use anyhow::{Result, ensure};
use hashbrown::HashMap;

use super::part::{Part, about};
use super::rows::Flaw;
use super::{Table, names};
use crate::counting::counted;

#[derive(Clone, Copy, PartialEq)]
enum Partner {
    Row(u32),
    Missing,
    /// The key is on several rows that differ, so none can be chosen.
    Several,
}

pub struct Joined {
    other: Arc<Part>,
    /// One for each row of the table.
    partners: Vec<Partner>,
    /// The other table's columns that are added, and where in the table they start.
    columns: Vec<usize>,
    first_column: usize,
    missing_reason: String,
    several_reason: String,
    pub notices: Vec<String>,
}

impl Joined {
    pub fn new(table: &Table, other: Arc<Part>, key: &str) -> Result<Joined> {
        let own_key =
            names::resolve(table.columns(), key, "column").map_err(about(table.name()))?;
        let other_key =
            names::resolve(&other.layout.names, key, "column").map_err(about(&other.name))?;
        let (key, rows) = (&table.columns()[own_key], &other.rows);

        let mut by_key: HashMap<&str, Partner> = HashMap::with_capacity(rows.len());
        let mut repeats = 0;
        for row in 0..rows.len() {
            let value = key_value(rows.cell(row, other_key));
            if value.is_empty() {
                continue;
            }
            let partner = by_key.entry(value).or_insert(Partner::Row(row as u32));
            repeats += usize::from(*partner != Partner::Row(row as u32));
            if matches!(*partner, Partner::Row(first) if !rows.cells(first as usize).eq(rows.cells(row)))
            {
                *partner = Partner::Several;
            }
        }
        let mut uses: HashMap<&str, usize> = HashMap::new();
        let partner = |row| {
            let value = key_value(table.cell(row, own_key));
            by_key.get(value).copied().inspect(|_| *uses.entry(value).or_default() += 1)
        };
        let partners: Vec<Partner> =
            (0..table.len()).map(partner).map(|found| found.unwrap_or(Partner::Missing)).collect();
        ensure!(
            !uses.is_empty() || table.is_empty(),
            "no \"{key}\" in {} is also in {}. Give --on the column that ties them",
            table.name(),
            other.name
        );

        let is_unused = |&row: &usize| !uses.contains_key(key_value(rows.cell(row, other_key)));
        let counts = [
            (partners.iter().filter(|&&p| p == Partner::Missing).count(), table.name(), "no match"),
            ((0..rows.len()).filter(is_unused).count(), &other.name, "no match"),
            (uses.values().map(|uses| uses - 1).sum(), table.name(), "the key of an earlier row"),
            (repeats, &other.name, "the key of an earlier row"),
        ];
        let notices = (counts.into_iter().filter(|&(count, ..)| count > 0))
            .map(|(count, name, what)| {
                format!("join on \"{key}\": {} of {name} with {what}", counted(count, "row"))
            })
            .chain(other.notices())
            .collect();

        // A column that both tables have, with the same values, would count its words twice.
        let is_copy = |column: usize| {
            names::position(table.columns(), &other.layout.names[column]).is_some_and(|own| {
                partners.iter().enumerate().all(|(row, partner)| match *partner {
                    Partner::Row(partner) => {
                        table.cell(row, own).trim() == rows.cell(partner as usize, column).trim()
                    }
                    _ => true,
                })
            })
        };
        let columns = (0..other.layout.names.len()).filter(|&c| c != other_key && !is_copy(c));
        Ok(Joined {
            columns: columns.collect(),
            first_column: table.columns().len(),
            missing_reason: format!("its {key} is not in {}", other.name),
            several_reason: format!("its {key} is on differing rows of {}", other.name),
            partners,
            notices,
            other: other.clone(),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.columns.iter().map(|&column| self.other.layout.names[column].as_str())
    }

    #[inline]
    pub fn supplies(&self, column: usize) -> bool {
        column >= self.first_column
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        match self.partners[row] {
            Partner::Row(partner) => {
                self.other.rows.cell(partner as usize, self.columns[column - self.first_column])
            }
            _ => "",
        }
    }

    /// The table's column for the other file's last one, which takes any surplus cells.
    pub fn last_column(&self) -> Option<usize> {
        let is_added =
            self.columns.last().map(|last| last + 1) == Some(self.other.layout.names.len());
        is_added.then(|| self.first_column + self.columns.len() - 1)
    }

    /// The flaw of a row's partner, or why the row has none.
    pub fn partner_flaw(&self, row: usize) -> Result<Option<Flaw>, &str> {
        match self.partners[row] {
            Partner::Row(partner) => Ok(self.other.rows.flaw(partner as usize)),
            Partner::Missing => Err(&self.missing_reason),
            Partner::Several => Err(&self.several_reason),
        }
    }
}

/// A whole number that passed through a column with gaps often comes back as `12.0`.
fn key_value(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(cell)
}
