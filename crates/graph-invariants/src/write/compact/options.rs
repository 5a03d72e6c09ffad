//! The settings and the result of writing a compact dataset.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use core_tensor::Result;
use core_tensor::io::Monitor;
use core_tensor::support::{require_positive, words};
use serde::Serialize;

use crate::model::{DEFAULT_CUTOFF, check_cutoff};

/// Keeps a shard's index, which a reader loads whole, at 64 KiB.
const DEFAULT_SHARD_GRAPHS: usize = 4096;

/// How to write a compact dataset.
#[derive(Clone, Debug)]
pub struct ConvertOptions {
    pub(crate) cutoff: Option<f64>,
    pub(crate) shard_graphs: usize,
    pub(crate) ignored: BTreeSet<String>,
    pub(crate) monitor: Monitor,
}

impl ConvertOptions {
    /// Options that keep every attribute, with up to 4,096 graphs in a shard.
    pub fn new() -> Self {
        Self {
            cutoff: None,
            shard_graphs: DEFAULT_SHARD_GRAPHS,
            ignored: BTreeSet::new(),
            monitor: Monitor::default(),
        }
    }

    /// The cutoff to record. The default is that of a compact source, or else 6.
    ///
    /// A wrong one loses no data: it makes the dataset larger, and validation will use it.
    #[must_use]
    pub fn cutoff(mut self, cutoff: f64) -> Self {
        self.cutoff = Some(cutoff);
        self
    }

    /// The most graphs in one shard; 4,096 by default. A shard also ends once it holds 256 MiB.
    #[must_use]
    pub fn shard_graphs(mut self, count: usize) -> Self {
        self.shard_graphs = count;
        self
    }

    /// Adds attributes to leave out.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Receives the number of graphs written, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    /// Checks the settings, and gives the cutoff to record.
    pub(super) fn checked_cutoff(&self) -> Result<f64> {
        require_positive("the number of graphs in a shard", self.shard_graphs)?;
        check_cutoff(self.cutoff.unwrap_or(DEFAULT_CUTOFF))
    }
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// What was written.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConvertReport {
    pub(super) num_graphs: usize,
    pub(super) num_shards: usize,
    pub(super) cutoff: f64,
    pub(super) tensor_bytes: u64,
    pub(super) stored_bytes: u64,
}

impl ConvertReport {
    /// The number of graphs.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// The number of shard files.
    pub fn num_shards(&self) -> usize {
        self.num_shards
    }

    /// The cutoff in the manifest.
    pub fn cutoff(&self) -> f64 {
        self.cutoff
    }

    /// The size of all the graphs' tensors in memory.
    pub fn tensor_bytes(&self) -> u64 {
        self.tensor_bytes
    }

    /// The size of the shard files.
    pub fn stored_bytes(&self) -> u64 {
        self.stored_bytes
    }
}

/// Prints one line, such as `9 graphs in 1 shard: 98 KiB of tensors stored in 15.55 KiB`.
impl Display for ConvertReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} in {}: {} of tensors stored in {}",
            words::counted(self.num_graphs, "graph"),
            words::counted(self.num_shards, "shard"),
            words::bytes(self.tensor_bytes),
            words::bytes(self.stored_bytes)
        )
    }
}
