//! The accusations, each with its evidence.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::{Losses, Process, words};

/// What [`Job::stragglers`](crate::Job::stragglers) found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StragglersReport {
    pub(super) passed: bool,
    pub(super) stragglers: Vec<Process>,
    pub(super) delayed: Vec<Process>,
    pub(super) hosts: Vec<String>,
    pub(super) late: Vec<LateRank>,
    pub(super) slow_communicators: Vec<SlowCommunicator>,
    pub(super) judged_ranks: u64,
    pub(super) compared_communicators: u64,
    pub(super) unjudged: Vec<Unjudged>,
    #[serde(flatten)]
    pub(super) losses: Losses,
}

impl StragglersReport {
    getters! {
        /// Whether no rank is late and no communicator slow.
        passed: bool,
        /// The late processes that never waited for anyone: the likely causes. If all of them
        /// waited and no link is slow, all late processes.
        stragglers: &[Process],
        /// The other late processes, which were held up elsewhere.
        delayed: &[Process],
        /// The hosts all of whose processes are stragglers.
        hosts: &[String],
        /// The evidence against stragglers and delayed processes, by communicator and rank.
        late: &[LateRank],
        /// The communicators that transfer more slowly than their siblings.
        slow_communicators: &[SlowCommunicator],
        /// The number of ranks that were judged, over all communicators.
        judged_ranks: u64,
        /// The number of communicators whose transfers could be compared with a sibling's.
        compared_communicators: u64,
        /// The communicators that could not be judged in full.
        unjudged: &[Unjudged],
        /// What was skipped, cut off or dropped.
        losses: Losses,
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
        write!(
            f,
            "{}: {}, {} and {}; {} judged, {} compared with siblings",
            words::verdict(self.passed),
            words::counted(self.stragglers.len(), "straggler"),
            words::counted(self.delayed.len(), "delayed process"),
            words::counted(self.slow_communicators.len(), "slow transfer"),
            words::counted(self.judged_ranks, "rank"),
            words::counted(self.compared_communicators, "communicator")
        )
    }
}

/// A rank for which the others of its communicator wait.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LateRank {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) rank: u64,
    #[serde(flatten)]
    pub(super) process: Process,
    pub(super) score: f64,
    pub(super) standard_error: f64,
    pub(super) lateness_us: f64,
    pub(super) instances: u64,
}

impl LateRank {
    getters! {
        /// The communicator's id.
        comm: &str,
        /// The communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// The rank.
        rank: u64,
        /// The process that holds the rank.
        process: &Process,
        /// The mean of (m - t) / max(m, t), where t is its time and m the median of the other
        /// ranks' times, less the median of that mean over the communicator's ranks.
        score: f64,
        /// The standard error of that mean.
        standard_error: f64,
        /// The mean of m - t, in microseconds.
        lateness_us: f64,
        /// The number of instances behind these means.
        instances: u64,
    }
}

impl Display for LateRank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} arrives {} late as rank {} of {}: score {:.2} ± {:.2} over {} instances",
            self.process,
            words::microseconds(self.lateness_us),
            self.rank,
            words::comm_label(&self.comm, self.comm_name()),
            self.score,
            self.standard_error,
            self.instances,
        )
    }
}

/// A communicator that takes longer for a transfer than others with as many ranks and nodes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SlowCommunicator {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) op: String,
    pub(super) size: u64,
    pub(super) ratio: f64,
    pub(super) hosts: Vec<String>,
    pub(super) median_us: f64,
    pub(super) siblings_us: f64,
    pub(super) instances: u64,
}

impl SlowCommunicator {
    getters! {
        /// The communicator's id.
        comm: &str,
        /// The communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// The operation.
        op: &str,
        /// The message size in bytes.
        size: u64,
        /// Its time over its siblings'.
        ratio: f64,
        /// The hosts of its processes, sorted. The slow link is within or between them.
        hosts: &[String],
        /// The median of its instances' shortest times, in microseconds.
        median_us: f64,
        /// The median of the same over its siblings.
        siblings_us: f64,
        /// The number of instances that all its ranks logged.
        instances: u64,
    }
}

impl Display for SlowCommunicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} on {} takes {:.2} times as long as its siblings for {} of {}: {} against {}, over \
             {} instances",
            words::comm_label(&self.comm, self.comm_name()),
            words::listed(&self.hosts, self.hosts.len()),
            self.ratio,
            self.op,
            words::exact_bytes(self.size),
            words::microseconds(self.median_us),
            words::microseconds(self.siblings_us),
            self.instances,
        )
    }
}

/// A communicator in which a late rank or a slow link could have gone unseen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unjudged {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) n_ranks: u64,
    pub(super) judged_ranks: u64,
    pub(super) link_compared: bool,
}

impl Unjudged {
    getters! {
        /// The communicator's id.
        comm: &str,
        /// The communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Its number of ranks.
        n_ranks: u64,
        /// How many of them had enough instances to be judged.
        judged_ranks: u64,
        /// Whether its transfers could be compared with a sibling's.
        link_compared: bool,
    }
}

impl Display for Unjudged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gaps = Vec::new();
        if self.judged_ranks < self.n_ranks {
            let (rest, all) = (
                self.n_ranks - self.judged_ranks,
                words::counted(self.n_ranks, "rank"),
            );
            gaps.push(format!("{rest} of {all} (too few instances)"));
        }
        if !self.link_compared {
            gaps.push("its links (no sibling, or too few complete instances)".to_owned());
        }
        let comm = words::comm_label(&self.comm, self.comm_name());
        write!(f, "{comm}: {}", gaps.join(" and "))
    }
}
