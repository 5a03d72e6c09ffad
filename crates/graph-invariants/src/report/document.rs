//! A report's fields, as they are stored.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use core_tensor::JsonFloat;
use serde::{Deserialize, Serialize};

use super::{Finding, Part, Sample, Tally};
use crate::{Dataset, json_file};

const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Document {
    version: u64,
    pub(super) passed: bool,
    compact: Option<String>,
    pub(super) num_graphs: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    legacy: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) legacy_num_graphs: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    length_match: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) shard: Option<Part>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) indices: Option<Vec<usize>>,
    #[serde(flatten)]
    pub(super) settings: Settings,
    pub(super) num_checked: usize,
    pub(super) num_failed: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) num_inexact: Option<usize>,
    pub(super) total_nodes: u64,
    pub(super) total_edges: u64,
    pub(super) rss_mib_before_samples: f64,
    pub(super) rss_mib_after_samples: f64,
    pub(super) failure_counts: BTreeMap<String, usize>,
    pub(super) findings: Vec<Finding>,
    pub(super) samples: Vec<Sample>,
    /// The file that the report was read from.
    #[serde(skip)]
    pub(super) path: Option<PathBuf>,
}

/// Whatever, besides the data, decides a report's contents.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) atol: JsonFloat,
    pub(crate) rtol: JsonFloat,
    pub(crate) cutoff: f64,
    pub(crate) exact: bool,
    pub(crate) ignored: BTreeSet<String>,
    pub(crate) checks: BTreeSet<String>,
}

/// The circumstances of one validation.
pub(crate) struct Run<'a> {
    pub(crate) dataset: &'a Dataset,
    pub(crate) legacy: Option<&'a Dataset>,
    pub(crate) settings: Settings,
    pub(crate) part: Option<Part>,
    pub(crate) indices: Option<Vec<usize>>,
    /// The peak before the graphs were read, and after.
    pub(crate) memory_mib: [f64; 2],
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Document {
    pub(super) fn new(run: Run<'_>, tally: Tally) -> Self {
        let report = Self {
            version: VERSION,
            compact: resolved_path(run.dataset),
            num_graphs: run.dataset.len(),
            legacy: run.legacy.and_then(resolved_path),
            legacy_num_graphs: run.legacy.map(Dataset::len),
            shard: run.part,
            indices: run.indices,
            settings: run.settings,
            rss_mib_before_samples: run.memory_mib[0],
            rss_mib_after_samples: run.memory_mib[1],
            ..Self::default()
        };
        report.with_tally(tally)
    }

    /// Replaces the results, and the verdict that follows from them.
    pub(super) fn with_tally(self, tally: Tally) -> Self {
        let length_match = self.legacy_num_graphs.map(|len| len == self.num_graphs);
        let count = |check: &String| (check.clone(), tally.findings.failures_of(check));
        Self {
            passed: self.num_graphs > 0 && tally.num_failed == 0 && length_match != Some(false),
            length_match,
            num_checked: tally.num_checked,
            num_failed: tally.num_failed,
            num_inexact: length_match.map(|_| tally.num_inexact),
            total_nodes: tally.total_nodes,
            total_edges: tally.total_edges,
            failure_counts: self.settings.checks.iter().map(count).collect(),
            findings: tally.findings.into_vec(),
            samples: tally.samples,
            ..self
        }
    }

    /// Moves the results out, to be joined with those of other reports.
    pub(super) fn take_tally(&mut self) -> Tally {
        let mut tally = Tally {
            num_checked: self.num_checked,
            num_failed: self.num_failed,
            num_inexact: self.num_inexact.unwrap_or(0),
            total_nodes: self.total_nodes,
            total_edges: self.total_edges,
            samples: std::mem::take(&mut self.samples),
            ..Tally::default()
        };
        tally.findings.extend(self.findings.drain(..));
        tally
    }

    pub(super) fn parse(text: &[u8]) -> core_tensor::Result<Self> {
        let what = "report of graph-invariants";
        let Versioned { version } = json_file::parse(text, what)?;
        json_file::expect_version(version, VERSION, what)?;
        json_file::parse(text, what)
    }
}

fn resolved_path(dataset: &Dataset) -> Option<String> {
    let path = dataset.path()?;
    let resolved = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    Some(resolved.to_string_lossy().into_owned())
}
