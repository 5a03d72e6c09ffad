//! Comparisons: of two tensors, and of all the tensors of two files.

mod compare;
#[cfg(feature = "files")]
mod diff;

pub use compare::{Comparison, Mismatch, Tolerance, compare};
#[cfg(feature = "files")]
pub use diff::{DiffOptions, DiffReport, Outcome, diff};
