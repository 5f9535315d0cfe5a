//! One palette for light and dark backgrounds, with fallbacks for poorer terminals.
//!
//! The background is never painted. The class colours are of middle lightness (a contrast of at
//! least 3:1 with white and with near-black) and stay apart under the three kinds of colour
//! blindness. A class's number always goes with its colour, so colour is never the only clue.

use ratatui::style::{Color, Style};

const CLASSES: [u8; 6] = [32, 166, 29, 169, 99, 197];
const BASIC_CLASSES: [Color; 6] =
    [Color::LightBlue, Color::Red, Color::Green, Color::Magenta, Color::Cyan, Color::Yellow];
/// Matrix shades grow in saturation rather than darkness, so they read on either background.
const RIGHT_SHADES: [u8; 4] = [103, 67, 32, 26];
const WRONG_SHADES: [u8; 4] = [138, 173, 166, 124];
const SHADE_FROM: [f64; 4] = [0.08, 0.2, 0.45, 0.75];

/// How much colour the terminal has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    Full,
    Sixteen,
    Colourless,
}

impl Theme {
    pub fn detect() -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let rich = ["256", "direct", "kitty", "alacritty", "ghostty", "foot", "wezterm"];
        if !variable("NO_COLOR").is_empty() {
            Theme::Colourless
        } else if cfg!(windows)
            || !variable("COLORTERM").is_empty()
            || rich.iter().any(|name| variable("TERM").contains(name))
        {
            Theme::Full
        } else {
            Theme::Sixteen
        }
    }

    pub fn class(self, class: usize) -> Style {
        let slot = class % CLASSES.len();
        match self {
            Theme::Full => Style::new().fg(Color::Indexed(CLASSES[slot])),
            Theme::Sixteen => Style::new().fg(BASIC_CLASSES[slot]),
            Theme::Colourless => Style::new(),
        }
    }

    /// Borders, units and whatever else should step back.
    pub fn muted(self) -> Style {
        match self {
            Theme::Full => Style::new().fg(Color::Indexed(244)),
            _ => Style::new().dim(),
        }
    }

    /// Keys, the open view and gains.
    pub fn accent(self) -> Style {
        self.class(0).bold()
    }

    /// Failures, questions and losses.
    pub fn warning(self) -> Style {
        self.class(1).bold()
    }

    /// A matrix cell that holds `share` of its row or column.
    pub fn shade(self, share: f64, right: bool) -> Style {
        let Some(level) = SHADE_FROM.iter().rposition(|&from| share >= from) else {
            return Style::new();
        };
        match self {
            Theme::Full => {
                let fill = if right { RIGHT_SHADES[level] } else { WRONG_SHADES[level] };
                let ink = if level == 3 { 231 } else { 16 };
                Style::new().fg(Color::Indexed(ink)).bg(Color::Indexed(fill))
            }
            _ if level >= 2 => self.class(usize::from(!right)).reversed(),
            _ if level == 1 => self.class(usize::from(!right)).bold(),
            _ => self.class(usize::from(!right)),
        }
    }
}
