//! What the search for stragglers found.

use std::fmt::{self, Display};

use serde::Serialize;

use super::culprits::{SlowLink, SlowStage, Straggler};
use super::observations::{LateRank, SlowCommunicator, Unjudged};
use crate::model::{Losses, Process};
use crate::words;

/// What [`Job::stragglers`](crate::Job::stragglers) found. It prints as a verdict of one line, and
/// [`findings`](Self::findings) puts all of it into words.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StragglersReport {
    pub(super) passed: bool,
    #[serde(skip)]
    pub(super) stragglers: Vec<Process>,
    #[serde(rename = "stragglers")]
    pub(super) straggler_details: Vec<Straggler>,
    pub(super) delayed: Vec<Process>,
    pub(super) hosts: Vec<String>,
    pub(super) late: Vec<LateRank>,
    pub(super) slow_communicators: Vec<SlowCommunicator>,
    pub(super) slow_links: Vec<SlowLink>,
    pub(super) slow_stages: Vec<SlowStage>,
    pub(super) judged_ranks: u64,
    pub(super) compared_communicators: u64,
    pub(super) unjudged: Vec<Unjudged>,
    pub(super) warnings: Vec<String>,
    #[serde(flatten)]
    pub(super) losses: Losses,
}

impl StragglersReport {
    getters! {
        /// Whether there is no straggler, and no communicator or pipeline stage is slow.
        passed: bool,
        /// The processes that the others wait for, by host and pid.
        stragglers: &[Process],
        /// If the job has not passed, the processes that are late because they were held up
        /// elsewhere.
        delayed: &[Process],
        /// The hosts all of whose processes are stragglers. The processes of another attempt,
        /// which no communicator connects with them, do not count.
        hosts: &[String],
        /// Each rank that is late, by communicator and rank, whether or not its process is to
        /// blame and the delay matters.
        late: &[LateRank],
        /// The communicators that transfer slowly, by id, operation and size.
        slow_communicators: &[SlowCommunicator],
        /// The number of ranks that were judged, over all communicators.
        judged_ranks: u64,
        /// The number of communicators whose transfers could be compared with a sibling's.
        compared_communicators: u64,
        /// The communicators whose collectives could not be judged in full.
        unjudged: &[Unjudged],
        /// What was skipped, cut off or dropped.
        losses: Losses,
    }

    /// For each of the [`stragglers`](Self::stragglers), in the same order, how much the others
    /// wait for it and when.
    pub fn straggler_details(&self) -> &[Straggler] {
        &self.straggler_details
    }

    /// The processes to which a slow link could be traced, by host and pid. That needs point-to-
    /// point records between hosts.
    pub fn slow_links(&self) -> &[SlowLink] {
        &self.slow_links
    }

    /// The slow stages of a pipeline, by rank.
    pub fn slow_stages(&self) -> &[SlowStage] {
        &self.slow_stages
    }

    /// A sentence for each thing about the logs that weakens the verdict.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The evidence against one process.
    pub fn evidence<'a>(&'a self, process: &'a Process) -> impl Iterator<Item = &'a LateRank> {
        self.late
            .iter()
            .filter(move |late| late.process == *process)
    }
}

impl Display for StragglersReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slow_comms = self
            .slow_communicators
            .chunk_by(|a, b| a.comm == b.comm)
            .count();
        write!(
            f,
            "{}: {}, {} and {}; {} judged, {} compared with siblings",
            words::verdict(self.passed),
            words::counted(self.stragglers.len(), "straggler"),
            words::counted(slow_comms, "slow communicator"),
            words::counted(self.slow_stages.len(), "slow stage"),
            words::counted(self.judged_ranks, "rank"),
            words::counted(self.compared_communicators, "communicator")
        )
    }
}
