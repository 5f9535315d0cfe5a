//! The drawing surface. Every letter reaches the terminal through here, sanitised and clipped to
//! its panel, so no view can be broken by its data or by a small window.

use std::ops::Range;

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::text::Span;
use unicode_segmentation::UnicodeSegmentation;

use crate::display::{self, sanitize, thousands};
use crate::tui::classes::Classes;
use crate::tui::keys::Action;
use crate::tui::theme::Theme;

const LEFT_TO_RIGHT_MARK: char = '\u{200E}';

pub type Spans = Vec<Span<'static>>;

pub struct Screen<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
    /// What a click does in each part of the screen; later zones lie on top.
    pub zones: Vec<(Rect, Action)>,
    pub cursor: Option<Position>,
}

pub fn plain(text: impl Into<String>) -> Span<'static> {
    Span::raw(text.into())
}

pub fn bold(text: impl Into<String>) -> Span<'static> {
    styled(text, Style::new().bold())
}

pub fn styled(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

/// A thin bar of exactly `cells`. Full blocks of one colour would merge with the next row's.
pub fn slim_bar(share: f64, cells: usize) -> String {
    let halves = (share.clamp(0.0, 1.0) * cells as f64 * 2.0).round() as usize;
    (0..cells).map(|cell| [' ', '╸', '━'][halves.saturating_sub(cell * 2).min(2)]).collect()
}

pub fn width(spans: &[Span]) -> usize {
    spans.iter().map(|span| display::width(&span.content)).sum()
}

/// The widest of `texts`, but no more than `limit`.
pub fn widest<'a>(texts: impl IntoIterator<Item = &'a str>, limit: usize) -> usize {
    let widths = texts.into_iter().map(|text| display::width(&display::clip(text, limit)));
    widths.max().unwrap_or(0)
}

/// Whether a terminal may show `text` in another order than that of its cells.
pub fn is_right_to_left(text: &str) -> bool {
    sanitize(text).ends_with(LEFT_TO_RIGHT_MARK)
}

/// Row `index` of `area`; empty if there is no such row.
pub fn row(area: Rect, index: usize) -> Rect {
    top(top(area, index).1, 1).0
}

/// The first `rows` of `area`, and the rest.
pub fn top(area: Rect, rows: usize) -> (Rect, Rect) {
    let height = rows.min(area.height.into()) as u16;
    (Rect { height, ..area }, Rect { y: area.y + height, height: area.height - height, ..area })
}

/// All but the last `rows` of `area`, and those rows.
pub fn bottom(area: Rect, rows: usize) -> (Rect, Rect) {
    top(area, usize::from(area.height).saturating_sub(rows))
}

/// The first `columns` of `area`, and the rest.
pub fn left(area: Rect, columns: usize) -> (Rect, Rect) {
    let width = columns.min(area.width.into()) as u16;
    (Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area })
}

/// All but the last `columns` of `area`, and those columns.
pub fn right(area: Rect, columns: usize) -> (Rect, Rect) {
    left(area, usize::from(area.width).saturating_sub(columns))
}

/// The width and height of `area`.
pub fn size(area: Rect) -> (usize, usize) {
    (area.width.into(), area.height.into())
}

/// Two panels, one above the other, that share a border when rows are scarce.
pub fn stack(area: Rect, rows: usize) -> (Rect, Rect) {
    let shared = usize::from(area.height < 24);
    (top(area, rows).0, top(area, rows.saturating_sub(shared)).1)
}

