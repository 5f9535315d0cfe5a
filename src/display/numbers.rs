//! Figures that are quick to read and claim no more than is known.

/// A probability to one decimal. Rounding never turns doubt into certainty.
pub fn percent(probability: f64) -> String {
    if probability > 0.999 {
        ">99.9%".into()
    } else if probability < 0.001 {
        "<0.1%".into()
    } else {
        format!("{:.1}%", probability * 100.0)
    }
}

/// A measured share, such as accuracy. It reads 100.0% only if nothing was missed.
pub fn score(share: f64) -> String {
    let shown = if share < 1.0 - 1e-9 { share.min(0.999) } else { share };
    format!("{:.1}%", shown * 100.0)
}

/// A bar of exactly `width` cells, filled to `share` in eighths of a cell.
pub fn bar(share: f64, width: usize) -> String {
    const EIGHTHS: [char; 9] = [' ', '▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];
    let filled = (share.clamp(0.0, 1.0) * width as f64 * 8.0).round() as usize;
    (0..width).map(|cell| EIGHTHS[filled.saturating_sub(cell * 8).min(8)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probability_is_never_shown_as_certain() {
        assert_eq!([1.0, 0.99951, 0.999].map(percent), [">99.9%", ">99.9%", "99.9%"]);
        assert_eq!([0.6898, 0.001, 0.0004].map(percent), ["69.0%", "0.1%", "<0.1%"]);
    }

    #[test]
    fn a_score_is_perfect_only_without_a_miss() {
        assert_eq!([1.0, 0.99996, 0.0].map(score), ["100.0%", "99.9%", "0.0%"]);
    }

    #[test]
    fn a_bar_keeps_its_width() {
        assert_eq!([0.375, 7.0, f64::NAN].map(|share| bar(share, 4)), ["█▌  ", "████", "    "]);
    }
}
