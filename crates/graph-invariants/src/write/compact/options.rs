//! The settings and the result of writing a compact dataset.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use core_tensor::io::Monitor;
use core_tensor::support::{require_positive, words};
use core_tensor::{Error, Result};
use serde::Serialize;

use crate::model::compact::manifest::VERSION;
use crate::model::{DEFAULT_CUTOFF, check_cutoff};
use crate::read::compact::MAX_SHARD_GRAPHS;

/// Format 1 has a row for each graph in a shard's index, which a reader loads whole.
const FORMAT_1_SHARD_GRAPHS: usize = 4096;

/// The settings of [`convert`](crate::convert) and of a [`CompactWriter`](crate::CompactWriter).
///
/// ```
/// use graph_invariants::{ConvertOptions, Dataset, convert};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("poses");
/// let options = ConvertOptions::new().ignore(["pose"]).exclude([1]);
/// let report = convert(&Dataset::open("tests/fixtures/list.pt")?, &folder, &options)?;
/// assert_eq!((report.num_graphs(), report.num_excluded()), (2, 1));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ConvertOptions {
    pub(crate) cutoff: Option<f64>,
    pub(crate) format: u8,
    shard_graphs: Option<usize>,
    pub(crate) excluded: BTreeSet<usize>,
    pub(crate) ignored: BTreeSet<String>,
    pub(crate) monitor: Monitor,
}

impl ConvertOptions {
    /// The version of the format that is written unless another is chosen.
    #[doc(hidden)]
    pub const DEFAULT_FORMAT: u8 = VERSION;

    /// Creates options that keep every graph and every attribute, in the newest format.
    pub fn new() -> Self {
        Self {
            cutoff: None,
            format: Self::DEFAULT_FORMAT,
            shard_graphs: None,
            excluded: BTreeSet::new(),
            ignored: BTreeSet::new(),
            monitor: Monitor::default(),
        }
    }

    /// Sets the greatest length of an edge, which the dataset records for validation. The default
    /// is that of a compact source, or else 6.
    ///
    /// A wrong cutoff loses no data, but makes a dataset of docking poses larger.
    #[must_use]
    pub fn cutoff(mut self, cutoff: f64) -> Self {
        self.cutoff = Some(cutoff);
        self
    }

    /// Sets the version of the format. The default is 2.
    ///
    /// Version 1 is for loaders that cannot read version 2. It is larger, and drops the graphs'
    /// classes, sources and splits with a warning. It refuses heterogeneous graphs and
    /// [`Nested`](crate::Nested) attributes.
    #[must_use]
    pub fn format(mut self, version: u8) -> Self {
        self.format = version;
        self
    }

    /// Adds graphs for [`convert`](crate::convert) to leave out, by their indices in the source. By
    /// default none is left out.
    #[must_use]
    pub fn exclude(mut self, indices: impl IntoIterator<Item = usize>) -> Self {
        self.excluded.extend(indices);
        self
    }

    /// Sets the greatest number of graphs in one shard file. The default is 4,194,304 in format 2,
    /// and 4,096 in format 1. A shard also ends once it holds 256 MiB.
    #[must_use]
    pub fn shard_graphs(mut self, count: usize) -> Self {
        self.shard_graphs = Some(count);
        self
    }

    /// Adds attributes to leave out. By default none is left out.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets a callback that receives the number of graphs written, and can cancel. By default there
    /// is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }

    pub(super) fn graphs_per_shard(&self) -> usize {
        let usual = if self.format == 1 {
            FORMAT_1_SHARD_GRAPHS
        } else {
            MAX_SHARD_GRAPHS
        };
        self.shard_graphs.unwrap_or(usual).min(MAX_SHARD_GRAPHS)
    }

    /// Checks the settings, and gives the cutoff to record.
    pub(super) fn checked_cutoff(&self) -> Result<f64> {
        require_positive("the number of graphs in a shard", self.graphs_per_shard())?;
        if !(1..=VERSION).contains(&self.format) {
            return Err(Error::invalid_argument(format_args!(
                "there is no format {}; choose 1 or 2",
                self.format
            )));
        }
        check_cutoff(self.cutoff.unwrap_or(DEFAULT_CUTOFF))
    }
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// What [`convert`](crate::convert) or a [`CompactWriter`](crate::CompactWriter) wrote. It prints
/// as one line, and serialises as the JSON of `graph-invariants convert`.
///
/// ```
/// use graph_invariants::{ConvertOptions, Dataset, convert};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path().join("splits");
/// let source = Dataset::open("tests/fixtures/everyday/splits.pt")?;
/// let report = convert(&source, &folder, &ConvertOptions::new().shard_graphs(2))?;
/// assert_eq!((report.num_graphs(), report.num_shards()), (5, 3));
/// assert_eq!(report.warnings(), ["left out `names`, a list of 2 items, which holds no graph"]);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ConvertReport {
    pub(super) format: u8,
    pub(super) num_graphs: usize,
    pub(crate) num_excluded: usize,
    pub(super) num_shards: usize,
    pub(super) cutoff: f64,
    pub(super) tensor_bytes: u64,
    pub(super) stored_bytes: u64,
    pub(super) classes: BTreeMap<String, usize>,
    pub(crate) warnings: Vec<String>,
}

impl ConvertReport {
    /// Returns the number of graphs that were written.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// Returns the number of the source's graphs that were [left out](ConvertOptions::exclude).
    pub fn num_excluded(&self) -> usize {
        self.num_excluded
    }

    /// Returns the number of graphs of each [class](crate::Graph::class) that is not PyG's own.
    pub fn classes(&self) -> &BTreeMap<String, usize> {
        &self.classes
    }

    /// Returns a sentence for each thing that the source holds and the compact dataset does not.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the number of shard files.
    pub fn num_shards(&self) -> usize {
        self.num_shards
    }

    /// Returns the cutoff in the manifest.
    pub fn cutoff(&self) -> f64 {
        self.cutoff
    }

    /// Returns the number of bytes that all the graphs' tensors take in memory.
    pub fn tensor_bytes(&self) -> u64 {
        self.tensor_bytes
    }

    /// Returns the number of bytes in the shard files.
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
