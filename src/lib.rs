//! A Naive Bayes text classifier that you can see into.
//!
//! Open a [`Dataset`], put it in a [`Lab`], and train a [`Model`]:
//!
//! ```
//! use std::sync::Arc;
//! use bayeslens::{Dataset, Lab, Options, Progress};
//!
//! let data = Dataset::open("assets/demo.csv")?;
//! let trained = Lab::new(Arc::new(data), None).train(&Options::default(), &Progress::new())?;
//! assert!(trained.evaluation.scores.accuracy > trained.evaluation.baseline);
//!
//! let model = &trained.model;
//! let winner = model.predict("a steel frying pan").winner();
//! assert_eq!(winner.map(|class| model.classes()[class].as_str()), Some("Kitchen"));
//! # anyhow::Ok(())
//! ```
//!
//! | type | what it is for |
//! | --- | --- |
//! | [`Dataset`] | labelled rows from a file; [`data`] has the choices of format and columns |
//! | [`Options`] | the settings that you fix; the others are tuned |
//! | [`Lab`] | training, scoring, sweeps and the audit |
//! | [`Model`] | predictions, explanations and top words |
//! | [`ModelFile`] | saving and loading |
//! | [`Progress`] | watching and cancelling from another thread |
//!
//! The library is synchronous, and never prints or exits. It works on rayon's thread pool, and
//! its results do not depend on the number of threads.

#![warn(missing_docs)]
#![forbid(unsafe_code)]

mod corpus;
#[doc(hidden)]
pub mod counting;
pub mod data;
mod lab;
mod model;
mod progress;
mod random;
mod text;

pub use corpus::{FeatureKind, Weighting};
pub use data::Dataset;
pub use lab::{
    Answer, Axis, Bin, Cell, ClassScores, Confusion, Correction, Evaluation, Group, Lab, Method,
    ModelFile, Options, Point, RowCounts, Rows, Scale, Scores, Setting, Suspect, Sweep, Threshold,
    Trained, Tuning,
};
pub use model::{
    ClassUse, Contrast, Evidence, Explanation, Fraction, Model, Prediction, Predictor, Prior, Rank,
    Settings, Status, Step, Token, Variant, Verdict, WordDetail, WordScore,
};
pub use progress::{Cancelled, Progress, Stage};
pub use text::{Language, StopWords, WordRules};
