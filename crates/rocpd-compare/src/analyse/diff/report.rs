//! The outcome of a diff.

use std::collections::BTreeMap;
use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use super::options::DiffOptions;
use super::row::DiffRow;
use super::verdict::Verdict;
use crate::GroupBy;

/// What became of each kernel between two runs, as [`diff`](crate::diff) finds it.
#[derive(Clone, Debug, Serialize)]
pub struct DiffReport {
    pub(in crate::analyse) passed: bool,
    counts: BTreeMap<Verdict, u64>,
    total: Totals,
    pub(in crate::analyse) exceeds_total_threshold: bool,
    skipped: u64,
    pub(in crate::analyse) warnings: Vec<String>,
    kernels: Vec<DiffRow>,
    #[serde(skip)]
    group_by: GroupBy,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Totals {
    base_ns: u128,
    new_ns: u128,
}

impl DiffReport {
    pub(in crate::analyse) fn new(
        kernels: Vec<DiffRow>,
        [base_ns, new_ns]: [u128; 2],
        skipped: u64,
        options: &DiffOptions,
    ) -> Self {
        let total = Totals { base_ns, new_ns };
        let count = |verdict| kernels.iter().filter(|row| row.verdict == verdict).count() as u64;
        let growth = total.new_ns.saturating_sub(total.base_ns) as f64;
        let is_exceeded = |fraction| growth > fraction * total.base_ns as f64;
        let mut report = Self {
            passed: false,
            counts: Verdict::ALL.iter().map(|&v| (v, count(v))).collect(),
            total,
            exceeds_total_threshold: options.total_threshold.is_some_and(is_exceeded),
            skipped,
            warnings: Vec::new(),
            kernels,
            group_by: options.group_by,
        };
        report.passed = report.count(Verdict::Slower) == 0
            && report.has_common_kernel()
            && !report.exceeds_total_threshold;
        report
    }

    /// No row is slower, the runs have a kernel in common, and the total is within its threshold.
    /// In a gate's [comparison](crate::GateReport::comparison), it is the gate's verdict.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// How many rows have this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts.get(&verdict).copied().unwrap_or(0)
    }

    /// Whether any row is in both runs. If none is, nothing was compared.
    pub fn has_common_kernel(&self) -> bool {
        self.kernels.iter().any(|row| row.mean_change().is_some())
    }

    /// Whether the total grew by more than the [total threshold](DiffOptions::total_threshold).
    pub fn exceeds_total_threshold(&self) -> bool {
        self.exceeds_total_threshold
    }

    /// The sum of the base run's durations.
    pub fn base_total_ns(&self) -> u128 {
        self.total.base_ns
    }

    /// The sum of the new run's durations.
    pub fn new_total_ns(&self) -> u128 {
        self.total.new_ns
    }

    /// How many dispatches of both runs were left out as invalid or nameless.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// What makes the comparison doubtful, such as different GPUs or missing work. This includes
    /// the [warnings of both profiles](crate::Profile::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The rows, by growth in total time descending, then by name.
    pub fn kernels(&self) -> &[DiffRow] {
        &self.kernels
    }

    /// What sets the rows apart.
    pub fn group_by(&self) -> GroupBy {
        self.group_by
    }

    /// The growth of the total, as a fraction of the base's.
    pub(crate) fn total_growth(&self) -> f64 {
        let Totals { base_ns, new_ns } = self.total;
        (new_ns as f64 - base_ns as f64) / base_ns.max(1) as f64
    }
}

impl fmt::Display for DiffReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} of {} slower, kernel time {} → {}",
            words::verdict(self.passed),
            words::count(self.count(Verdict::Slower)),
            words::counted(self.kernels.len(), "kernel"),
            words::nanoseconds(self.total.base_ns as f64),
            words::nanoseconds(self.total.new_ns as f64),
        )
    }
}
