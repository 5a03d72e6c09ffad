//! What the single instances of one communicator show.

use std::collections::BTreeMap;

use super::lateness::Lateness;
use super::overlap::Overlap;
use crate::analyse::statistics::Moments;
use crate::model::{Comm, Origin};

pub(super) struct Evidence<'a> {
    pub(super) comm: Comm<'a>,
    /// The ranks with enough instances, in order. There are none, or two or more.
    pub(super) ranks: Vec<JudgedRank<'a>>,
    /// The mean relative lateness of the median rank.
    pub(super) typical: f64,
    pub(super) overlap: Overlap,
    /// The instances that all ranks logged, by operation and size.
    pub(super) transfers: BTreeMap<(&'a str, u64), Transfers>,
    pub(super) coverage: Coverage,
}

pub(super) struct JudgedRank<'a> {
    pub(super) origin: &'a Origin,
    pub(super) whole_run: Lateness,
    /// The lasting bursts that stand out in the communicator.
    pub(super) bursts: Vec<Lateness>,
    /// The single arrivals that are so late as to stand out, which a process that is slow now and
    /// then has many of.
    pub(super) peaks: Lateness,
    /// Whether its lag carries over from one instance to the next, at some type of collective.
    pub(super) lag_persists: bool,
    /// How far its timestamps are ahead of those of the communicator's first rank.
    pub(super) clock_offset_us: Moments,
}

#[derive(Default)]
pub(super) struct Transfers {
    /// The first rank's timestamp and the shortest time of each instance, in order.
    pub(super) instances: Vec<(u64, f64)>,
    /// How many instances each of these stands for.
    pub(super) weight: f64,
}

/// Counts of the records of AllReduce, AllGather and ReduceScatter.
#[derive(Clone, Copy, Default)]
pub(super) struct Coverage {
    pub(super) matched: u64,
    /// Those that there would be if each rank had logged, between its first and its last, each
    /// instance that another logged.
    pub(super) expected: u64,
    /// Those that repeat a sequence number and could not be matched.
    pub(super) repeated: u64,
}

impl Coverage {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            matched: self.matched + other.matched,
            expected: self.expected + other.expected,
            repeated: self.repeated + other.repeated,
        }
    }
}
