//! Counts as they are written in messages, by the library and by both front ends.

/// A count with a comma between each three digits.
pub fn thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// "1 row", "1,200 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_are_grouped_in_threes() {
        let found = [0, 999, 59_002, 1_000_007].map(super::thousands);
        assert_eq!(found, ["0", "999", "59,002", "1,000,007"]);
    }
}
