//! The measurements behind an accusation, and what could not be measured.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::model::{Period, Process};
use crate::words;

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
    #[serde(flatten)]
    pub(super) period: Period,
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

    /// The period of those instances. It is the whole run if the rank is late over all of it, and
    /// otherwise the part in which it is.
    pub fn period(&self) -> Period {
        self.period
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

/// A communicator that takes longer for a transfer than others with as many ranks and nodes, or
/// than it does itself in the rest of the run.
///
/// For the operation `Send`, the figures are those of the fastest transfer between two of its
/// ranks, and the hosts are theirs.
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
    pub(super) waiting_share: f64,
    pub(super) is_episode: bool,
    #[serde(flatten)]
    pub(super) period: Period,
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
        /// The median of the same over its siblings or, for an episode, the lower quartile of its
        /// own shortest times.
        siblings_us: f64,
        /// The number of instances that all its ranks logged.
        instances: u64,
    }

    /// The share of the run, from 0 to 1, by which these transfers take longer than they should.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    /// Whether it was slow for only part of the run. The other figures then describe that part.
    pub fn is_episode(&self) -> bool {
        self.is_episode
    }

    /// When it was slow.
    pub fn period(&self) -> Period {
        self.period
    }
}

impl Display for SlowCommunicator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} on {} takes {:.2} times as long as {} for {} of {}: {} against {}, over {} \
             instances",
            words::comm_label(&self.comm, self.comm_name()),
            words::listed(&self.hosts, self.hosts.len()),
            self.ratio,
            if self.is_episode {
                "usual"
            } else {
                "its siblings"
            },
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
            gaps.push("whether a link is slow throughout (no sibling with enough data)".to_owned());
        }
        let comm = words::comm_label(&self.comm, self.comm_name());
        write!(f, "{comm}: {}", gaps.join(" and "))
    }
}
