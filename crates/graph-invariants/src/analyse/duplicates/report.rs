//! The report on identical graphs.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use core_tensor::escape_controls;
use core_tensor::support::words;
use serde::Serialize;

use crate::Result;
use crate::analyse::flagged::{Flagged, REPORT_VERSION};
use crate::analyse::scan::Unreadable;

/// What [`duplicates`](crate::duplicates) found. It prints as one line.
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

/// Graphs that are identical to each other.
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

/// The graphs of one split or dataset that an earlier one has too. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Leak {
    pub(super) split: String,
    pub(super) num_graphs: usize,
    pub(super) also_in: String,
    pub(super) num_leaked: usize,
}

impl DuplicatesReport {
    /// Whether there are graphs, all of them were compared, and no two are identical.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The number of graphs in all datasets.
    pub fn num_graphs(&self) -> usize {
        self.num_graphs
    }

    /// The names of the attributes that were compared, without the labels.
    pub fn compared(&self) -> &BTreeSet<String> {
        &self.compared
    }

    /// The names of the labels that the graphs have.
    pub fn labels(&self) -> &BTreeSet<String> {
        &self.labels
    }

    /// The number of groups of identical graphs.
    pub fn num_groups(&self) -> usize {
        self.num_groups
    }

    /// The number of graphs that are identical to an earlier one.
    pub fn num_repeats(&self) -> usize {
        self.num_repeats
    }

    /// The number of groups whose labels differ.
    pub fn num_conflicts(&self) -> usize {
        self.num_conflicts
    }

    /// The first 1,000 groups: those whose labels conflict, and then the largest.
    pub fn groups(&self) -> &[DuplicateGroup] {
        &self.groups
    }

    /// Each two splits or datasets that share graphs, with the largest leak first.
    pub fn leaks(&self) -> &[Leak] {
        &self.leaks
    }

    /// The index of every graph of one dataset that is identical to an earlier graph, there or in an
    /// earlier dataset. The datasets are counted from 0, in the order in which they were given.
    pub fn repeats(&self, dataset: usize) -> impl Iterator<Item = usize> {
        let flagged = self.flagged.get(dataset).into_iter();
        flagged.flat_map(|own| own.graphs.iter())
    }

    /// What was left out of the comparison, in words for people.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Turns files that could not be read into an error, for callers that tell damaged files from
    /// repeated graphs.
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
    /// The number of graphs, which is 2 or more.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether two of the graphs have different labels.
    pub fn labels_conflict(&self) -> bool {
        self.labels_conflict
    }

    /// The first 100 graphs, in order.
    pub fn graphs(&self) -> &[GraphPlace] {
        &self.graphs
    }
}

impl GraphPlace {
    /// The dataset, counted from 0 in the order in which they were given.
    pub fn dataset(&self) -> usize {
        self.dataset
    }

    /// The graph's index in that dataset.
    pub fn index(&self) -> usize {
        self.index
    }
}

impl Leak {
    /// The name of the later split. Among several datasets it begins with the dataset's path.
    pub fn split(&self) -> &str {
        &self.split
    }

    /// The name of the earlier one.
    pub fn also_in(&self) -> &str {
        &self.also_in
    }

    /// The number of the later split's graphs that the earlier one has too.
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
