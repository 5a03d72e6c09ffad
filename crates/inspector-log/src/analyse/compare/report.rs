//! The result of comparing two runs.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::Serialize;

use crate::model::SizeBand;
use crate::{Losses, words};

/// What [`compare`](crate::compare) found. Each list is sorted by operation, size, ranks and nodes.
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
        /// Whether there is no regression.
        passed: bool,
        /// The groups that got slower.
        regressions: &[GroupChange],
        /// The groups that got faster.
        improvements: &[GroupChange],
        /// The groups whose difference is within the thresholds, or too small a share of the run.
        unchanged: &[GroupChange],
        /// The groups that have too few records in one of the runs.
        unmatched: &[UnmatchedGroup],
        /// What was skipped, cut off or dropped, in both runs together.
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
        /// The operation.
        op: &str,
        /// The message size in bytes, or the least size of a band.
        size: u64,
        /// The number of ranks.
        n_ranks: u64,
        /// The number of nodes.
        nnodes: u64,
        /// The new median time over the base's.
        ratio: f64,
        /// The same for each instance's shortest time. Near 1, it shows that the change is in the
        /// waiting and not in the network. `None` without instances, as for `Send`.
        transfer_ratio: Option<f64>,
        /// The base's median time, in microseconds.
        base_us: f64,
        /// The new median time, in microseconds.
        new_us: f64,
    }

    /// The greatest size of a band, or else the same as [`size`](Self::size).
    pub fn max_size(&self) -> u64 {
        self.max_size
    }

    /// The transfer time of the new run's slowest communicator over that of the base's slowest. For
    /// `Send` it compares the slowest pairs of ranks. It is `None` if none has enough transfers.
    pub fn slowest_ratio(&self) -> Option<f64> {
        self.slowest_ratio
    }

    /// The hosts of the new run's slowest communicator or pair, sorted.
    pub fn slowest_hosts(&self) -> &[String] {
        &self.slowest_hosts
    }

    /// The added time as a share of the new run's length, from -1 to 1, over all processes or in
    /// the slowest communicator if that is more. Shares overlap, since whoever is slow keeps others
    /// waiting.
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

/// A group that could not be compared.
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
        /// The operation.
        op: &str,
        /// The message size in bytes, or the least size of a band.
        size: u64,
        /// The number of ranks.
        n_ranks: u64,
        /// The number of nodes.
        nnodes: u64,
        /// Its measured records in the base run.
        base_count: u64,
        /// Its measured records in the new run.
        new_count: u64,
    }

    /// The greatest size of a band, or else the same as [`size`](Self::size).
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
