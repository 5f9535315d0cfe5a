//! What one cell looks like, in any language: the evidence for finding headers and columns.

/// At most the first `bytes` of `text`.
pub fn clip(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// The start of a cell, trimmed: enough to judge it by, however long it is.
pub fn glimpse(cell: &str) -> &str {
    clip(cell.trim_start_matches('\u{feff}').trim_start(), 120).trim_end()
}

/// How many sixths of a word a character is, in the scripts that have no spaces.
fn sixths(c: char) -> usize {
    match c {
        '\u{3040}'..='\u{9fff}' => 3,
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => 1,
        _ => 0,
    }
}

pub fn is_unspaced(c: char) -> bool {
    sixths(c) > 0
}

/// Roughly how many words there are.
pub fn words(cell: &str) -> usize {
    let unspaced = if cell.is_ascii() { 0 } else { cell.chars().map(sixths).sum::<usize>() / 6 };
    cell.split_whitespace().count().max(unspaced)
}

/// Whether a cell is a number, an amount with its unit, a date or a time.
pub fn is_number(cell: &str) -> bool {
    if cell.len() > 48 {
        return false;
    }
    let digits = cell.chars().filter(|c| c.is_numeric()).count();
    if digits == 0 {
        return false;
    }
    let letters = cell.chars().filter(|c| c.is_alphabetic()).count();
    let leads = cell.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_numeric);
    let is_year = |run: &str| run.len() == 4 && (run.starts_with("19") || run.starts_with("20"));
    let has_year = cell.split(|c: char| !c.is_ascii_alphanumeric()).any(is_year);
    (leads && letters <= digits.max(3)) || (has_year && digits >= 5 && letters <= digits + 6)
}

/// Whether a cell is a whole number small enough to stand for a class.
pub fn is_small_integer(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(|number| number.fract() == 0.0 && number.abs() < 1900.0)
}

/// Whether a cell is a link, an address, a path or a code such as `GERRES15609`.
pub fn is_code(cell: &str) -> bool {
    let is_mark = |b: u8| b.is_ascii_digit() || matches!(b, b'/' | b'\\' | b'@');
    is_link(cell) || (cell.bytes().all(|b| b.is_ascii_graphic()) && cell.bytes().any(is_mark))
}

pub fn is_link(cell: &str) -> bool {
    (cell.contains("://") || cell.starts_with("www.")) && !cell.contains(' ')
}

/// The commonest of some counts, the smaller on a tie, and how often it occurs.
pub fn commonest(counts: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts: Vec<_> = counts.collect();
    counts.sort_unstable();
    let runs = counts.chunk_by(|a, b| a == b).rev();
    runs.map(|run| (run[0], run.len())).max_by_key(|&(_, times)| times).unwrap_or_default()
}
