//! A sweep's four scores across the values of one setting, drawn in characters.

use bayeslens::Point;

use super::eval::shares;
use crate::display::{pad, score, width};

const HEIGHT: usize = 13;
const LABEL_WIDTH: usize = 8;
const WIDEST_STEP: usize = 16;
/// In the order of [`shares`].
const SERIES: [(char, &str); 4] =
    [('●', "accuracy"), ('△', "precision"), ('▽', "recall"), ('◆', "macro-F1")];
/// Where marks meet, the later covers the earlier.
const DRAWING_ORDER: [usize; 4] = [1, 2, 3, 0];

/// The legend, the plot, and the values, which are spaced evenly in the order given.
pub fn chart(setting: &str, points: &[Point], room: usize) -> Vec<String> {
    let all = || points.iter().flat_map(|point| shares(&point.scores));
    let high = (all().fold(0.0, f64::max) * 100.0).ceil().max(1.0) / 100.0;
    let low = ((all().fold(1.0, f64::min) * 100.0).floor() / 100.0).min(high - 0.01);
    let row_of =
        |share: f64| ((high - share) / (high - low) * (HEIGHT - 1) as f64).round() as usize;
    let step = (room.saturating_sub(LABEL_WIDTH + 1) / points.len()).clamp(1, WIDEST_STEP);

    let mut plot = vec![vec![' '; step * (points.len() - 1) + 1]; HEIGHT];
    for (at, pair) in points.windows(2).enumerate() {
        for (from, to) in shares(&pair[0].scores).into_iter().zip(shares(&pair[1].scores)) {
            for offset in 1..step {
                let share = from + (to - from) * offset as f64 / step as f64;
                plot[row_of(share)][at * step + offset] = '·';
            }
        }
    }
    for (at, point) in points.iter().enumerate() {
        for series in DRAWING_ORDER {
            plot[row_of(shares(&point.scores)[series])][at * step] = SERIES[series].0;
        }
    }

    let margin = " ".repeat(LABEL_WIDTH);
    let legend = SERIES.map(|(mark, name)| format!("{mark} {name}")).join("   ");
    let mut lines = vec![format!("{margin} {legend}")];
    for (row, cells) in plot.iter().enumerate() {
        let share = high - (high - low) * row as f64 / (HEIGHT - 1) as f64;
        let label = if row % 3 == 0 { format!("{} ┤", score(share)) } else { "│".into() };
        lines.push(format!("{label:>LABEL_WIDTH$} {}", String::from_iter(cells)));
    }
    let ticks = vec!["┬"; points.len()].join(&"─".repeat(step - 1));
    lines.push(format!("{:>LABEL_WIDTH$}─{ticks}", "└"));
    lines.push(format!("{margin} {}", values(points, step)));
    lines.push(format!("{margin} {setting}"));
    lines
}

/// Each value under its tick, but for those that would run into the one before.
fn values(points: &[Point], step: usize) -> String {
    let mut line = String::new();
    for (at, point) in points.iter().enumerate() {
        if at == 0 || width(&line) < at * step {
            line = pad(&line, at * step) + &point.values[0];
        }
    }
    line
}
