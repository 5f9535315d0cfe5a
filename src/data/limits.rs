//! How much input is accepted, so that a damaged or hostile file is refused before it fills memory.

use anyhow::{Result, ensure};

const MB: usize = 1 << 20;

/// Bytes in one row, and so in one cell.
pub const ROW_BYTES: usize = 64 * MB;
/// Bytes in one input after unzipping. It keeps offsets within `u32`.
pub const INPUT_BYTES: usize = 2048 * MB;
/// Bytes in one workbook after unzipping.
pub const WORKBOOK_BYTES: usize = 1024 * MB;
pub const ROWS: usize = 20_000_000;
pub const CELLS: usize = 200_000_000;
/// As many as a spreadsheet has.
pub const COLUMNS: usize = 16_384;
pub const CLASSES: usize = 20_000;

pub fn check_row(bytes: usize, line: usize) -> Result<()> {
    ensure!(
        bytes <= ROW_BYTES,
        "the row on line {line} is longer than the limit of {} MB. Shorten it or, if a stray \
         quote runs on from there, use --quote line",
        ROW_BYTES / MB
    );
    Ok(())
}

pub fn check_input(bytes: usize) -> Result<()> {
    ensure!(
        bytes <= INPUT_BYTES,
        "it holds more than the limit of {} MB of text. Use a sample of its rows",
        INPUT_BYTES / MB
    );
    Ok(())
}

pub fn check_columns(columns: usize) -> Result<()> {
    ensure!(
        columns <= COLUMNS,
        "it has more than the limit of {COLUMNS} columns. Save only the label and text columns"
    );
    Ok(())
}

pub fn check_table(rows: usize, cells: usize) -> Result<()> {
    ensure!(
        rows <= ROWS && cells <= CELLS,
        "it has more than the limit of {} million rows or {} million cells. Use a sample of its \
         rows, or fewer columns",
        ROWS / 1_000_000,
        CELLS / 1_000_000
    );
    Ok(())
}
