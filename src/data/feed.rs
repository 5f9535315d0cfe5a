//! An input's bytes, unzipped and decoded, a window at a time: no raw file is ever held whole.

use std::fs::File;
use std::io::{self, Cursor, Read};

use anyhow::{Context, Result, anyhow};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::{Input, ReadOptions, limits};
use crate::Progress;

/// Small enough to stay in the processor's cache while it is parsed.
const BLOCK: usize = 64 << 10;

pub type Bytes = Box<dyn Read + Send>;

/// Opens an input and unzips it. Also returns its first two bytes, which are still to be read.
pub fn open(input: &Input, progress: &Progress) -> Result<(Bytes, Vec<u8>)> {
    let inner: Bytes = match input {
        Input::Path(path) => Box::new(File::open(path).context("cannot open it")?),
        Input::Bytes { bytes, .. } => Box::new(Cursor::new(bytes.clone())),
        Input::Stdin => Box::new(io::stdin()),
    };
    let (bytes, magic) = peek(Box::new(Counted { inner, progress: progress.clone() }))?;
    if magic == [0x1f, 0x8b] {
        peek(Box::new(MultiGzDecoder::new(bytes)))
    } else {
        Ok((bytes, magic))
    }
}

fn peek(mut bytes: Bytes) -> Result<(Bytes, Vec<u8>)> {
    let mut magic = Vec::with_capacity(2);
    bytes.by_ref().take(2).read_to_end(&mut magic).context(UNREADABLE)?;
    Ok((Box::new(Cursor::new(magic.clone()).chain(bytes)), magic))
}

const UNREADABLE: &str = "it is damaged, cut short or cannot be read";

/// Turns UTF-16 with a BOM, or the named encoding, into UTF-8. Other bytes pass unchecked.
pub fn decode(bytes: Bytes, options: &ReadOptions) -> Result<Bytes> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding(options)?).utf8_passthru(true).bom_override(true).strip_bom(true);
    Ok(Box::new(decoder.build(bytes)))
}

pub fn encoding(options: &ReadOptions) -> Result<Option<&'static Encoding>> {
    let Some(name) = &options.encoding else { return Ok(None) };
    let encoding = Encoding::for_label_no_replacement(name.as_bytes()).with_context(|| {
        format!("\"{name}\" is not a known encoding. Try one like windows-1252, shift_jis or gbk")
    })?;
    Ok((encoding != UTF_8).then_some(encoding))
}

/// Checks that the bytes which start on `line` are UTF-8.
#[inline]
pub fn utf8(bytes: &[u8], line: usize) -> Result<&str> {
    simdutf8::basic::from_utf8(bytes).map_err(|_| not_utf8(line))
}

pub fn not_utf8(line: usize) -> anyhow::Error {
    anyhow!(
        "line {line} is not UTF-8. Name the file's encoding, for example --encoding windows-1252"
    )
}

/// The length of the line end that `bytes` start with: LF, CR LF or CR.
#[inline]
pub fn line_end(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

/// The length of the first line, without its end.
#[inline]
pub fn line_length(bytes: &[u8]) -> usize {
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}

pub fn count_line_ends(bytes: &[u8]) -> usize {
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(|&at| line_end(&bytes[at..]) == 1);
    memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()
}

/// The lines that hold more than spaces, trimmed.
pub fn filled_lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    (memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]))
        .map(move |end| bytes[std::mem::replace(&mut start, end + 1)..end].trim_ascii())
        .filter(|line| !line.is_empty())
}

struct Counted {
    inner: Bytes,
    progress: Progress,
}

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.progress.advance(count).map_err(io::Error::other)?;
        Ok(count)
    }
}

/// The bytes that have been read but not yet parsed.
pub struct Feed {
    bytes: Bytes,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    at_end: bool,
    total: usize,
    /// Whether the limit on an input's size applies; it does not to a stream.
    bounded: bool,
}

impl Feed {
    pub fn new(bytes: Bytes, bounded: bool) -> Self {
        Feed { bytes, buffer: Vec::new(), start: 0, end: 0, at_end: false, total: 0, bounded }
    }

    pub fn pending(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn pending_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[self.start..self.end]
    }

    /// The pending bytes up to the last line end, or all of them once the input has ended.
    pub fn whole_lines(&self) -> &[u8] {
        let pending = self.pending();
        if self.at_end {
            return pending;
        }
        // A CR may yet be followed by its LF.
        let settled = pending.strip_suffix(b"\r").unwrap_or(pending);
        &pending[..memchr::memrchr2(b'\n', b'\r', settled).map_or(0, |at| at + 1)]
    }

    /// Whether nothing follows the pending bytes.
    pub fn at_end(&self) -> bool {
        self.at_end
    }

    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// Drops all but the first `count` pending bytes, and ends the input there.
    pub fn truncate(&mut self, count: usize) {
        (self.end, self.at_end) = (self.start + count, true);
    }

    /// Reads until `count` bytes are pending or the input ends.
    pub fn fill_to(&mut self, count: usize) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let room = count.max(self.end + BLOCK);
        if self.buffer.len() < room {
            self.buffer.resize(room, 0);
        }
        while self.end < count && !self.at_end {
            let read = match self.bytes.read(&mut self.buffer[self.end..room]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.context(UNREADABLE)?,
            };
            self.at_end = read == 0;
            self.end += read;
            self.total = self.total.saturating_add(read);
        }
        if self.bounded { limits::check_input(self.total) } else { Ok(()) }
    }

    /// Reads more of the unfinished row that starts on `line`. A long row doubles the window, so
    /// that parsing it again and again stays linear; a short one takes only what has arrived.
    pub fn fill(&mut self, line: usize) -> Result<()> {
        let pending = self.pending().len();
        limits::check_row(pending, line)?;
        let doubled = (pending * 2).min(limits::ROW_BYTES + 1);
        self.fill_to(if pending < BLOCK { pending + 1 } else { doubled })
    }
}
