//! Counts records without keeping them.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::read::{Block, read_each, resolve_last};
use crate::{Logs, Losses, ReadOptions, words};

/// The number of records that [`count`] found.
///
/// ```
/// use inspector_log::{Logs, ReadOptions, count};
///
/// let report = count(&Logs::open("tests/fixtures/v1/v4.1.log")?, &ReadOptions::new())?;
/// assert_eq!((report.count(), report.losses().dropped_records()), (3, 7));
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct CountReport {
    count: u64,
    #[serde(flatten)]
    losses: Losses,
}

impl CountReport {
    getters! {
        /// Returns the number of records that pass the filters.
        count: u64,
        /// Returns the counts of skipped lines, truncated files and dropped records.
        losses: Losses,
    }
}

impl Display for CountReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::counted(self.count, "record"))
    }
}

/// Counts the records of `logs` that pass the filters of `options`, in constant memory.
///
/// ```
/// use inspector_log::{Logs, ReadOptions, count};
///
/// let logs = Logs::open("tests/fixtures/v1/v4.0.log")?;
/// assert_eq!(count(&logs, &ReadOptions::new().coll("AllReduce"))?.count(), 1);
/// # Ok::<(), inspector_log::Error>(())
/// ```
///
/// # Errors
/// Fails if a log cannot be read, has an invalid line that is not to be
/// [skipped](ReadOptions::skip_invalid), or starts with the same record as another log. It also
/// fails if an option is out of range.
pub fn count(logs: &Logs, options: &ReadOptions) -> crate::Result<CountReport> {
    let add = |count: &mut u64, block: &Block| {
        *count += block.rows.len() as u64;
        Ok(())
    };
    let (counts, losses) = read_each(logs, &resolve_last(logs, options)?, add, |count| count)?;
    let count = counts.into_iter().sum();
    Ok(CountReport { count, losses })
}
