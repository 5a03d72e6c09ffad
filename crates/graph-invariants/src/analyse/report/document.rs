//! A report's fields, as they are stored.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use core_tensor::io::Shard;
use core_tensor::support::parse_json;
use core_tensor::{JsonFloat, Result};
use serde::{Deserialize, Serialize};

use super::{Finding, Sample, Tally};
use crate::Dataset;
use crate::analyse::flagged::{Flagged, IndexRanges, REPORT, REPORT_VERSION, read_report};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Document {
    version: u8,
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
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) num_unreadable: usize,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) num_other_class: usize,
    pub(super) total_nodes: u64,
    pub(super) total_edges: u64,
    pub(super) rss_mib_before_samples: f64,
    pub(super) rss_mib_after_samples: f64,
    pub(super) failure_counts: BTreeMap<String, usize>,
    pub(super) findings: Vec<Finding>,
    /// `None` in a report that does not list them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) flagged: Option<Vec<Flagged>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) warnings: Vec<String>,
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

/// Which part of which data one job's report covers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(super) part: Shard,
    pub(super) fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) legacy_fingerprint: Option<String>,
}

impl Part {
    pub(crate) fn new(part: Shard, dataset: &Dataset, legacy: Option<&Dataset>) -> Result<Self> {
        Ok(Self {
            part,
            fingerprint: dataset.fingerprint()?,
            legacy_fingerprint: legacy.map(Dataset::fingerprint).transpose()?,
        })
    }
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

impl Document {
    pub(super) fn new(run: Run<'_>, tally: Tally) -> Result<Self> {
        // Some fingerprints take a pass over the data, so only flagged graphs get one.
        let fingerprint = match &run.part {
            Some(part) => part.fingerprint.clone(),
            None if tally.num_failed > 0 => run.dataset.fingerprint()?,
            None => String::new(),
        };
        let report = Self {
            version: REPORT_VERSION,
            compact: run.dataset.resolved_path(),
            num_graphs: run.dataset.len(),
            legacy: run.legacy.and_then(Dataset::resolved_path),
            legacy_num_graphs: run.legacy.map(Dataset::len),
            shard: run.part,
            indices: run.indices,
            settings: run.settings,
            rss_mib_before_samples: run.memory_mib[0],
            rss_mib_after_samples: run.memory_mib[1],
            warnings: run.dataset.warnings().to_vec(),
            ..Self::default()
        };
        Ok(report.with_tally(tally, Some(fingerprint)))
    }

    /// Replaces the results, and the verdict that follows from them. Without the dataset's
    /// fingerprint, the report flags no graphs.
    pub(super) fn with_tally(self, tally: Tally, fingerprint: Option<String>) -> Self {
        let flagged = fingerprint.map(|fingerprint| {
            let graphs = IndexRanges::new(tally.failed);
            Vec::from_iter((tally.num_failed > 0).then_some(Flagged {
                fingerprint,
                graphs,
            }))
        });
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
            num_unreadable: tally.num_unreadable,
            num_other_class: tally.num_other_class,
            flagged,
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
            num_unreadable: self.num_unreadable,
            num_other_class: self.num_other_class,
            failed: self
                .flagged
                .iter()
                .flatten()
                .flat_map(|own| own.graphs.clone().into_ranges())
                .collect(),
            samples: std::mem::take(&mut self.samples),
            ..Tally::default()
        };
        tally.findings.extend(self.findings.drain(..));
        tally
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        parse_json(&read_report(path)?, REPORT)
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
