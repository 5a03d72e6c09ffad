//! The report on identical graphs.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use core_tensor::escape_controls;
use core_tensor::support::words;
use serde::Serialize;

use crate::Result;
use crate::analyse::flagged::{Flagged, REPORT_VERSION};
use crate::analyse::scan::Unreadable;

/// The identical graphs that [`duplicates`](crate::duplicates) found. It prints as one line, and
/// serialises as the JSON of `graph-invariants duplicates`.
///
/// ```
/// use graph_invariants::{Dataset, DuplicatesOptions, duplicates};
///
/// let splits = Dataset::open("tests/fixtures/everyday/splits.pt")?;
/// let report = duplicates(&[splits], &DuplicatesOptions::new())?;
/// report.require_readable()?;
/// assert!(!report.passed());
///
/// // Graph 3, the first of `test`, repeats graph 1 of `train`.
/// let group = &report.groups()[0];
/// assert!(group.graphs().iter().map(|graph| graph.index()).eq([1, 3]));
/// assert!(report.repeats(0).eq([3]));
///
/// let leak = &report.leaks()[0];
/// assert_eq!((leak.split(), leak.also_in(), leak.num_leaked()), ("test", "train", 1));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct DuplicatesReport {
    version: u8,
    passed: bool,
    pub(super) datasets: Vec<Option<String>>,
    pub(super) num_graphs: usize,
    pub(super) compared: BTreeSet<String>,
    pub(super) labels: BTreeSet<String>,
    pub(super) num_without_tensors: usize,
    pub(super) num_groups: usize,
    pub(super) num_repeats: usize,
    pub(super) num_conflicts: usize,
    pub(super) leaks: Vec<Leak>,
    pub(super) groups: Vec<DuplicateGroup>,
    pub(super) flagged: Vec<Flagged>,
    pub(super) warnings: Vec<String>,
    #[serde(flatten)]
    pub(super) unreadable: Unreadable,
}

/// Graphs that are identical to each other. [`DuplicatesReport`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DuplicateGroup {
    pub(super) size: usize,
    pub(super) labels_conflict: bool,
    pub(super) graphs: Vec<GraphPlace>,
}

/// Where one graph of a [`DuplicateGroup`] is. It prints as `17`, `17 (test)` or `17 (1abc.pt)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct GraphPlace {
    pub(super) dataset: usize,
    pub(super) index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) split: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) source: Option<String>,
}

/// The graphs of one split or dataset that are also in an earlier one. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Leak {
    pub(super) split: String,
    pub(super) num_graphs: usize,
    pub(super) also_in: String,
    pub(super) num_leaked: usize,
}

impl DuplicatesReport {
    /// Returns whether there are graphs, all of them were compared, and no two are identical.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns the number of graphs in all datasets.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// Returns the names of the attributes that were compared, without the labels.
    pub fn compared(&self) -> &BTreeSet<String> {
        &self.compared
    }

    /// Returns the names of the labels that the graphs have.
    pub fn labels(&self) -> &BTreeSet<String> {
        &self.labels
    }

    /// Returns the number of groups of identical graphs.
    pub fn num_groups(&self) -> usize {
        self.num_groups
    }

    /// Returns the number of graphs that are identical to an earlier one.
    pub fn num_repeats(&self) -> usize {
        self.num_repeats
    }

    /// Returns the number of groups whose labels differ.
    pub fn num_conflicts(&self) -> usize {
        self.num_conflicts
    }

    /// Returns the first 1,000 groups: those whose labels conflict, and then the largest.
    pub fn groups(&self) -> &[DuplicateGroup] {
        &self.groups
    }

    /// Returns a leak for each pair of splits or datasets that share graphs, the largest first.
    pub fn leaks(&self) -> &[Leak] {
        &self.leaks
    }

    /// Returns the indices of one dataset's graphs that repeat an earlier graph, there or in an
    /// earlier dataset. Give them to [`ConvertOptions::exclude`](crate::ConvertOptions::exclude) to
    /// leave them out.
    ///
    /// The datasets are counted from 0, in the order in which they were given.
    pub fn repeats(&self, dataset: usize) -> impl Iterator<Item = usize> {
        let flagged = self.flagged.get(dataset).into_iter();
        flagged.flat_map(|own| own.graphs.iter())
    }

    /// Returns a sentence for each thing that was left out of the comparison.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Fails if a file could not be read. Use it to tell damaged files from repeated graphs, since
    /// neither [passes](Self::passed).
    ///
    /// # Errors
    /// A file of a folder could not be read. The message names the first few.
    pub fn require_readable(&self) -> Result<()> {
        Ok(self.unreadable.require_none()?)
    }

    pub(super) fn empty() -> Self {
        Self {
            version: REPORT_VERSION,
            passed: false,
            datasets: Vec::new(),
            num_graphs: 0,
            compared: BTreeSet::new(),
            labels: BTreeSet::new(),
            num_without_tensors: 0,
            num_groups: 0,
            num_repeats: 0,
            num_conflicts: 0,
            leaks: Vec::new(),
            groups: Vec::new(),
            flagged: Vec::new(),
            warnings: Vec::new(),
            unreadable: Unreadable::default(),
        }
    }

    /// Adds the verdict that follows from the counts.
    pub(super) fn conclude(mut self) -> Self {
        let left_out = self.num_without_tensors + self.unreadable.num_unreadable;
        self.passed = self.num_graphs > 0 && left_out == 0 && self.num_groups == 0;
        if self.num_without_tensors > 0 {
            let graphs = words::counted(self.num_without_tensors, "graph");
            self.warnings
                .push(format!("left out {graphs} with no tensor to compare"));
        }
        self
    }
}

impl DuplicateGroup {
    /// Returns the number of graphs, which is 2 or more.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Returns whether two of the graphs have different labels.
    pub fn labels_conflict(&self) -> bool {
        self.labels_conflict
    }

    /// Returns the first 100 graphs, in order.
    pub fn graphs(&self) -> &[GraphPlace] {
        &self.graphs
    }
}

impl GraphPlace {
    /// Returns the number of the graph's dataset. The datasets are counted from 0, in the order in
    /// which they were given.
    pub fn dataset(&self) -> usize {
        self.dataset
    }

    /// Returns the graph's index in that dataset.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl Leak {
    /// Returns the name of the later split. Among several datasets it begins with the dataset's
    /// path.
    pub fn split(&self) -> &str {
        &self.split
    }

    /// Returns the name of the earlier split.
    pub fn also_in(&self) -> &str {
        &self.also_in
    }

    /// Returns the number of the later split's graphs that the earlier one has too.
    pub fn num_leaked(&self) -> usize {
        self.num_leaked
    }
}

impl Display for DuplicatesReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} of {} repeat an earlier one, in {}; {} with conflicting labels",
            words::verdict(self.passed),
            words::count(self.num_repeats),
            words::counted(self.num_graphs, "graph"),
            words::counted(self.num_groups, "group"),
            words::counted(self.num_conflicts, "group"),
        )
    }
}

impl Display for GraphPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = [&self.split, &self.source]
            .into_iter()
            .flatten()
            .map(|name| escape_controls(name))
            .collect();
        match names[..] {
            [] => write!(f, "{}", self.index),
            _ => write!(f, "{} ({})", self.index, names.join("/")),
        }
    }
}

impl Display for Leak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} graphs of {} are also in {}",
            words::count(self.num_leaked),
            words::count(self.num_graphs),
            escape_controls(&self.split),
            escape_controls(&self.also_in)
        )
    }
}
