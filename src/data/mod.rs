//! Files become labelled rows, with an account of every row that is left out.
//!
//! A [`Source`] is read into a [`Table`], which keeps every column. A [`Dataset`] is a table with
//! its label and text columns chosen. A [`RowStream`] reads the same formats a batch at a time.

mod account;
mod columns;
mod dataset;
mod feed;
mod format;
mod join;
mod labels;
mod limits;
mod names;
mod part;
mod profile;
mod rows;
mod select;
mod shape;
mod source;
mod stream;
mod table;
mod write;

pub use account::{Account, Skip};
pub use columns::{Ambiguous, Columns};
pub use dataset::{Dataset, Origin};
pub use names::{NoSuchName, nearest};
pub use profile::{ColumnKind, ColumnProfile};
pub use source::{Input, Join, Quote, ReadOptions, Source};
pub use stream::{Batch, RowStream};
pub use table::Table;
pub use write::{SheetWriter, write_atomically};
