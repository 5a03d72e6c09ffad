//! What the search for stragglers found.

use std::fmt::{self, Display};

use serde::Serialize;

use super::culprits::{SlowLink, SlowStage, Straggler};
use super::observations::{LateRank, SlowCommunicator, Unjudged};
use crate::model::{Losses, Process};
use crate::words;

/// The verdict of [`Job::stragglers`](crate::Job::stragglers), with the evidence for it.
///
/// It prints as one line. [`findings`](Self::findings) describes everything that was found in
/// sentences, and the other methods give the figures.
///
/// ```
/// use inspector_log::{Job, Logs, ReadOptions, StragglersOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
/// let report = job.stragglers(&StragglersOptions::new())?;
/// assert!(!report.passed() && report.warnings().is_empty());
///
/// let straggler = &report.straggler_details()[0];
/// assert_eq!(straggler.process().to_string(), "node-b pid 4202");
/// assert_eq!(straggler.waiting_share(), 0.1);
/// assert_eq!(straggler.period().end_us(), 1_780_000_000_300_000);
///
/// // The other three on its host arrive late too, but only because they waited for it.
/// let delayed: Vec<_> = report.delayed().iter().map(|process| process.pid()).collect();
/// assert_eq!(delayed, [4200, 4201, 4203]);
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
        /// Returns whether there is no straggler, and no communicator or pipeline stage is slow.
        passed: bool,
        /// Returns the processes that the others wait for, by host and pid.
        stragglers: &[Process],
        /// Returns the processes that arrive late only because they waited elsewhere. It is empty
        /// if the job has passed.
        delayed: &[Process],
        /// Returns the hosts on which every process is a straggler. If the logs hold several
        /// attempts of a restarted job, each attempt is judged by itself.
        hosts: &[String],
        /// Returns every rank that arrives late, sorted by communicator and rank. This includes
        /// those that are not to blame, and those whose delay is too small to fail the job.
        late: &[LateRank],
        /// Returns the communicators that transfer slowly, by id, operation and size.
        slow_communicators: &[SlowCommunicator],
        /// Returns the number of ranks that were judged, over all communicators.
        judged_ranks: u64,
        /// Returns the number of communicators whose transfers could be compared with a sibling's.
        compared_communicators: u64,
        /// Returns the communicators whose collectives could not be judged in full.
        unjudged: &[Unjudged],
        /// Returns the counts of skipped lines, truncated files and dropped records.
        losses: Losses,
    }

    /// Returns how much and when the others wait for each of the [`stragglers`](Self::stragglers),
    /// in the same order.
    pub fn straggler_details(&self) -> &[Straggler] {
        &self.straggler_details
    }

    /// Returns the processes to which a slow link could be traced, sorted by host and pid. Tracing
    /// needs point-to-point records between hosts.
    pub fn slow_links(&self) -> &[SlowLink] {
        &self.slow_links
    }

    /// Returns the slow stages of a pipeline, by rank.
    pub fn slow_stages(&self) -> &[SlowStage] {
        &self.slow_stages
    }

    /// Returns a sentence for each thing about the logs that weakens the verdict.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the entries of [`late`](Self::late) that concern one process.
    ///
    /// ```
    /// use inspector_log::{Job, Logs, ReadOptions, StragglersOptions};
    ///
    /// let job = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
    /// let report = job.stragglers(&StragglersOptions::new())?;
    /// let late = report.evidence(&report.stragglers()[0]).next().expect("evidence");
    /// assert_eq!((late.comm_name(), late.rank(), late.lateness_us()), (Some("tp-1"), 2, 1000.0));
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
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
