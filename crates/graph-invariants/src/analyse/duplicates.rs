//! Identical graphs, conflicting labels, and leaks between splits.

mod digest;
mod grouping;
mod report;

use std::collections::BTreeSet;

use core_tensor::io::{Monitor, Unit};

use self::digest::Digests;
use self::grouping::Seen;
pub use self::report::{DuplicateGroup, DuplicatesReport, GraphPlace, Leak};
use super::scan::scan_all;
use crate::{Dataset, Graph};

/// The settings of [`duplicates`], which decide when two graphs count as identical.
///
/// ```
/// use graph_invariants::{Dataset, DuplicatesOptions, Graph, Tensor, duplicates};
///
/// // As in QM9, each graph has a tensor `idx` of its own, which would hide every repeat.
/// let graph = |idx: i64| {
///     let (x, idx) = (Tensor::from(vec![0.5_f32]), Tensor::from(vec![idx]));
///     Graph::new().with("x", x).with("idx", idx)
/// };
/// let datasets = [Dataset::from_graphs([graph(0), graph(1)])];
/// assert!(duplicates(&datasets, &DuplicatesOptions::new())?.passed());
/// assert!(!duplicates(&datasets, &DuplicatesOptions::new().ignore(["idx"]))?.passed());
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DuplicatesOptions {
    labels: BTreeSet<String>,
    ignored: BTreeSet<String>,
    monitor: Monitor,
}

impl DuplicatesOptions {
    /// The attributes that are labels unless others are named.
    #[doc(hidden)]
    pub const DEFAULT_LABELS: [&str; 2] = ["y", "label"];

    /// Creates options that compare every tensor but the labels `y` and `label`.
    pub fn new() -> Self {
        Self {
            labels: Self::DEFAULT_LABELS.map(str::to_owned).into(),
            ignored: BTreeSet::new(),
            monitor: Monitor::default(),
        }
    }

    /// Sets which attributes are labels. The default is `y` and `label`.
    ///
    /// Graphs that differ only in their labels count as identical, and as a conflict. In a
    /// heterogeneous graph, a name such as `y` applies to the `y` of every type.
    #[must_use]
    pub fn labels(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.labels = names.into_iter().map(Into::into).collect();
        self
    }

    /// Adds attributes to leave out, such as an identifier that is kept as a tensor. By default
    /// none is left out.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Sets a callback that receives the number of graphs read, and can cancel. By default there is
    /// none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

impl Default for DuplicatesOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Finds the graphs that are identical, within and between the datasets and their splits.
///
/// Graphs are identical if they have the same node count and the same tensors, bit for bit, apart
/// from their labels. Plain values, such as names, do not count. The same molecule with its atoms in
/// another order is not found. The work runs on the current rayon pool, and keeps about 100 bytes
/// for each graph.
///
/// ```
/// use graph_invariants::{Dataset, DuplicatesOptions, Graph, Tensor, duplicates};
///
/// let graph = |x: f32, y: i64| Graph::new().with("x", Tensor::from(vec![x])).with("y", y);
/// let train = Dataset::from_graphs([graph(0.5, 0), graph(1.5, 1)]);
/// let test = Dataset::from_graphs([graph(1.5, 0)]);
///
/// let report = duplicates(&[train, test], &DuplicatesOptions::new())?;
/// assert_eq!((report.num_repeats(), report.num_conflicts()), (1, 1));
/// assert_eq!(report.leaks()[0].to_string(), "1 of 1 graphs of dataset 1 are also in dataset 0");
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// A graph cannot be read, a tensor that is not ignored could not be decoded, or the monitor
/// cancels. In a folder with one file for each graph, a damaged file is not an error; see
/// [`DuplicatesReport::require_readable`].
pub fn duplicates(
    datasets: &[Dataset],
    options: &DuplicatesOptions,
) -> crate::Result<DuplicatesReport> {
    let total = datasets.iter().map(|dataset| dataset.len() as u64).sum();
    let tracker = options.monitor.start(Unit::Items, Some(total));
    let mut seen = Seen::new();
    for dataset in datasets {
        let add = |digests: &mut Digests, index, graph: &Graph| digests.add(index, graph, options);
        let (digests, unreadable) = scan_all(dataset, &tracker, add, |earlier, later| {
            Ok(earlier.join(later))
        })?;
        seen.add(dataset, digests, unreadable, datasets.len() > 1)?;
    }
    Ok(seen.into_report())
}
