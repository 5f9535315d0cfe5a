//! One reader for each format, and the choice among them, which goes by contents, not by extension.

mod delimited;
mod dialect;
mod folder;
mod header;
mod json;
mod json_row;
mod lines;
mod mended;
mod parser;
mod quotes;
mod row_likeness;
mod workbook;

use std::io::{Cursor, Read};

use anyhow::{Result, bail, ensure};

use super::feed::{self, Feed};
use super::rows::Rows;
use super::{Input, ReadOptions};
use crate::Progress;

pub use folder::files_under;

/// How much of an input is looked at first, to tell its format and dialect.
const HEAD: usize = 32 << 10;

pub trait Reader: Send {
    /// Adds the next rows, perhaps none. Returns whether more may follow.
    fn read(&mut self, rows: &mut Rows) -> Result<bool>;

    /// What is known of the input from the rows read until now.
    fn layout(&self) -> Layout;
}

/// An input's columns, and what the reader has to say about it.
#[derive(Clone, Default)]
pub struct Layout {
    pub names: Vec<String>,
    /// Whether the names are made up, for lack of a header.
    pub is_unnamed: bool,
    /// The column that names each row's own file, in a folder.
    pub file_column: Option<usize>,
    pub notices: Vec<String>,
}

/// What is being read, and why.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub options: &'a ReadOptions,
    /// Column names that the caller expects; a row that holds one is likely the header.
    pub expected: &'a [String],
    /// Whether the rows pass through to be classified: then there may be any number of them, and
    /// text that is no table has a row on each line.
    pub is_stream: bool,
    pub progress: &'a Progress,
}

pub fn open(input: &Input, request: Request) -> Result<Box<dyn Reader>> {
    if let Input::Path(path) = input
        && path.is_dir()
    {
        return Ok(Box::new(folder::Folder::open(path, request)?));
    }
    let (mut bytes, magic) = feed::open(input, request.progress)?;
    if magic == b"PK" {
        let mut start = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut start)?;
        let is_zip = start == b"PK\x03\x04";
        bytes = Box::new(Cursor::new(start).chain(bytes));
        if is_zip {
            return Ok(Box::new(workbook::Workbook::open(bytes, request)?));
        }
    }
    let mut feed = Feed::new(feed::decode(bytes, request.options)?, !request.is_stream);
    feed.fill_to(HEAD)?;
    let head = &feed.pending()[..feed.pending().len().min(HEAD)];
    refuse_other_formats(head)?;
    Ok(match request.options.delimiter {
        None if json::is_json(head) => Box::new(json::Json::open(feed)?),
        None if lines::is_fasttext(head) => Box::new(lines::Lines::labelled(feed)),
        _ => delimited::open(feed, request)?,
    })
}

/// Opens an input that has one text on each line, whatever the lines look like.
pub fn open_lines(input: &Input, options: &ReadOptions) -> Result<Box<dyn Reader>> {
    let (bytes, _) = feed::open(input, &Progress::new())?;
    Ok(Box::new(lines::Lines::plain(Feed::new(feed::decode(bytes, options)?, false))))
}

fn refuse_other_formats(head: &[u8]) -> Result<()> {
    match head {
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            bail!("it is an old or password-protected workbook. Save it as plain .xlsx or as CSV")
        }
        [b'P', b'A', b'R', b'1', 0x15, ..] => bail!("it is a Parquet file. Export it as CSV"),
        [b'%', b'P', b'D', b'F', b'-', ..] => bail!("it is a PDF, not a table. Use CSV or .xlsx"),
        _ if head.get(257..262) == Some(b"ustar") && head.contains(&0) => {
            bail!("it is a tar archive. Unpack it, and open the folder or file inside")
        }
        _ => {}
    }
    ensure!(
        !is_binary(head),
        "it is not UTF-8 text. If it is text, name its encoding, for example --encoding utf-16le"
    );
    Ok(())
}

/// Exports leave a few NULs in text, in runs; binary files and UTF-16 have them all over.
fn is_binary(head: &[u8]) -> bool {
    let runs = memchr::memchr_iter(0, head).filter(|&at| head.get(at + 1) != Some(&0)).count();
    head.first() == Some(&0) || (runs > 3 && runs > head.len() / 8)
}
