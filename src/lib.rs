//! A Naive Bayes text classifier that you can see into.

pub mod data;
mod progress;
mod text;

pub use progress::{Cancelled, Progress, Stage};
pub use text::{Language, StopWords, WordRules};
