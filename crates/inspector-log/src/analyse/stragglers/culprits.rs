//! The processes, links and stages that slow a job down.

use std::fmt::{self, Display};

use serde::Serialize;

use super::observations::SlowCommunicator;
use crate::model::{Period, Process};
use crate::words;

/// A process that computes for longer than its neighbours, so that they wait for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Straggler {
    #[serde(flatten)]
    pub(super) process: Process,
    pub(super) waiting_share: f64,
    #[serde(flatten)]
    pub(super) period: Period,
    pub(super) episodes: Vec<Episode>,
}

impl Straggler {
    /// Returns the process.
    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Returns the share of the whole run, from 0 to 1, that the others wait for it. This is an
    /// upper bound on its cost, since a pipeline absorbs some waiting and transfers that overlap
    /// count twice.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    /// Returns when it was slow, from the start of its first episode to the end of its last.
    ///
    /// Without episodes, this is the period that holds nearly all of its lateness, or else the
    /// whole run.
    pub fn period(&self) -> Period {
        self.period
    }

    /// Returns the parts of the run in which it was slow, in order. There are none if it was slow
    /// throughout, or only mildly.
    pub fn episodes(&self) -> &[Episode] {
        &self.episodes
    }
}

impl Display for Straggler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = words::percent(self.waiting_share);
        write!(
            f,
            "the others wait up to {share} of the run for {}",
            self.process
        )?;
        if !self.episodes.is_empty() {
            write!(f, ", in {}", words::counted(self.episodes.len(), "episode"))?;
        }
        write!(f, " {}", self.period)
    }
}

/// A part of the run in which a [`Straggler`] was slow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Episode {
    #[serde(flatten)]
    pub(super) period: Period,
    pub(super) waiting_share: f64,
}

impl Episode {
    /// Returns when it began and ended.
    pub fn period(&self) -> Period {
        self.period
    }

    /// Returns the share of this period, from 0 to 1, that the others waited.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    pub(super) fn waiting_us(&self) -> f64 {
        self.waiting_share * self.period.length_us()
    }
}

impl Display for Episode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let share = words::percent(self.waiting_share);
        write!(
            f,
            "{} the others wait up to {share} of the time",
            self.period
        )
    }
}

/// A process whose link to the other hosts is slow.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SlowLink {
    #[serde(flatten)]
    process: Process,
    comm: String,
    ratio: f64,
    #[serde(flatten)]
    period: Period,
}

impl SlowLink {
    pub(super) fn new(process: &Process, evidence: &SlowCommunicator) -> Self {
        Self {
            process: process.clone(),
            comm: evidence.comm.clone(),
            ratio: evidence.ratio,
            period: evidence.period,
        }
    }

    /// Returns the process.
    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Returns the id of the slow communicator in which the link costs most.
    pub fn comm(&self) -> &str {
        &self.comm
    }

    /// Returns how many times as long as it should a transfer takes in that communicator.
    pub fn ratio(&self) -> f64 {
        self.ratio
    }

    /// Returns when the link was slow.
    pub fn period(&self) -> Period {
        self.period
    }
}

impl Display for SlowLink {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the network link of {} takes {:.1} times as long as it should {}",
            self.process, self.ratio, self.period
        )
    }
}

/// A stage of a pipeline in which all processes compute for longer than those of the other stages.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SlowStage {
    pub(super) rank: u64,
    pub(super) waiting_share: f64,
    pub(super) hosts: Vec<String>,
    #[serde(flatten)]
    pub(super) period: Period,
}

impl SlowStage {
    /// Returns the stage's rank in the pipeline's communicators.
    pub fn rank(&self) -> u64 {
        self.rank
    }

    /// Returns the share of the run, from 0 to 1, that the other stages wait for it. This is an
    /// upper bound on its cost.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    /// Returns the hosts that run the stage, sorted.
    pub fn hosts(&self) -> &[String] {
        &self.hosts
    }

    /// Returns the period of the run.
    pub fn period(&self) -> Period {
        self.period
    }
}

impl Display for SlowStage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the other stages wait up to {} of the run for pipeline stage {}, on {}, {}",
            words::percent(self.waiting_share),
            self.rank,
            words::listed(&self.hosts, self.hosts.len()),
            self.period
        )
    }
}
