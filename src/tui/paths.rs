//! What a shell would do for a path typed inside the app: `~`, wildcards, completion and quoting.

use std::path::{MAIN_SEPARATOR, PathBuf, is_separator};

use anyhow::{Result, ensure};

/// The path that `typed` means. Terminals put quotes round a file that is dropped on them.
pub fn resolve(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let unquoted = ['\'', '"'].iter().find_map(|&q| typed.strip_prefix(q)?.strip_suffix(q));
    let typed = unquoted.unwrap_or(typed);
    let under_home = typed.strip_prefix('~').and_then(|rest| rest.strip_prefix(is_separator));
    match (under_home, std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => typed.into(),
    }
}

/// The files that `typed` names, with `*` and `?` standing for letters of the file's name.
pub fn expand(typed: &str) -> Result<Vec<PathBuf>> {
    let (folder, pattern) = split(typed.trim());
    if !pattern.contains(['*', '?']) || resolve(typed).exists() {
        return Ok(vec![resolve(typed)]);
    }
    let found = entries(folder, pattern);
    ensure!(!found.is_empty(), "no file matches {typed}");
    Ok(found.iter().map(|name| resolve(folder).join(name)).collect())
}

/// Every way in which `typed` could go on; folders end in a separator.
pub fn completions(typed: &str) -> Vec<String> {
    let (folder, start) = split(typed);
    let complete = |name: String| match resolve(folder).join(&name).is_dir() {
        true => format!("{folder}{name}{MAIN_SEPARATOR}"),
        false => format!("{folder}{name}"),
    };
    entries(folder, &format!("{start}*")).into_iter().map(complete).collect()
}

/// The start that all of `paths` share.
pub fn common_start(paths: &[String]) -> &str {
    let mut start = paths.first().map_or("", String::as_str);
    while !paths.iter().all(|path| path.starts_with(start)) {
        start = &start[..start.floor_char_boundary(start.len() - 1)];
    }
    start
}

/// `word` as one argument of a POSIX shell.
pub fn quote(word: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "_-+=:,./@%".contains(c);
    match !word.is_empty() && word.chars().all(is_safe) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// A path's folder, with its separator, and what follows.
pub fn split(typed: &str) -> (&str, &str) {
    typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1))
}

fn entries(folder: &str, pattern: &str) -> Vec<String> {
    let listing = resolve(if folder.is_empty() { "." } else { folder }).read_dir();
    let mut names: Vec<String> = (listing.into_iter().flatten().flatten())
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| (pattern.starts_with('.') || !name.starts_with('.')) && fits(pattern, name))
        .collect();
    names.sort();
    names
}

fn fits(pattern: &str, name: &str) -> bool {
    let name: Vec<char> = name.chars().collect();
    // reached[n]: the pattern so far can stand for the first n letters of the name.
    let mut reached: Vec<bool> = (0..=name.len()).map(|n| n == 0).collect();
    for wanted in pattern.chars() {
        if wanted == '*' {
            (1..reached.len()).for_each(|n| reached[n] |= reached[n - 1]);
        } else {
            let steps = name.iter().zip(&reached).map(|(&c, &on)| on && [c, '?'].contains(&wanted));
            reached = [false].into_iter().chain(steps).collect();
        }
    }
    reached[name.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wildcards_stand_for_letters() {
        assert!(fits("part?.csv*", "part1.csv.gz") && fits("*", "") && fits("*é", "café"));
        assert!(!fits("part?.csv", "part12.csv") && !fits("a*b", "abc"));
    }

    #[test]
    fn awkward_words_are_quoted_for_the_shell() {
        let quoted = ["a.csv:5", "Food & Drink", "it's", "$(x)", ""].map(quote);
        assert_eq!(quoted, ["a.csv:5", "'Food & Drink'", r"'it'\''s'", "'$(x)'", "''"]);
    }
}
