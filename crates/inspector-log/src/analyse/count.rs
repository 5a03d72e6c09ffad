//! Counts records without keeping them.

use serde::Serialize;

use crate::read::{Block, read_each};
use crate::{Logs, Losses, ReadOptions, Result};

/// What [`count`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CountReport {
    count: u64,
    #[serde(flatten)]
    losses: Losses,
}

impl CountReport {
    getters! {
        /// The number of records that pass the filters.
        count: u64,
        /// What was skipped, cut off or dropped.
        losses: Losses,
    }
}

/// Counts the records of `logs` in constant memory.
///
/// # Errors
/// As for [`Job::read`](crate::Job::read).
pub fn count(logs: &Logs, options: &ReadOptions) -> Result<CountReport> {
    let add = |count: &mut u64, block: &Block| *count += block.rows.len() as u64;
    let (counts, losses) = read_each(logs, options, add, |count| count)?;
    let count = counts.into_iter().sum();
    Ok(CountReport { count, losses })
}
