//! From values to verdicts: checks of splits, and scores of predictions.

mod check;
mod load;
mod score;

pub use check::{CheckReport, SplitListing, check, check_splits};
pub use score::*;

pub(crate) use check::{Inspection, inspect_block, scan};
