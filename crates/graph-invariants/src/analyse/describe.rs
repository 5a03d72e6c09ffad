//! An overview of a dataset: its attributes, its sizes and its labels.

mod attributes;
mod by_name;
mod report;
mod sizes;
mod summary;

use std::collections::BTreeMap;

use core_tensor::Result;
use core_tensor::io::{Monitor, Unit};

use self::attributes::Attributes;
pub use self::report::DescribeReport;
pub use self::sizes::SizeSummary;
use self::sizes::Sizes;
pub use self::summary::AttributeSummary;
use super::flagged::REPORT_VERSION;
use super::scan::scan_all;
use crate::{Dataset, Graph};

/// The settings of [`describe`].
///
/// ```
/// use std::ops::ControlFlow;
/// use graph_invariants::{Dataset, DescribeOptions, ErrorKind, Monitor, describe};
///
/// let cancel = Monitor::new(|_progress| ControlFlow::Break(()));
/// let options = DescribeOptions::new().monitor(cancel);
/// let error = describe(&Dataset::open("tests/fixtures/list.pt")?, &options).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Cancelled);
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct DescribeOptions {
    monitor: Monitor,
}

impl DescribeOptions {
    /// Creates options that report no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a callback that receives the number of graphs read, and can cancel. By default there is
    /// none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}

/// Reads every graph, and summarises the attributes, the numbers of nodes and edges, the degrees
/// and the labels. The work runs on the current rayon pool.
///
/// ```
/// use graph_invariants::{DType, Dataset, DescribeOptions, Dim, describe};
///
/// let report = describe(&Dataset::open("tests/fixtures/list.pt")?, &DescribeOptions::new())?;
/// let x = report.attribute("x").unwrap();
/// assert_eq!((x.dtype(), x.shape()), (Some(DType::F32), Some(vec![Dim::Nodes, Dim::Fixed(82)])));
/// assert_eq!((report.sizes()[0].name(), report.sizes()[0].mean()), ("nodes", 8.0));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
///
/// # Errors
/// A graph cannot be read, the graphs have more than 4,096 different attributes, or the monitor
/// cancels. In a folder with one file for each graph, a damaged file is not an error; see
/// [`DescribeReport::require_readable`].
pub fn describe(dataset: &Dataset, options: &DescribeOptions) -> crate::Result<DescribeReport> {
    let tracker = options
        .monitor
        .start(Unit::Items, Some(dataset.len() as u64));
    let add = |overview: &mut Overview, _, graph: &Graph| overview.add(graph);
    let (overview, unreadable) = scan_all(dataset, &tracker, add, Overview::join)?;
    Ok(DescribeReport {
        version: REPORT_VERSION,
        dataset: dataset.resolved_path(),
        num_graphs: dataset.len(),
        classes: overview.classes,
        splits: overview.splits,
        sizes: overview.sizes.summaries(),
        attributes: overview.attributes.summaries(),
        warnings: dataset.warnings().to_vec(),
        unreadable,
    })
}

#[derive(Default)]
struct Overview {
    classes: BTreeMap<String, usize>,
    splits: BTreeMap<String, usize>,
    sizes: Sizes,
    attributes: Attributes,
}

impl Overview {
    fn add(&mut self, graph: &Graph) -> Result<()> {
        count(
            &mut self.classes,
            graph.class().map(|class| (class.to_owned(), 1)),
        );
        count(
            &mut self.splits,
            graph.split().map(|split| (split.to_owned(), 1)),
        );
        self.sizes.add(graph)?;
        self.attributes.add(graph)
    }

    fn join(mut self, later: Self) -> Result<Self> {
        count(&mut self.classes, later.classes);
        count(&mut self.splits, later.splits);
        self.sizes.join(later.sizes)?;
        self.attributes.join(later.attributes)?;
        Ok(self)
    }
}

fn count(counts: &mut BTreeMap<String, usize>, more: impl IntoIterator<Item = (String, usize)>) {
    for (name, count) in more {
        *counts.entry(name).or_default() += count;
    }
}
