//! Text and numbers made fit for a terminal, in the same way for the app and for reports.

mod numbers;
mod text;
pub mod working;

pub use bayeslens::counting::{counted, thousands};
pub use numbers::{bar, percent, score};
pub use text::{clip, pad, pad_left, sanitize, width};
