//! The result of comparing two runs.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::Serialize;

use crate::model::SizeBand;
use crate::{Losses, words};

/// The verdict of [`compare`](crate::compare), with the groups that got slower, got faster or
/// stayed the same.
///
/// Each list is sorted by operation, size, ranks and nodes.
///
/// ```
/// use inspector_log::{CompareOptions, Job, Logs, ReadOptions, compare};
///
/// let base = Job::read(&Logs::open("tests/fixtures/jobs/healthy")?, &ReadOptions::new())?;
/// let new = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
/// let report = compare(&base, &new, &CompareOptions::new())?;
///
/// let change = &report.regressions()[0];
/// assert_eq!((change.op(), change.nnodes()), ("AllReduce", 2));
/// assert_eq!((change.base_us(), change.new_us()), (1000.0, 1500.0));
/// // The transfers are as fast as before, so the ranks wait for someone.
/// assert_eq!(change.transfer_ratio(), Some(1.0));
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CompareReport {
    pub(super) passed: bool,
    pub(super) regressions: Vec<GroupChange>,
    pub(super) improvements: Vec<GroupChange>,
    pub(super) unchanged: Vec<GroupChange>,
    pub(super) unmatched: Vec<UnmatchedGroup>,
    #[serde(flatten)]
    pub(super) losses: Losses,
}

impl CompareReport {
    getters! {
        /// Returns whether there is no regression.
        passed: bool,
        /// Returns the groups that got slower.
        regressions: &[GroupChange],
        /// Returns the groups that got faster.
        improvements: &[GroupChange],
        /// Returns the groups whose difference is within the thresholds, or too small a share of
        /// the run.
        unchanged: &[GroupChange],
        /// Returns the groups that have too few records in one of the runs.
        unmatched: &[UnmatchedGroup],
        /// Returns the counts of skipped lines, truncated files and dropped records, over both
        /// runs.
        losses: Losses,
    }
}

impl Display for CompareReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}, {}",
            words::verdict(self.passed),
            words::counted(self.regressions.len(), "regression"),
            words::counted(self.improvements.len(), "improvement")
        )
    }
}

/// The median times of one group in both runs. In a band of sizes, each time is scaled to the size
/// in the middle of the band.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupChange {
    pub(super) op: String,
    pub(super) size: u64,
    pub(super) max_size: u64,
    pub(super) n_ranks: u64,
    pub(super) nnodes: u64,
    pub(super) ratio: f64,
    pub(super) transfer_ratio: Option<f64>,
    pub(super) slowest_ratio: Option<f64>,
    pub(super) slowest_hosts: Vec<String>,
    pub(super) run_share: f64,
    pub(super) base_us: f64,
    pub(super) new_us: f64,
}

impl GroupChange {
    getters! {
        /// Returns the operation.
        op: &str,
        /// Returns the message size in bytes, or the least size of a band.
        size: u64,
        /// Returns the number of ranks.
        n_ranks: u64,
        /// Returns the number of nodes.
        nnodes: u64,
        /// Returns the new median time divided by the base's.
        ratio: f64,
        /// Returns the ratio of the median times without waiting, which takes each collective's
        /// shortest time among its ranks.
        ///
        /// A value near 1 shows that the change is in the waiting and not in the network. It is
        /// `None` if no record can be matched across ranks, as for `Send`.
        transfer_ratio: Option<f64>,
        /// Returns the base's median time, in microseconds.
        base_us: f64,
        /// Returns the new median time, in microseconds.
        new_us: f64,
    }

    /// Returns the greatest size of a band, or else the same as [`size`](Self::size).
    pub fn max_size(&self) -> u64 {
        self.max_size
    }

    /// Returns the transfer time of the new run's slowest communicator, divided by that of the
    /// base's slowest.
    ///
    /// For `Send` it compares the slowest pairs of ranks. It is `None` if no communicator or pair
    /// has enough transfers.
    pub fn slowest_ratio(&self) -> Option<f64> {
        self.slowest_ratio
    }

    /// Returns the hosts of the new run's slowest communicator or pair, sorted.
    pub fn slowest_hosts(&self) -> &[String] {
        &self.slowest_hosts
    }

    /// Returns the added time as a share of the new run's length, from -1 to 1.
    ///
    /// It is taken over all processes, or in the slowest communicator if that gives more. The
    /// shares of several groups can overlap, since a slow operation makes ranks wait in others.
    pub fn run_share(&self) -> f64 {
        self.run_share
    }

    /// The size for people, such as `64 MiB`, or `2 MiB to 4 MiB` for a band.
    #[doc(hidden)]
    pub fn size_label(&self) -> String {
        size_label(self.size, self.max_size)
    }
}

impl Display for GroupChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = label(
            &self.op,
            size_label(self.size, self.max_size),
            self.n_ranks,
            self.nnodes,
        );
        let (base, new) = (
            words::microseconds(self.base_us),
            words::microseconds(self.new_us),
        );
        write!(f, "{label}: from {base} to {new}, ratio {:.2}", self.ratio)?;
        if let Some(ratio) = self.transfer_ratio {
            write!(f, " ({ratio:.2} without waiting)")?;
        }
        if let Some(ratio) = self.slowest_ratio {
            let hosts = words::listed(&self.slowest_hosts, self.slowest_hosts.len());
            write!(f, ", {ratio:.2} where it is slowest, on {hosts}")?;
        }
        Ok(())
    }
}

/// A group that was not compared, because it has too few records in one of the runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct UnmatchedGroup {
    pub(super) op: String,
    pub(super) size: u64,
    pub(super) max_size: u64,
    pub(super) n_ranks: u64,
    pub(super) nnodes: u64,
    pub(super) base_count: u64,
    pub(super) new_count: u64,
}

impl UnmatchedGroup {
    getters! {
        /// Returns the operation.
        op: &str,
        /// Returns the message size in bytes, or the least size of a band.
        size: u64,
        /// Returns the number of ranks.
        n_ranks: u64,
        /// Returns the number of nodes.
        nnodes: u64,
        /// Returns the number of its measured records in the base run.
        base_count: u64,
        /// Returns the number of its measured records in the new run.
        new_count: u64,
    }

    /// Returns the greatest size of a band, or else the same as [`size`](Self::size).
    pub fn max_size(&self) -> u64 {
        self.max_size
    }
}

impl Display for UnmatchedGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = label(
            &self.op,
            size_label(self.size, self.max_size),
            self.n_ranks,
            self.nnodes,
        );
        let base = words::counted(self.base_count, "record");
        write!(
            f,
            "{label}: {base} in the base run, {} in the new",
            self.new_count
        )
    }
}

fn size_label(size: u64, max_size: u64) -> String {
    if size == max_size {
        words::exact_bytes(size)
    } else {
        SizeBand::of(size).to_string()
    }
}

fn label(op: &str, size: String, n_ranks: u64, nnodes: u64) -> String {
    let (ranks, nodes) = (
        words::counted(n_ranks, "rank"),
        words::counted(nnodes, "node"),
    );
    format!("{} of {}, {ranks} on {nodes}", escape_controls(op), size)
}
