//! The report on a dataset.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use core_tensor::io::Shard;
use core_tensor::support::{in_file, words};
use serde::Serialize;

use super::document::Document;
use super::{Finding, Run, Sample, Tally};
use crate::Result;
use crate::analyse::scan::require_readable;

/// The verdict of [`validate`](crate::validate) on a dataset.
///
/// It prints as one line. Its JSON has the Python script's keys, and further ones that the
/// [guide](crate::guide#the-report) lists.
///
/// ```
/// use graph_invariants::{Dataset, Selection, ValidateOptions, validate};
///
/// let poses = Dataset::open("tests/fixtures/v1/docking")?;
/// let report = validate(&poses, &ValidateOptions::new().selection(Selection::all()))?;
/// report.require_readable()?;
/// assert_eq!((report.passed(), report.num_checked()), (false, 9));
/// assert!(report.failed_graphs().eq([4, 7]));
///
/// // A finding sums up one check over all graphs.
/// let finding = &report.findings()[1];
/// assert_eq!((finding.name(), finding.graphs(), finding.first_graph()), ("finite_values", 1, 7));
/// assert_eq!(finding.detail(), "x: node 5: found NaN, expected a finite number");
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct ValidateReport(pub(super) Document);

impl ValidateReport {
    /// Reads a report that [`save`](Self::save) wrote.
    ///
    /// ```
    /// use graph_invariants::{Shard, ValidateReport};
    ///
    /// let report = ValidateReport::open("tests/fixtures/v1/report-0.json")?;
    /// assert_eq!(report.shard(), Some(Shard::new(0, 2)?));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is not such a report, or comes from a later release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut report = in_file(path, || Document::open(path))?;
        report.path = Some(path.to_owned());
        Ok(Self(report))
    }

    /// Returns whether the dataset has graphs and every checked graph passes. With a legacy
    /// dataset, the two must also have the same length.
    pub fn passed(&self) -> bool {
        self.0.passed
    }

    /// Returns the length of the dataset.
    pub fn num_graphs(&self) -> usize {
        self.0.num_graphs
    }

    /// Returns the length of the legacy dataset, if there is one.
    pub fn legacy_num_graphs(&self) -> Option<usize> {
        self.0.legacy_num_graphs
    }

    /// Returns the part of the graphs that was checked, if this is one job's report.
    pub fn shard(&self) -> Option<Shard> {
        self.0.shard.as_ref().map(|part| part.part)
    }

    /// Returns the indices of the graphs that were sampled or listed, or `None` if all graphs or a
    /// shard of them were checked.
    pub fn indices(&self) -> Option<&[usize]> {
        self.0.indices.as_deref()
    }

    /// Returns the cutoff that the checks used.
    pub fn cutoff(&self) -> f64 {
        self.0.settings.cutoff
    }

    /// Returns the number of graphs that were checked.
    pub fn num_checked(&self) -> usize {
        self.0.num_checked
    }

    /// Returns the number of checked graphs that fail a check or parity.
    pub fn num_failed(&self) -> usize {
        self.0.num_failed
    }

    /// Returns the number of graphs that differ from their legacy graph in any bit, or `None` if
    /// there is no legacy dataset.
    pub fn num_inexact(&self) -> Option<usize> {
        self.0.num_inexact
    }

    /// Returns the number of compared graphs that are of another [class](crate::Graph::class) than
    /// their legacy graph, or have a NumPy array where it has a tensor. PyG batches them
    /// differently, but they do not fail parity.
    pub fn num_other_class(&self) -> usize {
        self.0.num_other_class
    }

    /// Returns the number of a folder's files that could not be read. Their graphs count as failed.
    pub fn num_unreadable(&self) -> usize {
        self.0.num_unreadable
    }

    /// Fails if a file could not be read. Use it to tell damaged files from broken graphs, since
    /// neither [passes](Self::passed).
    ///
    /// # Errors
    /// A file of a folder could not be read. The message names the first few.
    pub fn require_readable(&self) -> Result<()> {
        let unreadable = self
            .samples()
            .iter()
            .filter(|sample| sample.error().is_some());
        Ok(require_readable(
            self.num_unreadable(),
            unreadable.filter_map(Sample::source),
        )?)
    }

    /// Returns the index of every graph that failed, in ascending order, however many there are.
    pub fn failed_graphs(&self) -> impl Iterator<Item = usize> {
        let flagged = self
            .0
            .flagged
            .iter()
            .flatten()
            .flat_map(|own| own.graphs.iter());
        // A stored report may have only its samples.
        let samples = self
            .samples()
            .iter()
            .filter(|sample| self.0.flagged.is_none() && !sample.passed());
        flagged.chain(samples.map(Sample::index))
    }

    /// Returns a sentence for each thing in the dataset's files that is not a graph, and was left
    /// out.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// Returns the number of nodes in all checked graphs.
    pub fn total_nodes(&self) -> u64 {
        self.0.total_nodes
    }

    /// Returns the number of edges in all checked graphs.
    pub fn total_edges(&self) -> u64 {
        self.0.total_edges
    }

    /// Returns the name of each check, with the number of graphs that fail it.
    pub fn failure_counts(&self) -> &BTreeMap<String, usize> {
        &self.0.failure_counts
    }

    /// Returns a finding for each way in which graphs fail.
    ///
    /// The checks that fail come first, then those that could not be made, then the attributes that
    /// fail parity, and last `unreadable` for damaged files. Each of these groups is sorted by
    /// name.
    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
    }

    /// Returns the details of each graph that was sampled or listed. If all graphs were checked, it
    /// returns those of the first 1,000 that fail.
    pub fn samples(&self) -> &[Sample] {
        &self.0.samples
    }

    pub(crate) fn new(run: Run<'_>, tally: Tally) -> core_tensor::Result<Self> {
        Document::new(run, tally).map(Self)
    }
}

/// Prints one line, such as `FAILED: checked 9 of 9 graphs (171 nodes, 949 edges), 2 failed`.
impl Display for ValidateReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", words::verdict(self.passed()))?;
        if self.num_graphs() == 0 {
            return f.write_str("the dataset has no graphs");
        }
        if let Some(shard) = self.shard() {
            write!(f, "shard {shard}: ")?;
        }
        write!(
            f,
            "checked {} of {} graphs ({} nodes, {} edges), {} failed",
            words::count(self.num_checked()),
            words::count(self.num_graphs()),
            words::count(self.total_nodes()),
            words::count(self.total_edges()),
            words::count(self.num_failed()),
        )
    }
}
