//! Counts records without keeping them.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::read::{Block, read_each, resolve_last};
use crate::{Logs, Losses, ReadOptions, words};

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

impl Display for CountReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::counted(self.count, "record"))
    }
}

/// Counts the records of `logs` in constant memory.
///
/// # Errors
/// A log cannot be read, has an invalid line that is not to be
/// [skipped](ReadOptions::skip_invalid), or starts with the same record as another.
pub fn count(logs: &Logs, options: &ReadOptions) -> crate::Result<CountReport> {
    let add = |count: &mut u64, block: &Block| {
        *count += block.rows.len() as u64;
        Ok(())
    };
    let (counts, losses) = read_each(logs, &resolve_last(logs, options)?, add, |count| count)?;
    let count = counts.into_iter().sum();
    Ok(CountReport { count, losses })
}
