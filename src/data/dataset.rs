//! A table with its label and text columns chosen: what a model is trained on.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::columns::{self, Choice};
use super::select::{Selection, select};
use super::shape::clip;
use super::{Account, Columns, Input, NoSuchName, Source, Table, labels, names};
use crate::Progress;

/// Where a row came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin<'a> {
    /// The file, as the user named it.
    pub file: &'a str,
    /// The line on which the row starts; in a workbook, its row number.
    pub line: usize,
    /// Its place among the data rows, from 1, skipped ones included.
    pub row: usize,
}

/// Labelled rows. Their text stays in the table, which the dataset shares.
pub struct Dataset {
    table: Arc<Table>,
    choice: Choice,
    label_column: String,
    text_columns: Vec<String>,
    exact_labels: bool,
    selection: Selection,
}

impl Dataset {
    /// Reads a file or folder with no options.
    pub fn open(path: impl AsRef<Path>) -> Result<Dataset> {
        let source = Source::from(Input::Path(path.as_ref().into()));
        Ok(Dataset::load(&source, None, &Columns::default(), &Progress::new())?.0)
    }

    /// Reads a training set and, at the same time, a test set with the same columns.
    pub fn load(
        source: &Source,
        test: Option<&Input>,
        columns: &Columns,
        progress: &Progress,
    ) -> Result<(Dataset, Option<Dataset>)> {
        let (table, test) = Table::read_pair(source, test, columns, progress)?;
        let train = Dataset::new(Arc::new(table), columns)?;
        let test = test.map(|table| train.test_set(Arc::new(table))).transpose()?;
        Ok((train, test))
    }

    /// Chooses a table's columns. Fails with [`Ambiguous`](super::Ambiguous) if the user has to.
    pub fn new(table: Arc<Table>, columns: &Columns) -> Result<Dataset> {
        check_rows(&table)?;
        let choice = columns::choose(&table, columns)?;
        let name = |&column: &usize| table.columns()[column].clone();
        let dataset = Dataset {
            selection: select_rows(&table, &choice, &[], columns.exact_labels)?,
            label_column: name(&choice.label),
            text_columns: choice.text.iter().map(name).collect(),
            exact_labels: columns.exact_labels,
            choice,
            table,
        };
        if let [only] = dataset.classes() {
            bail!(
                "{} has only one class, \"{}\", in \"{}\"{}. Add rows of another class, or choose \
                 another column with --label",
                dataset.name(),
                clip(only, 60),
                dataset.label_column,
                skips(dataset.account())
            );
        }
        Ok(dataset)
    }

    /// Makes a test set of another table, with this dataset's columns and class numbers.
    pub fn test_set(&self, table: Arc<Table>) -> Result<Dataset> {
        check_rows(&table)?;
        let choice = columns::match_test(&table, &self.table, &self.choice)?;
        Ok(Dataset {
            selection: select_rows(&table, &choice, self.classes(), self.exact_labels)?,
            label_column: self.label_column.clone(),
            text_columns: self.text_columns.clone(),
            exact_labels: self.exact_labels,
            choice,
            table,
        })
    }

    /// The table behind the dataset.
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// A short name to show: the file's, without its folder.
    pub fn name(&self) -> &str {
        self.table.name()
    }

    /// The number of usable rows.
    pub fn len(&self) -> usize {
        self.selection.rows.len()
    }

    /// Always false: data without a usable row is an error.
    pub fn is_empty(&self) -> bool {
        self.selection.rows.is_empty()
    }

    /// The name of the label column.
    pub fn label_column(&self) -> &str {
        &self.label_column
    }

    /// The names of the text columns.
    pub fn text_columns(&self) -> &[String] {
        &self.text_columns
    }

    /// The classes, in natural order. A test set has the training set's first, then its own.
    pub fn classes(&self) -> &[String] {
        &self.selection.classes
    }

    /// The class that a user means by `name`, which is matched as labels are.
    pub fn find_class(&self, name: &str) -> Result<usize> {
        let key = labels::key(name, self.exact_labels);
        let classes = self.classes();
        let found = classes.iter().position(|class| labels::key(class, self.exact_labels) == key);
        found.ok_or_else(|| {
            let advice = names::suggestion(name, classes);
            NoSuchName(format!("{} has no class \"{name}\". {advice}", self.name())).into()
        })
    }

    /// Each row's class, as an index into [`classes`](Self::classes).
    pub fn labels(&self) -> &[u32] {
        &self.selection.labels
    }

    /// A row's text in one of the [`text_columns`](Self::text_columns).
    #[inline]
    pub fn text(&self, row: usize, column: usize) -> &str {
        self.table.cell(self.selection.rows[row] as usize, self.choice.text[column])
    }

    /// Frees the text, unless another dataset shares it.
    pub(crate) fn forget_text(&mut self) {
        if let Some(table) = Arc::get_mut(&mut self.table) {
            table.forget_text();
        }
    }

    /// Where a row came from.
    pub fn origin(&self, row: usize) -> Origin<'_> {
        self.table.origin(self.selection.rows[row] as usize)
    }

    /// What became of every row that was read.
    pub fn account(&self) -> &Account {
        &self.selection.account
    }
}

fn check_rows(table: &Table) -> Result<()> {
    let name = table.name();
    ensure!(!table.is_empty() || !table.columns().is_empty(), "{name} is empty. Add some rows");
    ensure!(!table.is_empty(), "{name} has a header but no rows. Add some below it");
    if let Some(flaw) = table.flaw(0).filter(|_| table.columns().is_empty()) {
        bail!("{name}: line {} is {}", table.origin(0).line, flaw.reason());
    }
    Ok(())
}

fn select_rows(table: &Table, choice: &Choice, known: &[String], exact: bool) -> Result<Selection> {
    for columns in [&[choice.label], choice.text.as_slice()] {
        if let Some(input) = table.input_without(columns) {
            let name = &table.columns()[columns[0]];
            bail!("{input} has no column \"{name}\". Files read together need the same names");
        }
    }
    let selection = select(table, choice, known, exact)?;
    let account = &selection.account;
    if account.used == 0 {
        let advice = match account.skipped.iter().all(|skip| skip.reason == "no label") {
            true => "To classify rows that have no labels, use `bayeslens predict`",
            false => "Check --label, --text and --delimiter",
        };
        bail!("{} has no usable row{}. {advice}", table.name(), skips(account));
    }
    Ok(selection)
}

fn skips(account: &Account) -> String {
    account.skipped.iter().map(|skip| format!("; skipped {skip}")).collect()
}
