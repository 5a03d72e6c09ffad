//! From scenes to token ids, and passes over a whole dataset: its faults, and its statistics.

mod check;
mod first_width;
mod fit;
mod moments;
mod report;
mod tokenize;

pub use check::{CheckOptions, check};
pub use fit::{FitOptions, fit};
pub use report::CheckReport;
pub use tokenize::{Context, ContextOptions, Tokenizer};
