//! The result of checking the ranks.

use std::fmt::{self, Display};

use serde::Serialize;

use super::{Behind, Conflict, EarlyEnd, MissingRanks, ProcessActivity, SizeMismatch};
use crate::{Losses, words};

/// What [`Job::ranks`](crate::Job::ranks) found.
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
        /// Whether nothing is missing, ended early, conflicting, mismatched or silent.
        passed: bool,
        /// The ranks without a record, by communicator.
        missing: &[MissingRanks],
        /// The processes whose log stops while their communicator goes on, by host and pid.
        ended_early: &[EarlyEnd],
        /// The communicators whose ranks contradict each other.
        conflicts: &[Conflict],
        /// The first 1000 instances whose ranks passed different sizes.
        size_mismatches: &[SizeMismatch],
        /// The number of all such instances.
        size_mismatch_count: u64,
        /// Whether the newest record is [too old](crate::RanksOptions::max_silence).
        silent: bool,
        /// The newest record's age in seconds, if silence was checked.
        silence_s: Option<f64>,
        /// The number of communicators.
        communicators: u64,
        /// How many have enough operations to be checked for missing ranks.
        checked_communicators: u64,
        /// What was skipped, cut off or dropped.
        losses: Losses,
        /// All processes, the first to fall silent first: where to look after a hang.
        processes: &[ProcessActivity],
    }

    /// If the job is [`silent`](Self::silent), the communicators that got least far: where to look
    /// for the process that hangs.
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
