//! Excel workbooks. Cells are read one by one, so a sheet costs what it holds, not what it spans.

use std::fmt::Write;
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Xlsx};

use super::dialect::SAMPLE_ROWS;
use super::header::{self, Heading};
use super::{Layout, Reader, Request};
use crate::Progress;
use crate::data::feed::Bytes;
use crate::data::rows::Rows;
use crate::data::{limits, names};

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

const NOT_A_WORKBOOK: &str = "it is a zip file, but not a readable .xlsx workbook. Unpack it, or \
                              save it again as .xlsx or CSV";

pub struct Workbook {
    sheet: Rows,
    heading: Heading,
    next: usize,
}

impl Workbook {
    pub fn open(bytes: Bytes, request: Request) -> Result<Self> {
        let mut zipped = Vec::new();
        bytes.take(limits::WORKBOOK_BYTES as u64).read_to_end(&mut zipped)?;
        check_size(&zipped, request.progress)?;
        let mut book = Xlsx::new(Cursor::new(zipped.as_slice())).context(NOT_A_WORKBOOK)?;
        let (sheet, notice) = choose_sheet(&mut book, request)?;

        // A sheet has no delimiters to overflow, so every column that holds anything is real.
        let width = (0..sheet.len()).map(|row| sheet.width(row)).max().unwrap_or(0);
        let mut sample = Rows::default();
        for row in 0..sheet.len().min(SAMPLE_ROWS) {
            sample.push(sheet.line(row), None, (0..width).map(|column| sheet.cell(row, column)))?;
        }
        let mut heading = header::find(&sample, request)?;
        let layout = &mut heading.layout;
        layout.names = names::complete(layout.names.iter().map(String::as_str), width);
        layout.notices.extend(notice);
        Ok(Workbook { sheet, heading, next: 0 })
    }
}

impl Reader for Workbook {
    fn read(&mut self, rows: &mut Rows) -> Result<bool> {
        let batch = self.next..self.sheet.len().min(self.next + 1000);
        self.next = batch.end;
        for row in batch.filter(|&row| self.sheet.line(row) >= self.heading.first_line) {
            rows.push(self.sheet.line(row), None, self.sheet.cells(row))?;
        }
        Ok(self.next < self.sheet.len())
    }

    fn layout(&self) -> Layout {
        self.heading.layout.clone()
    }
}

/// Unzips every part to nowhere first: the sizes that a zip file declares need not be true.
fn check_size(zipped: &[u8], progress: &Progress) -> Result<()> {
    let most = (zipped.len().saturating_mul(200)).clamp(limits::ROW_BYTES, limits::WORKBOOK_BYTES);
    let mut archive = zip::ZipArchive::new(Cursor::new(zipped)).context(NOT_A_WORKBOOK)?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).context(NOT_A_WORKBOOK)?;
        loop {
            progress.check()?;
            let mut piece = part.by_ref().take(1 << 20);
            match io::copy(&mut piece, &mut io::sink()).context(NOT_A_WORKBOOK)? {
                0 => break,
                count => total += count as usize,
            }
            ensure!(
                total <= most,
                "it unzips to more than the limit of {} MB for a workbook of its size. Save the \
                 sheet as CSV",
                most >> 20
            );
        }
    }
    Ok(())
}

/// The sheet that was named, or else the one that holds far more than any other.
fn choose_sheet(book: &mut Book, request: Request) -> Result<(Rows, Option<String>)> {
    if let Some(typed) = &request.options.sheet {
        let all = book.sheet_names();
        let name = &all[names::resolve(&all, typed, "sheet")?];
        return Ok((read_sheet(book, name, request.progress)?, None));
    }
    let shown: Vec<String> = (book.sheets_metadata().iter())
        .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
        .map(|sheet| sheet.name.clone())
        .collect();
    // Notes, however long, are not a table: only rows with several cells count, if there are any.
    let size = |rows: &Rows| {
        let wide = (0..rows.len()).filter(|&row| rows.filled(row) > 1);
        (wide.flat_map(|row| rows.cells(row)).map(str::len).sum::<usize>(), rows.bytes())
    };
    let (mut largest, mut sizes) = (Rows::default(), Vec::new());
    for name in shown {
        let sheet = read_sheet(book, &name, request.progress)?;
        let size = size(&sheet);
        if sizes.iter().all(|(other, _)| size > *other) {
            largest = sheet;
        }
        sizes.extend((size.1 > 0).then_some((size, name)));
    }
    let filled: Vec<String> = sizes.iter().map(|(_, name)| name.clone()).collect();
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    match sizes.as_slice() {
        [(first, _), (second, _), ..] if first.0 < second.0 * 3 => {
            bail!("it has several tables: {}. Choose one with --sheet", names::list(&filled))
        }
        [(_, name), _, ..] => {
            let others = names::list(&filled);
            Ok((largest, Some(format!("read the sheet \"{name}\" of {others} (see --sheet)"))))
        }
        _ => Ok((largest, None)),
    }
}

fn read_sheet(book: &mut Book, name: &str, progress: &Progress) -> Result<Rows> {
    let mut reader = book.worksheet_cells_reader(name).context(NOT_A_WORKBOOK)?;
    let mut rows = Rows::default();
    let (mut text, mut cells, mut line) = (String::new(), Vec::new(), 0);
    loop {
        let cell = reader.next_cell().context(NOT_A_WORKBOOK)?;
        let position = cell.as_ref().map(|cell| cell.get_position());
        if position.is_none_or(|(row, _)| row as usize + 1 != line) {
            progress.check()?;
            rows.push(line, None, cells.drain(..).map(|range| &text[range]))?;
            text.clear();
        }
        let (Some(cell), Some((row, column))) = (cell, position) else { return Ok(rows) };
        let (column, start) = (column as usize, text.len());
        line = row as usize + 1;
        write_cell(cell.get_value(), &mut text)?;
        if text.len() > start {
            limits::check_columns(column + 1)?;
            limits::check_row(text.len(), line)?;
            cells.resize(cells.len().max(column + 1), 0..0);
            cells[column] = start..text.len();
        }
    }
}

fn write_cell(value: &DataRef, text: &mut String) -> std::fmt::Result {
    match value {
        DataRef::SharedString(string) => text.write_str(string),
        DataRef::String(string) | DataRef::DateTimeIso(string) | DataRef::DurationIso(string) => {
            text.write_str(string)
        }
        DataRef::Int(number) => write!(text, "{number}"),
        DataRef::Float(number) => write!(text, "{number}"),
        DataRef::Bool(truth) => text.write_str(if *truth { "TRUE" } else { "FALSE" }),
        // Past the year 9999, it is no date.
        DataRef::DateTime(date) if !(0.0..2_958_466.0).contains(&date.as_f64()) => {
            write!(text, "{}", date.as_f64())
        }
        DataRef::DateTime(date) => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => write!(text, "{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                write!(text, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::Error(_) | DataRef::Empty => Ok(()),
    }
}
