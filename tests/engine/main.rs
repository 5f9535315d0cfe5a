//! The library, through its public face.

mod arithmetic;
mod corrections;
mod explanation;
mod languages;
mod model_file;
mod splits;
mod support;
mod tuning;
mod words;
