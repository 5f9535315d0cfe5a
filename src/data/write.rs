//! Writing files without harm: text stays text in a spreadsheet, and no file is left half written.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;

/// Writes CSV in which no cell is a formula. A cell that a spreadsheet would run gets a leading
/// apostrophe, which is no part of any word and which the reader takes off labels again.
pub struct SheetWriter<W: Write> {
    csv: csv::Writer<W>,
}

impl<W: Write> SheetWriter<W> {
    /// A buffered writer of comma-separated rows.
    pub fn new(writer: W) -> Self {
        let mut builder = csv::WriterBuilder::new();
        SheetWriter { csv: builder.flexible(true).buffer_capacity(64 << 10).from_writer(writer) }
    }

    /// Writes one row.
    pub fn write_row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) -> io::Result<()> {
        for cell in cells {
            let cell = cell.as_ref();
            if is_formula(cell) {
                self.csv.write_field(format!("'{cell}")).map_err(io_error)?;
            } else {
                self.csv.write_field(cell).map_err(io_error)?;
            }
        }
        self.csv.write_record(None::<&[u8]>).map_err(io_error)
    }

    /// Sends on whatever is buffered.
    pub fn flush(&mut self) -> io::Result<()> {
        self.csv.flush()
    }
}

/// Keeps the error's kind, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start();
    let is_number = || !cell.ends_with(char::is_alphabetic) && cell.parse::<f64>().is_ok();
    cell.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && !is_number()
}

/// A cell as it was before [`SheetWriter`] wrote it.
pub(super) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(cell)
}

/// Writes a file that replaces the one at `path` only once it is whole.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let buffered = |file: &mut dyn Write| {
        let mut writer = BufWriter::new(file);
        write(&mut writer)?;
        anyhow::Ok(writer.flush()?)
    };
    let replace = || {
        // A device or a pipe is written to, and a link is followed: neither is replaced.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return buffered(&mut File::create(path)?);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        buffered(&mut file)?;
        Ok(file.commit()?)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}
