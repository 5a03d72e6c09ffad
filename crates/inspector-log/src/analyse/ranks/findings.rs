//! What can be wrong with a job's ranks.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::Serialize;

use crate::{Process, words};

/// The ranks of one communicator that have no record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct MissingRanks {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) ranks: Vec<u64>,
    pub(super) count: u64,
}

impl MissingRanks {
    getters! {
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the missing ranks in ascending order. A report lists at most 2^20 of them, over
        /// all communicators.
        ranks: &[u64],
        /// Returns the number of missing ranks, whether or not all are listed.
        count: u64,
    }
}

impl Display for MissingRanks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comm = words::comm_label(&self.comm, self.comm_name());
        let noun = if self.count == 1 { "rank" } else { "ranks" };
        let ranks = words::listed(&self.ranks, self.count);
        write!(f, "{comm} has no record of {noun} {ranks}")
    }
}

/// A process whose log stops while its communicator goes on, as on a full disk or in a stale copy.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EarlyEnd {
    #[serde(flatten)]
    pub(super) process: Process,
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) rank: u64,
    pub(super) leader: u64,
    pub(super) later_collectives: u64,
    pub(super) lag_s: f64,
}

impl EarlyEnd {
    getters! {
        /// Returns the process.
        process: &Process,
        /// Returns the id of the communicator in which it lags most.
        comm: &str,
        /// Returns that communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the process's rank in that communicator.
        rank: u64,
        /// Returns the rank that got furthest.
        leader: u64,
        /// Returns how many more collectives the leader logged.
        later_collectives: u64,
        /// Returns for how many seconds the leader went on, by its own clock.
        lag_s: f64,
    }
}

impl Display for EarlyEnd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the log of {} ends early: it is rank {} of {}, where rank {} goes on for {} and {:.0} s",
            self.process,
            self.rank,
            words::comm_label(&self.comm, self.comm_name()),
            self.leader,
            words::counted(self.later_collectives, "collective"),
            self.lag_s,
        )
    }
}

/// A communicator in which two processes claim one rank, or whose ranks disagree on its shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Conflict {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) reason: String,
}

impl Conflict {
    getters! {
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the first contradiction, in words.
        reason: &str,
    }
}

impl Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comm = words::comm_label(&self.comm, self.comm_name());
        write!(f, "in {comm}, {}", self.reason)
    }
}

/// An instance of a collective to which the ranks passed different sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SizeMismatch {
    pub(super) comm: String,
    pub(super) comm_name: Option<String>,
    pub(super) op: String,
    pub(super) sn: u64,
    pub(super) sizes: Vec<u64>,
}

impl SizeMismatch {
    getters! {
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the operation.
        op: &str,
        /// Returns the sequence number.
        sn: u64,
        /// Returns the distinct sizes in bytes, ascending.
        sizes: &[u64],
    }
}

impl Display for SizeMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "in {}, the ranks disagree on the size of {} number {}: {} bytes",
            words::comm_label(&self.comm, self.comm_name()),
            escape_controls(&self.op),
            self.sn,
            words::listed(&self.sizes, self.sizes.len()),
        )
    }
}
