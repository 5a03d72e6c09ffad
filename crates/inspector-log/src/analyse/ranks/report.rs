//! The result of checking the ranks.

use std::fmt::{self, Display};

use serde::Serialize;

use super::{Behind, Conflict, EarlyEnd, MissingRanks, ProcessActivity, SizeMismatch};
use crate::{Losses, words};

/// The verdict of [`Job::ranks`](crate::Job::ranks), with the last operations of each process.
///
/// ```
/// use inspector_log::{Job, Logs, RanksOptions, ReadOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/hung")?, &ReadOptions::new())?;
/// let report = job.ranks(&RanksOptions::new().max_silence(300.0).now(1_780_000_900.0))?;
/// assert!(report.silent() && report.missing().is_empty());
///
/// // The hang began in this communicator.
/// let behind = &report.behind()[0];
/// assert_eq!((behind.comm_name(), behind.collectives()), (Some("dp-2"), 1));
///
/// let first_silent = &report.processes()[0];
/// assert_eq!(first_silent.process().pid(), 4102);
/// let last = &first_silent.communicators()[1];
/// assert_eq!((last.comm_name(), last.op(), last.sn()), (Some("dp-2"), "AllReduce", 28));
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RanksReport {
    pub(super) passed: bool,
    pub(super) missing: Vec<MissingRanks>,
    pub(super) ended_early: Vec<EarlyEnd>,
    pub(super) conflicts: Vec<Conflict>,
    pub(super) size_mismatches: Vec<SizeMismatch>,
    pub(super) size_mismatch_count: u64,
    pub(super) silent: bool,
    pub(super) behind: Vec<Behind>,
    /// What would be `behind` if the job were silent.
    #[serde(skip)]
    pub(crate) least_advanced: Vec<Behind>,
    pub(super) silence_s: Option<f64>,
    pub(super) communicators: u64,
    pub(super) checked_communicators: u64,
    #[serde(flatten)]
    pub(super) losses: Losses,
    pub(super) processes: Vec<ProcessActivity>,
}

impl RanksReport {
    getters! {
        /// Returns whether nothing is missing, ended early, conflicting, mismatched or silent.
        passed: bool,
        /// Returns the ranks without a record, by communicator.
        missing: &[MissingRanks],
        /// Returns the processes whose log stops while their communicator goes on, by host and pid.
        ended_early: &[EarlyEnd],
        /// Returns the communicators whose ranks contradict each other.
        conflicts: &[Conflict],
        /// Returns the first 1000 collectives to which the ranks passed different sizes.
        size_mismatches: &[SizeMismatch],
        /// Returns the number of all collectives to which the ranks passed different sizes.
        size_mismatch_count: u64,
        /// Returns whether the newest record is [too old](crate::RanksOptions::max_silence).
        silent: bool,
        /// Returns the newest record's age in seconds, if silence was checked.
        silence_s: Option<f64>,
        /// Returns the number of communicators.
        communicators: u64,
        /// Returns how many communicators have enough operations to be checked for missing ranks.
        checked_communicators: u64,
        /// Returns the counts of skipped lines, truncated files and dropped records.
        losses: Losses,
        /// Returns all processes, starting with the one that stopped logging first.
        processes: &[ProcessActivity],
    }

    /// Returns the communicators that completed the fewest collectives, among whose processes to
    /// look for the one that hangs. It is empty unless the job is [`silent`](Self::silent).
    pub fn behind(&self) -> &[Behind] {
        &self.behind
    }
}

impl Display for RanksReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}; {} of {} had enough operations to look for missing ranks",
            words::verdict(self.passed),
            words::counted(self.processes.len(), "process"),
            words::count(self.checked_communicators),
            words::counted(self.communicators, "communicator")
        )
    }
}
