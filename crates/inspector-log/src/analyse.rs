//! From records to reports.

pub(crate) mod compare;
pub(crate) mod count;
mod pairs;
pub(crate) mod ranks;
pub(crate) mod roster;
pub(crate) mod statistics;
pub(crate) mod stragglers;
pub(crate) mod summary;
pub(crate) mod validate;

/// The most errors or mismatches that a report lists. It counts them all.
const MAX_LISTED: usize = 1000;
