//! A Naive Bayes text classifier that you can see into.

mod progress;

pub use progress::{Cancelled, Progress, Stage};
