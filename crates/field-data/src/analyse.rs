//! From values to verdicts: checks of splits, and scores of predictions.

pub(crate) mod check;
mod load;
pub(crate) mod score;

pub(crate) use check::{Inspection, inspect_block, scan};
