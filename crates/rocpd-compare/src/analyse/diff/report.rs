//! The outcome of a diff.

use std::collections::BTreeMap;
use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use super::options::DiffOptions;
use super::row::DiffRow;
use super::verdict::Verdict;
use crate::GroupBy;

/// The verdict of [`diff`](crate::diff), with a row for each kernel of the two runs.
///
/// ```
/// use rocpd_compare::{DiffOptions, Dispatch, Process, Profile, Verdict, diff};
///
/// let run = |ns: u64| {
///     let calls = (1..=5).map(|id| Dispatch::new(id, "gemm", id * 90_000, id * 90_000 + ns));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let report = diff(&run(50_000)?, &run(40_000)?, &DiffOptions::new())?;
/// assert!(report.passed());
/// assert_eq!((report.base_total_ns(), report.new_total_ns()), (250_000, 200_000));
///
/// let row = &report.kernels()[0];
/// assert_eq!((row.group().name(), row.verdict()), ("gemm", Verdict::Faster));
/// let mean = row.mean_change().expect("both runs have the kernel");
/// assert_eq!((mean.difference_ns(), mean.limit_ns()), (-10_000.0, 2500.0));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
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

    /// Returns whether no kernel is slower, the runs have a kernel in common, and the total is
    /// within its threshold.
    ///
    /// In a gate's [comparison](crate::GateReport::comparison), it returns the gate's verdict
    /// instead.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Returns how many rows have this verdict.
    pub fn count(&self, verdict: Verdict) -> u64 {
        self.counts.get(&verdict).copied().unwrap_or(0)
    }

    /// Returns whether any row is in both runs. If none is, nothing was compared.
    pub fn has_common_kernel(&self) -> bool {
        self.kernels.iter().any(|row| row.mean_change().is_some())
    }

    /// Returns whether the total grew by more than the [total
    /// threshold](DiffOptions::total_threshold).
    pub fn exceeds_total_threshold(&self) -> bool {
        self.exceeds_total_threshold
    }

    /// Returns the sum of the base run's durations.
    pub fn base_total_ns(&self) -> u128 {
        self.total.base_ns
    }

    /// Returns the sum of the new run's durations.
    pub fn new_total_ns(&self) -> u128 {
        self.total.new_ns
    }

    /// Returns how many dispatches of both runs were left out as invalid or nameless.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Returns a sentence for each thing that makes the comparison doubtful, such as different GPUs
    /// or missing work. The [warnings of both profiles](crate::Profile::warnings) are among them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns the rows, starting with the kernel whose total time grew most. Equal ones are sorted
    /// by name.
    pub fn kernels(&self) -> &[DiffRow] {
        &self.kernels
    }

    /// Returns how dispatches were grouped into rows.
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
