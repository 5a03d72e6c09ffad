//! The outcome of a diff.

use std::collections::BTreeMap;
use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use crate::{Change, DiffOptions, GroupBy, KernelGroup, Statistics, Verdict};

/// What became of each kernel between two runs, as [`diff`](crate::diff) finds it.
#[derive(Clone, Debug, Serialize)]
pub struct DiffReport {
    passed: bool,
    counts: BTreeMap<Verdict, u64>,
    total: Totals,
    exceeds_total_threshold: bool,
    skipped: u64,
    kernels: Vec<DiffRow>,
    #[serde(skip)]
    group_by: GroupBy,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(super) struct Totals {
    pub(super) base_ns: u128,
    pub(super) new_ns: u128,
}

/// One row of a [`DiffReport`].
#[derive(Clone, Debug, Serialize)]
pub struct DiffRow {
    #[serde(flatten)]
    group: KernelGroup,
    verdict: Verdict,
    base: Option<Statistics>,
    new: Option<Statistics>,
    mean_change: Option<Change>,
    median_change: Option<Change>,
}

impl DiffReport {
    pub(super) fn new(
        kernels: Vec<DiffRow>,
        total: Totals,
        skipped: u64,
        options: &DiffOptions,
    ) -> Self {
        let count = |verdict| kernels.iter().filter(|row| row.verdict == verdict).count() as u64;
        let growth = total.new_ns.saturating_sub(total.base_ns) as f64;
        let is_exceeded = |fraction| growth > fraction * total.base_ns as f64;
        let mut report = Self {
            passed: false,
            counts: Verdict::ALL.iter().map(|&v| (v, count(v))).collect(),
            total,
            exceeds_total_threshold: options.total_threshold.is_some_and(is_exceeded),
            skipped,
            kernels,
            group_by: options.group_by,
        };
        report.passed = report.count(Verdict::Slower) == 0
            && report.has_common_kernel()
            && !report.exceeds_total_threshold;
        report
    }

    /// No row is slower, the runs have a kernel in common, and the total is within its threshold.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// How many rows have this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts.get(&verdict).copied().unwrap_or(0)
    }

    /// Whether any row is in both runs. If none is, nothing was compared.
    pub fn has_common_kernel(&self) -> bool {
        self.kernels.iter().any(|row| row.mean_change.is_some())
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

    /// The rows, by growth in total time descending, then by name.
    pub fn kernels(&self) -> &[DiffRow] {
        &self.kernels
    }

    /// What sets the rows apart.
    pub fn group_by(&self) -> GroupBy {
        self.group_by
    }
}

impl DiffRow {
    pub(super) fn new(
        group: KernelGroup,
        base: Option<Statistics>,
        new: Option<Statistics>,
        options: &DiffOptions,
    ) -> Self {
        let (verdict, [mean_change, median_change]) = match (&base, &new) {
            (None, _) => (Verdict::Added, [None; 2]),
            (_, None) => (Verdict::Removed, [None; 2]),
            (Some(base), Some(new)) => {
                let changes = Change::both(base, new, options);
                let verdict = Verdict::of(changes, base.calls().min(new.calls()), options);
                (verdict, changes.map(Some))
            }
        };
        Self {
            group,
            verdict,
            base,
            new,
            mean_change,
            median_change,
        }
    }

    /// The kernel, and the launch size if rows are split by it.
    pub fn group(&self) -> &KernelGroup {
        &self.group
    }

    /// What became of it.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// Its durations in the base run, unless it was added.
    pub fn base_statistics(&self) -> Option<&Statistics> {
        self.base.as_ref()
    }

    /// Its durations in the new run, unless it was removed.
    pub fn new_statistics(&self) -> Option<&Statistics> {
        self.new.as_ref()
    }

    /// How its mean moved, if both runs have it.
    pub fn mean_change(&self) -> Option<&Change> {
        self.mean_change.as_ref()
    }

    /// How its median moved, if both runs have it.
    pub fn median_change(&self) -> Option<&Change> {
        self.median_change.as_ref()
    }

    /// Its total time in the new run minus that in the base run.
    pub fn growth_ns(&self) -> i128 {
        let total = |side: Option<Statistics>| side.map_or(0, |s| s.total_ns().cast_signed());
        total(self.new) - total(self.base)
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
