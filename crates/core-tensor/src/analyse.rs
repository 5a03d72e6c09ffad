//! Comparisons: of two tensors, and of all the tensors of two files.

mod compare;
#[cfg(feature = "files")]
mod diff;

#[cfg(feature = "files")]
pub use compare::compare_stored;
pub use compare::{Comparison, Mismatch, Tolerance, compare, compare_values};
#[cfg(feature = "files")]
pub use diff::{DiffOptions, DiffReport, Hint, Outcome, diff, diff_tensors};
