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

/// What makes two graphs the same for [`duplicates`].
///
/// ```
/// // Each molecule of QM9 has its own `idx`, which would hide every repeat.
/// let options = graph_invariants::DuplicatesOptions::new().ignore(["idx"]).labels(["y", "energy"]);
/// ```
#[derive(Clone, Debug)]
pub struct DuplicatesOptions {
    labels: BTreeSet<String>,
    ignored: BTreeSet<String>,
    monitor: Monitor,
}

impl DuplicatesOptions {
    /// The attributes that are labels unless others are named.
    pub const DEFAULT_LABELS: [&str; 2] = ["y", "label"];

    /// Options that compare every tensor but the [default labels](Self::DEFAULT_LABELS).
    pub fn new() -> Self {
        Self {
            labels: Self::DEFAULT_LABELS.map(str::to_owned).into(),
            ignored: BTreeSet::new(),
            monitor: Monitor::default(),
        }
    }

    /// Replaces the names of the labels. Graphs are the same whatever their labels, and conflict if
    /// those differ. A name without a type stands for that attribute of every type.
    #[must_use]
    pub fn labels(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.labels = names.into_iter().map(Into::into).collect();
        self
    }

    /// Adds attributes to leave out, such as an identifier that is kept as a tensor.
    #[must_use]
    pub fn ignore(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.ignored.extend(names.into_iter().map(Into::into));
        self
    }

    /// Receives the number of graphs read, and can cancel.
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
/// A graph cannot be read, a tensor that is not ignored was not decoded, or the monitor cancels. A
/// damaged file in a folder with one for each graph is no error: it is in the report.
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
