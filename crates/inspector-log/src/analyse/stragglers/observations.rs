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
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the rank.
        rank: u64,
        /// Returns the process that holds the rank.
        process: &Process,
        /// Returns how late the rank arrives, relative to the time of the collective. A rank like
        /// the others scores 0.
        ///
        /// Let t be its time in one collective, and m the median of the other ranks' times. The
        /// score is the mean of (m - t) / max(m, t), less the same mean of the communicator's
        /// median rank.
        score: f64,
        /// Returns the standard error of the score.
        standard_error: f64,
        /// Returns by how many microseconds it arrives after the median of the other ranks, on
        /// average.
        lateness_us: f64,
        /// Returns the number of collectives over which the score and the lateness were averaged.
        instances: u64,
    }

    /// Returns the period of those collectives. It is the whole run, unless the rank is late in
    /// only a part of it.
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

/// A communicator whose transfers take longer than those of its siblings, or than its own in the
/// rest of the run.
///
/// Its *siblings* are the communicators with the same numbers of ranks and nodes. The time of a
/// transfer is a collective's shortest time among its ranks, which includes no waiting. For the
/// operation `Send`, the figures are those of the fastest transfer between two of its ranks, and
/// the hosts are theirs.
///
/// ```
/// use inspector_log::{Job, Logs, ReadOptions, StragglersOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/slow-link")?, &ReadOptions::new())?;
/// let report = job.stragglers(&StragglersOptions::new())?;
/// let slow = &report.slow_communicators()[0];
/// assert_eq!((slow.median_us(), slow.siblings_us()), (3000.0, 1000.0));
/// assert_eq!(slow.hosts(), ["node-a", "node-b"]);
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the operation.
        op: &str,
        /// Returns the message size in bytes.
        size: u64,
        /// Returns [`median_us`](Self::median_us) divided by [`siblings_us`](Self::siblings_us).
        ratio: f64,
        /// Returns the hosts of its processes, sorted. The slow link is within or between them.
        hosts: &[String],
        /// Returns the median time of its transfers, in microseconds.
        median_us: f64,
        /// Returns the time that a transfer should take, in microseconds. This is the median over
        /// its siblings or, for an episode, the lower quartile of its own transfers.
        siblings_us: f64,
        /// Returns the number of transfers behind the median. Only collectives that all ranks
        /// logged count.
        instances: u64,
    }

    /// Returns the share of the run, from 0 to 1, by which these transfers take longer than they
    /// should.
    pub fn waiting_share(&self) -> f64 {
        self.waiting_share
    }

    /// Returns whether it was slow for only part of the run. The other figures then describe that
    /// part.
    pub fn is_episode(&self) -> bool {
        self.is_episode
    }

    /// Returns when it was slow.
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
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns its number of ranks.
        n_ranks: u64,
        /// Returns how many of its ranks took part in enough collectives to be judged.
        judged_ranks: u64,
        /// Returns whether its transfers could be compared with a sibling's.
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