impl Screen<'_> {
    pub fn muted(&self, text: impl Into<String>) -> Span<'static> {
        styled(text, self.theme.muted())
    }

    /// A class's tag and name in its colour, in at most `cells`.
    pub fn class(&self, classes: &Classes, class: usize, cells: usize) -> Span<'static> {
        styled(classes.title(class, cells), self.theme.class(class))
    }

    /// The same, as a cell of a column that is `cells` wide.
    pub fn class_cell(&self, classes: &Classes, class: usize, cells: usize) -> Span<'static> {
        styled(classes.cell(class, cells), self.theme.class(class))
    }

    /// The mark before the selected item of a list, or a space.
    pub fn pointer(&self, selected: bool) -> Span<'static> {
        bold(if selected { "▸" } else { " " })
    }

    /// Writes `spans` on the first row of `area`, and returns what is left of that row.
    pub fn line(&mut self, area: Rect, spans: &[Span]) -> Rect {
        spans
            .iter()
            .fold(row(area, 0), |rest, span| self.put(rest, &sanitize(&span.content), span.style))
    }

    /// As [`Screen::line`], for the pieces of one text: right-to-left words keep their own order.
    pub fn prose(&mut self, area: Rect, spans: &[Span]) -> Rect {
        let (mut rest, mut open) = (row(area, 0), false);
        for span in spans {
            let safe = sanitize(&span.content);
            open |= safe.ends_with(LEFT_TO_RIGHT_MARK);
            rest = self.put(rest, safe.trim_end_matches(LEFT_TO_RIGHT_MARK), span.style);
        }
        if open && rest.x > area.x {
            self.append(Position::new(rest.x - 1, rest.y), &LEFT_TO_RIGHT_MARK.to_string());
        }
        rest
    }

    /// Writes `spans` at the right end of the first row of `area`, and returns what is left.
    pub fn line_right(&mut self, area: Rect, spans: &[Span]) -> Rect {
        let (rest, place) = right(row(area, 0), width(spans));
        self.line(place, spans);
        rest
    }

    pub fn line_centred(&mut self, area: Rect, spans: &[Span]) {
        let margin = usize::from(area.width).saturating_sub(width(spans)) / 2;
        self.line(left(area, margin).1, spans);
    }

    /// Writes `text` wrapped, and returns the rows below it.
    pub fn paragraph(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        let lines = super::wrap::wrap(text, area.width.into(), area.height.into());
        for (index, line) in lines.iter().enumerate() {
            self.line(row(area, index), &[styled(&text[line.clone()], style)]);
        }
        top(area, lines.len()).1
    }

    /// A quiet message in the middle of a panel that has nothing else to show.
    pub fn placeholder(&mut self, area: Rect, text: &str) {
        let lines = super::wrap::wrap(text, usize::from(area.width).min(70), area.height.into());
        let above = usize::from(area.height).saturating_sub(lines.len()) / 2;
        for (index, line) in lines.into_iter().enumerate() {
            self.line_centred(row(area, above + index), &[self.muted(text[line].trim_end())]);
        }
    }

    /// Draws a titled frame, and returns the room inside it, less a margin at each side.
    pub fn panel(&mut self, area: Rect, title: &[Span<'static>]) -> Rect {
        if area.width < 4 || area.height < 2 {
            return Rect { width: 0, height: 0, ..area };
        }
        let (style, last) = (self.theme.muted(), area.bottom() - 1);
        let joined = self.buffer[area.as_position()].symbol() == "╰";
        for y in area.top()..=last {
            let (start, fill, end) = match y {
                _ if y == last => ("╰", "─", "╯"),
                _ if y > area.y => ("│", "", "│"),
                _ if joined => ("├", "─", "┤"),
                _ => ("╭", "─", "╮"),
            };
            let between = (area.x + 1..area.right() - 1).filter(|_| !fill.is_empty());
            let cells =
                between.map(|x| (x, fill)).chain([(area.x, start), (area.right() - 1, end)]);
            for (x, symbol) in cells {
                self.buffer[(x, y)].reset();
                self.buffer[(x, y)].set_symbol(symbol).set_style(style);
            }
        }
        if !title.is_empty() {
            let words = title.iter().map(|span| span.clone().patch_style(Style::new().bold()));
            let title: Spans = [plain(" ")].into_iter().chain(words).chain([plain(" ")]).collect();
            self.line(Rect { x: area.x + 1, width: area.width - 2, ..area }, &title);
        }
        Rect { x: area.x + 2, y: area.y + 1, width: area.width - 4, height: area.height - 2 }
    }

    /// Writes a remark into the right end of the bottom border of the panel at `area`.
    pub fn footnote(&mut self, area: Rect, text: &str) {
        let border = bottom(area, 1).1.inner(Margin::new(2, 0));
        let text = display::clip(text, usize::from(border.width).saturating_sub(2));
        self.line_right(border, &[self.muted(format!(" {text} "))]);
    }

    /// Says which part of a list is in sight, if some is not.
    pub fn extent(&mut self, area: Rect, shown: &Range<usize>, len: usize) {
        if shown.len() < len && !shown.is_empty() {
            let [first, last, len] = [shown.start + 1, shown.end, len].map(thousands);
            self.footnote(area, &format!("{first}–{last} of {len}"));
        }
    }

    /// Starts a list item: draws its pointer in the margin, and makes it clickable.
    pub fn item(&mut self, area: Rect, selected: bool, click: Action) {
        if !area.is_empty() {
            let area = Rect { x: area.x.saturating_sub(1), width: area.width + 1, ..area };
            self.line(area, &[self.pointer(selected)]);
            self.zones.push((area, click));
        }
    }

    /// Lays `style` over `area`.
    pub fn tint(&mut self, area: Rect, style: Style) {
        self.buffer.set_style(area, style);
    }

    fn put(&mut self, area: Rect, text: &str, style: Style) -> Rect {
        if area.is_empty() {
            return area;
        }
        let mut x = area.x;
        for grapheme in text.graphemes(true) {
            let cells = grapheme.cell_width();
            if cells == 0 {
                if x > area.x {
                    self.append(Position::new(x - 1, area.y), grapheme);
                }
                continue;
            }
            if cells > area.right() - x {
                if !grapheme.trim().is_empty() {
                    self.ellipsis(Position::new(x.min(area.right() - 1), area.y), text);
                }
                return left(area, usize::MAX).1;
            }
            (x..x + cells).for_each(|covered| self.buffer[(covered, area.y)].reset());
            self.buffer[(x, area.y)].set_symbol(grapheme).set_style(style);
            // A syllable such as कि is two narrow letters, and erasing the first leaves the second.
            // Its other cells must differ from a blank, so that they are redrawn when it goes.
            if cells > 1 && grapheme.chars().nth(1).is_some() {
                for covered in x + 1..x + cells {
                    self.buffer[(covered, area.y)].set_symbol("\u{A0}");
                }
            }
            x += cells;
        }
        left(area, (x - area.x).into()).1
    }

    /// Marks the cell where `text` was cut, without leaving half of a wide letter.
    fn ellipsis(&mut self, mut at: Position, text: &str) {
        if at.x > 0 && self.buffer[(at.x - 1, at.y)].symbol().cell_width() > 1 {
            at.x -= 1;
        }
        self.buffer[at].set_symbol(if is_right_to_left(text) { "…\u{200E}" } else { "…" });
    }

    fn append(&mut self, at: Position, invisible: &str) {
        let symbol = [self.buffer[at].symbol(), invisible].concat();
        self.buffer[at].set_symbol(&symbol);
    }
}
