//! What the logs do not hold, or what was left out when reading them.

use std::fmt::{self, Display};

use core_tensor::Error;
use foldhash::HashMap;
use serde::Serialize;

use super::{Origin, Process};

/// The counts of what is missing from a result because the logs are damaged or incomplete.
///
/// Records that a filter leaves out are not counted here.
///
/// ```
/// use inspector_log::{Job, Logs, ReadOptions};
///
/// // From format v4.1 on, the plugin logs how many records it had no room for.
/// let job = Job::read(&Logs::open("tests/fixtures/v1/v4.1.log")?, &ReadOptions::new())?;
/// assert_eq!(job.losses().dropped_records(), 7);
/// assert_eq!(job.losses().to_string(), "7 records dropped by the plugin");
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Losses {
    skipped_lines: u64,
    truncated_files: u64,
    dropped_records: u64,
}

impl Losses {
    getters! {
        /// Returns the number of invalid lines that were [left
        /// out](crate::ReadOptions::skip_invalid).
        skipped_lines: u64,
        /// Returns the number of files that end in the middle of a line or of a batch, as those of
        /// a running or killed job do.
        truncated_files: u64,
        /// Returns the number of records that the plugin says it dropped. Formats before v4.1 drop
        /// records without saying so.
        dropped_records: u64,
    }

    /// Returns whether all three counts are 0.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The error for logs that gave no record, with these losses as a possible cause.
    pub(crate) fn no_records(self) -> Error {
        let message = "no records: the logs hold none, or none passes the filters";
        if self.is_empty() {
            return Error::not_found(message);
        }
        Error::not_found(format_args!("{message} ({self})"))
    }

    /// The losses of two separate runs together.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            skipped_lines: self.skipped_lines + other.skipped_lines,
            truncated_files: self.truncated_files + other.truncated_files,
            dropped_records: self.dropped_records.saturating_add(other.dropped_records),
        }
    }
}

impl Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("no skipped line, truncated file or reported drop");
        }
        let parts = [
            (self.skipped_lines, "invalid line", " skipped"),
            (self.truncated_files, "truncated file", ""),
            (self.dropped_records, "record", " dropped by the plugin"),
        ];
        let phrases: Vec<_> = parts
            .into_iter()
            .filter(|&(count, ..)| count > 0)
            .map(|(count, noun, rest)| format!("{}{rest}", crate::words::counted(count, noun)))
            .collect();
        f.write_str(&phrases.join(", "))
    }
}

/// Adds up [`Losses`], in any order.
#[derive(Debug, Default)]
pub(crate) struct LossCounter {
    pub(crate) skipped_lines: u64,
    pub(crate) truncated_files: u64,
    /// The highest totals of dropped collective and p2p records, by process, communicator and rank.
    dropped: HashMap<(Process, String, u64), [u64; 2]>,
}

impl LossCounter {
    pub(crate) fn note_dropped(&mut self, origin: &Origin, totals: [u64; 2]) {
        if totals != [0; 2] {
            let writer = (origin.process.clone(), origin.comm.clone(), origin.rank);
            self.raise(writer, totals);
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.skipped_lines += other.skipped_lines;
        self.truncated_files += other.truncated_files;
        for (writer, totals) in other.dropped {
            self.raise(writer, totals);
        }
    }

    pub(crate) fn total(&self) -> Losses {
        let totals = self.dropped.values().flatten().copied();
        Losses {
            skipped_lines: self.skipped_lines,
            truncated_files: self.truncated_files,
            dropped_records: totals.fold(0, u64::saturating_add),
        }
    }

    fn raise(&mut self, writer: (Process, String, u64), [coll, p2p]: [u64; 2]) {
        let highest = self.dropped.entry(writer).or_default();
        *highest = [highest[0].max(coll), highest[1].max(p2p)];
    }
}
