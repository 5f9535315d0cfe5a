//! How classes are written on screen. Each has a short tag that goes with its colour in every
//! panel: its number in the list or, where the names are numbers themselves, its name.

use crate::display::{clip, width};

/// No panel gives a name more room than this.
const WIDEST_NAME: usize = 40;
const LONGEST_TAG: usize = 4;

#[derive(Default)]
pub struct Classes {
    names: Vec<String>,
    are_numbers: bool,
    pub tag_width: usize,
    /// The width of the longest caption.
    pub caption_width: usize,
}

impl Classes {
    pub fn new(names: Vec<String>) -> Self {
        let is_number = |name: &String| name.len() <= LONGEST_TAG && name.parse::<i32>().is_ok();
        let mut classes =
            Self { are_numbers: names.iter().all(is_number), names, ..Self::default() };
        for class in 0..classes.names.len() {
            let caption = width(&clip(classes.caption(class), WIDEST_NAME));
            classes.caption_width = classes.caption_width.max(caption);
            classes.tag_width = classes.tag_width.max(classes.tag(class).len());
        }
        classes
    }

    pub fn name(&self, class: usize) -> &str {
        self.names.get(class).map_or("", String::as_str)
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known == name)
    }

    pub fn tag(&self, class: usize) -> String {
        if self.are_numbers { self.name(class).into() } else { (class + 1).to_string() }
    }

    /// What follows the tag: the name, unless the tag has said it.
    fn caption(&self, class: usize) -> &str {
        if self.are_numbers { "" } else { self.name(class) }
    }

    /// The tag and the caption, in at most `cells`.
    pub fn title(&self, class: usize, cells: usize) -> String {
        let tag = self.tag(class);
        match clip(self.caption(class), cells.saturating_sub(tag.len() + 1)) {
            caption if caption.is_empty() => tag,
            caption => format!("{tag} {caption}"),
        }
    }

    /// The width of a column of classes that may take up to `limit`; the tags always fit.
    pub fn column_width(&self, limit: usize) -> usize {
        match self.caption_width.min(limit.saturating_sub(self.tag_width + 1)) {
            0 => self.tag_width,
            caption => self.tag_width + 1 + caption,
        }
    }

    /// The class as a cell of such a column, with the tags lined up.
    pub fn cell(&self, class: usize, cells: usize) -> String {
        let indent = self.tag_width.saturating_sub(self.tag(class).len());
        let cell = " ".repeat(indent) + &self.title(class, cells.saturating_sub(indent));
        let fill = " ".repeat(cells.saturating_sub(width(&cell)));
        cell + &fill
    }
}
