//! Text to words.
//!
//! Three steps, each run on less than the one before: [`for_each_token`] finds the spellings in
//! every text, [`normalize`] makes each distinct spelling a plain word, and a [`Reducer`] makes
//! each distinct word a term, or removes it.

mod characters;
mod detect;
mod language;
mod negations;
mod normalize;
mod persian;
mod reduce;
mod stem;
mod stop;
mod tokens;
mod window;

#[cfg(test)]
mod tests;

pub use language::Language;
pub use normalize::{is_sign, is_unspaced, normalize};
pub use reduce::{Reducer, StopWords, WordRules};
pub use tokens::for_each_token;
