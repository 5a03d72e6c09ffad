//! What a run has found so far. Threads and jobs each keep one, and join them in order.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;

use core_tensor::escape_controls;
use serde::{Deserialize, Serialize};

use super::Sample;
use crate::Graph;

/// The most failing graphs that a run over all graphs lists.
const MAX_LISTED: usize = 1000;
/// Attribute names come from the data, so there may be any number of them.
const MAX_FINDINGS: usize = 1000;

#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub(super) num_checked: usize,
    pub(super) num_failed: usize,
    pub(super) num_inexact: usize,
    pub(super) num_unreadable: usize,
    pub(crate) num_other_class: usize,
    pub(super) failed: Vec<Range<usize>>,
    pub(super) total_nodes: u64,
    pub(super) total_edges: u64,
    pub(super) findings: Findings,
    pub(super) samples: Vec<Sample>,
}

#[derive(Debug, Default)]
pub(super) struct Findings(BTreeMap<(Problem, String), Finding>);

/// One way in which graphs fail, with the number of such graphs and the first of them.
///
/// It prints as one line. [`ValidateReport`](crate::ValidateReport) has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    problem: Problem,
    name: String,
    graphs: usize,
    first_graph: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    first_source: Option<String>,
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Problem {
    CheckFailed,
    CheckNotMade,
    ParityFailed,
    Unreadable,
}

impl Tally {
    pub(crate) fn count(&mut self, graph: &Graph, is_inexact: bool) {
        self.num_checked += 1;
        self.num_inexact += usize::from(is_inexact);
        self.total_nodes = self.total_nodes.saturating_add(graph.num_nodes() as u64);
        self.total_edges += graph.num_edges() as u64;
    }

    /// Takes in the details of a graph that was counted, or that could not be read.
    pub(crate) fn add(&mut self, sample: Sample, only_failures: bool) {
        if !sample.passed() {
            self.num_failed += 1;
            self.failed.push(sample.index()..sample.index() + 1);
        }
        if sample.error().is_some() {
            self.num_checked += 1;
            self.num_unreadable += 1;
        }
        self.findings.extend(Finding::all_in(&sample));
        if !only_failures || (!sample.passed() && self.samples.len() < MAX_LISTED) {
            self.samples.push(sample);
        }
    }

    /// Appends the tally of later graphs. The numbers may come from files, so sums saturate.
    pub(crate) fn join(mut self, later: Self, only_failures: bool) -> Self {
        self.num_checked = self.num_checked.saturating_add(later.num_checked);
        self.num_failed = self.num_failed.saturating_add(later.num_failed);
        self.num_inexact = self.num_inexact.saturating_add(later.num_inexact);
        self.total_nodes = self.total_nodes.saturating_add(later.total_nodes);
        self.total_edges = self.total_edges.saturating_add(later.total_edges);
        self.findings.extend(later.findings.0.into_values());
        self.num_unreadable = self.num_unreadable.saturating_add(later.num_unreadable);
        self.num_other_class = self.num_other_class.saturating_add(later.num_other_class);
        self.failed.extend(later.failed);
        self.samples.extend(later.samples);
        if only_failures {
            self.samples.truncate(MAX_LISTED);
        }
        self
    }
}

impl Findings {
    /// Adds the findings of later graphs. Keeping the first by name makes the result the same
    /// however the graphs are grouped.
    pub(super) fn extend(&mut self, later: impl IntoIterator<Item = Finding>) {
        for finding in later {
            self.0
                .entry((finding.problem, finding.name.clone()))
                .and_modify(|known| known.graphs = known.graphs.saturating_add(finding.graphs))
                .or_insert(finding);
            if self.0.len() > MAX_FINDINGS {
                self.0.pop_last();
            }
        }
    }

    /// The number of graphs in which a check is false.
    pub(super) fn failures_of(&self, check: &str) -> usize {
        let finding = self.0.get(&(Problem::CheckFailed, check.to_owned()));
        finding.map_or(0, |finding| finding.graphs)
    }

    pub(super) fn into_vec(self) -> Vec<Finding> {
        self.0.into_values().collect()
    }
}

impl Finding {
    /// Returns the name of the check, or of the attribute that fails parity.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns whether this is about parity, as opposed to a check that fails or cannot be made.
    pub fn is_parity(&self) -> bool {
        self.problem == Problem::ParityFailed
    }

    /// Returns the number of graphs that fail in this way.
    pub fn graphs(&self) -> usize {
        self.graphs
    }

    /// Returns the index of the first such graph, in the order in which they were checked.
    pub fn first_graph(&self) -> usize {
        self.first_graph
    }

    /// Returns the name of the first graph's own file, or its key in a dict of graphs.
    pub fn first_source(&self) -> Option<&str> {
        self.first_source.as_deref()
    }

    /// Returns a description of what is wrong in the first graph, and where.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    fn all_in(sample: &Sample) -> Vec<Self> {
        let finding = |problem, name: &str, detail: &dyn Display| Self {
            problem,
            name: name.to_owned(),
            graphs: 1,
            first_graph: sample.index(),
            first_source: sample.source().map(str::to_owned),
            detail: detail.to_string(),
        };
        if let Some(error) = sample.error() {
            return vec![finding(Problem::Unreadable, "unreadable", &error)];
        }
        let mut findings = Vec::new();
        for (name, failure) in sample.invariants().failures() {
            findings.push(finding(Problem::CheckFailed, name, failure));
        }
        for (name, _) in sample
            .invariants()
            .checks()
            .filter(|(_, holds)| holds.is_none())
        {
            let detail = "not checked: what it reads is missing or broken";
            findings.push(finding(Problem::CheckNotMade, name, &detail));
        }
        let records = sample
            .parity()
            .into_iter()
            .flat_map(|parity| parity.records());
        for (name, record) in records.filter(|(_, record)| !record.passed()) {
            findings.push(finding(Problem::ParityFailed, name, record));
        }
        findings
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.is_parity() { "parity of " } else { "" };
        write!(
            f,
            "{subject}{}: graph {}",
            escape_controls(&self.name),
            self.first_graph
        )?;
        if let Some(source) = &self.first_source {
            write!(f, " in {}", escape_controls(source))?;
        }
        if self.graphs > 1 {
            write!(f, " (and {} more)", self.graphs - 1)?;
        }
        write!(f, ": {}", escape_controls(&self.detail))
    }
}
