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

/// What [`validate`](crate::validate) found. It serialises with the Python script's keys, and more.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct ValidateReport(pub(super) Document);

impl ValidateReport {
    /// Reads a report that [`save`](Self::save) wrote.
    ///
    /// # Errors
    /// The file cannot be read, is no such report, or comes from a later release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut report = in_file(path, || Document::open(path))?;
        report.path = Some(path.to_owned());
        Ok(Self(report))
    }

    /// Whether the dataset has graphs, as many as the legacy one, and none of those checked fails.
    pub fn passed(&self) -> bool {
        self.0.passed
    }

    /// The length of the dataset.
    pub fn num_graphs(&self) -> usize {
        self.0.num_graphs
    }

    /// The length of the legacy dataset, if there is one.
    pub fn legacy_num_graphs(&self) -> Option<usize> {
        self.0.legacy_num_graphs
    }

    /// The part of the graphs that was checked, if this is one job's report.
    pub fn shard(&self) -> Option<Shard> {
        self.0.shard.as_ref().map(|part| part.part)
    }

    /// The graphs that were sampled or listed. `None` for all graphs, or a shard of them.
    pub fn indices(&self) -> Option<&[usize]> {
        self.0.indices.as_deref()
    }

    /// The cutoff that the checks used.
    pub fn cutoff(&self) -> f64 {
        self.0.settings.cutoff
    }

    /// The number of graphs that were checked.
    pub fn num_checked(&self) -> usize {
        self.0.num_checked
    }

    /// The number of them that fail a check or parity.
    pub fn num_failed(&self) -> usize {
        self.0.num_failed
    }

    /// With a legacy dataset, the number of compared graphs that are not the same bit for bit.
    pub fn num_inexact(&self) -> Option<usize> {
        self.0.num_inexact
    }

    /// The number of compared graphs that are of another [class](crate::Graph::class) than their
    /// legacy graph, or have a NumPy array where it has a tensor. PyG batches them differently, but
    /// they do not fail parity.
    pub fn num_other_class(&self) -> usize {
        self.0.num_other_class
    }

    /// The number of a folder's files that could not be read. Their graphs count as failed.
    pub fn num_unreadable(&self) -> usize {
        self.0.num_unreadable
    }

    /// Turns files that could not be read into an error, for callers that tell damaged files from
    /// broken graphs.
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

    /// The index of every graph that failed, in ascending order, however many there are.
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

    /// What the dataset's files hold besides graphs, in words for people.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The nodes of all checked graphs.
    pub fn total_nodes(&self) -> u64 {
        self.0.total_nodes
    }

    /// The edges of all checked graphs.
    pub fn total_edges(&self) -> u64 {
        self.0.total_edges
    }

    /// For each check, the number of graphs in which it is false.
    pub fn failure_counts(&self) -> &BTreeMap<String, usize> {
        &self.0.failure_counts
    }

    /// A summary: each check that fails, each that cannot be made, each attribute that fails
    /// parity, and `unreadable` for damaged files, in that order and then by name.
    pub fn findings(&self) -> &[Finding] {
        &self.0.findings
    }

    /// Each graph that was sampled or listed. Of all graphs, only the first 1,000 that fail.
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
