//! The line chart behind the trace, the sweep and the reliability chart. Its y axis is a share.

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;

use super::screen::{Screen, bottom, left, row, size, styled, width};

const AXIS_WIDTH: usize = 6;
/// The bit of each of a braille cell's dots, by row and column.
const DOTS: [[u32; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const BLANK_BRAILLE: u32 = 0x2800;

/// A chart whose axes have been drawn. Points are (x from 0 to 1, share).
pub struct Plot {
    field: Rect,
    labels: Rect,
    low: f64,
    high: f64,
    /// Where marks and labels have been written.
    taken: Vec<Rect>,
}

impl Plot {
    pub fn new(screen: &mut Screen, area: Rect, low: f64, high: f64) -> Self {
        let (chart, labels) = bottom(area, 1);
        let (axis, field) = left(chart, AXIS_WIDTH);
        let last = usize::from(axis.height).saturating_sub(1);
        let parts = if last >= 12 {
            4
        } else if last >= 4 {
            2
        } else {
            1
        };

        for index in 0..=last {
            // A tick is on the row that holds its dot.
            let is_here = |part: &usize| (part * (4 * last + 3) + parts / 2) / parts / 4 == index;
            let tick = (0..=parts).find(is_here).map_or("     │".into(), |part| {
                let share = high - (high - low) * part as f64 / parts as f64;
                format!("{:>4.0}%┤", share * 100.0)
            });
            screen.line(row(axis, index), &[screen.muted(tick)]);
        }
        Self { field, labels, low, high, taken: Vec::new() }
    }

    /// Joins `points` with a line of dots.
    pub fn line(&self, screen: &mut Screen, points: &[(f64, f64)], style: Style) {
        for pair in points.windows(2) {
            let (from, to) = (self.dot(pair[0]), self.dot(pair[1]));
            let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
            for step in 0..=steps as usize {
                let along = |from: f64, to: f64| from + (to - from) * step as f64 / steps;
                let (x, y) = (along(from.0, to.0).round(), along(from.1, to.1).round());
                let Some(at) = self.cell((x, y)) else { return };
                let cell = &mut screen.buffer[at];
                let drawn = cell.symbol().chars().next().map_or(0, u32::from);
                let kept = if drawn & !0xFF == BLANK_BRAILLE { drawn } else { BLANK_BRAILLE };
                let dots = char::from_u32(kept | DOTS[y as usize % 4][x as usize % 2]);
                cell.reset();
                cell.set_char(dots.unwrap_or(' ')).set_style(style);
            }
        }
    }

    /// Writes `mark` on a point, unless an earlier mark is in its way.
    pub fn mark(&mut self, screen: &mut Screen, point: (f64, f64), mark: &str, style: Style) {
        if let Some(at) = self.cell(self.dot(point)) {
            self.write(
                screen,
                Rect { y: at.y, height: 1, ..self.field },
                at.x,
                &[styled(mark, style)],
            );
        }
    }

    /// Draws an upright rule at `x`; lines drawn later pass over it.
    pub fn rule(&self, screen: &mut Screen, x: f64, style: Style) {
        if let Some(at) = self.cell(self.dot((x, self.high))) {
            for y in self.field.top()..self.field.bottom() {
                screen.buffer[(at.x, y)].set_symbol("┊").set_style(style);
            }
        }
    }

    /// Writes a label under `x`, unless an earlier label is in its way.
    pub fn label(&mut self, screen: &mut Screen, x: f64, label: &[Span]) {
        if let Some(at) = self.cell(self.dot((x, self.high))) {
            self.write(screen, self.labels, at.x, label);
        }
    }

    /// Writes `spans` on `line`, centred on column `x` as far as the ends allow.
    fn write(&mut self, screen: &mut Screen, line: Rect, x: u16, spans: &[Span]) {
        let cells = width(spans).min(line.width.into()) as u16;
        let x = x.saturating_sub(cells / 2).clamp(line.x, line.right() - cells);
        let place = Rect { x, width: cells, ..line };
        let with_gaps = Rect { x: x.saturating_sub(1), width: cells + 2, ..place };
        if !self.taken.iter().any(|taken| taken.intersects(with_gaps)) {
            self.taken.push(place);
            screen.line(place, spans);
        }
    }

    /// A point's place in dots, of which a cell has two across and four down.
    fn dot(&self, (x, share): (f64, f64)) -> (f64, f64) {
        let (columns, rows) = size(self.field);
        let down = ((self.high - share) / (self.high - self.low)).clamp(0.0, 1.0);
        let span = |dots: usize| dots.saturating_sub(1) as f64;
        ((x.clamp(0.0, 1.0) * span(columns * 2)).round(), (down * span(rows * 4)).round())
    }

    fn cell(&self, (x, y): (f64, f64)) -> Option<Position> {
        let at = Position::new(self.field.x + (x / 2.0) as u16, self.field.y + (y / 4.0) as u16);
        self.field.contains(at).then_some(at)
    }
}
