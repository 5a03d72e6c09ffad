//! From scenes to token ids, and passes over a whole dataset: its faults and its statistics.
//! And from two scenes to the scores of a rollout.

mod check;
mod first_width;
mod fit;
mod fit_report;
mod moments;
mod profile;
mod report;
mod score;
mod score_report;
mod spread;
mod tokenize;

pub use check::{CheckOptions, check};
pub use fit::{FitOptions, fit, fit_with_report};
pub use fit_report::FitReport;
pub use profile::{CacheProfile, Distribution};
pub use report::CheckReport;
pub use score::{ScoreOptions, score};
pub use score_report::{ScoreReport, Scores};
pub use spread::Extreme;
pub(crate) use tokenize::Checksums;
pub use tokenize::{Context, ContextOptions, Tokenizer};
