//! The outcome of a summary.

use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use super::copies::CopySummary;
use super::counters::CounterSummary;
use super::gpus::GpuSummary;
use super::processes::ProcessSummary;
use crate::analyse::usable::skipped_clause;
use crate::{GroupBy, KernelGroup, Statistics};

/// The totals that [`summary`](crate::summary) computed for each kernel, process, GPU and direction
/// of copying.
///
/// ```
/// use rocpd_compare::{CopyDirection, Profile, SummaryOptions, summary};
///
/// let profile = Profile::open("tests/fixtures/merged.db")?;
/// let report = summary(&profile, &SummaryOptions::new())?;
///
/// let top = &report.kernels()[0];
/// assert_eq!((top.group().name(), top.statistics().calls()), ("gemm_bf16_256x128", 9));
/// assert_eq!(top.percent().round(), 60.0);
///
/// let gpu = &report.gpus()[0];
/// assert_eq!(profile.processes()[gpu.process_index()].pid(), Some(100));
/// assert!(gpu.idle_ns() < gpu.span_ns() / 20);
/// assert_eq!(report.by_process()[0].dispatches(), 15);
///
/// let uploads = &report.copies()[0];
/// assert_eq!(uploads.direction(), Some(&CopyDirection::HostToDevice));
/// assert_eq!(uploads.bytes(), Some(3 << 20));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
pub struct SummaryReport {
    pub(super) processes: u64,
    pub(super) dispatches: u64,
    pub(super) total_ns: u128,
    pub(super) skipped: u64,
    pub(super) warnings: Vec<String>,
    pub(super) kernels: Vec<SummaryRow>,
    pub(super) gpus: Vec<GpuSummary>,
    pub(super) copies: Vec<CopySummary>,
    pub(super) by_process: Vec<ProcessSummary>,
    #[serde(skip)]
    pub(super) group_by: GroupBy,
}

/// One kernel of a [`SummaryReport`], with the statistics of its calls.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryRow {
    #[serde(flatten)]
    pub(super) group: KernelGroup,
    #[serde(flatten)]
    pub(super) statistics: Statistics,
    pub(super) percent: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) counters: Vec<CounterSummary>,
}

impl SummaryReport {
    /// Returns how many processes the profile has.
    pub fn processes(&self) -> u64 {
        self.processes
    }

    /// Returns how many dispatches were added up.
    pub fn dispatches(&self) -> u64 {
        self.dispatches
    }

    /// Returns the sum of the dispatches' durations. Kernels overlap, so it can exceed the run's
    /// wall time.
    pub fn total_ns(&self) -> u128 {
        self.total_ns
    }

    /// Returns how many dispatches were left out as invalid or nameless.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// Returns the rows, starting with the kernel that took the most time. Equal ones are sorted by
    /// name.
    pub fn kernels(&self) -> &[SummaryRow] {
        &self.kernels
    }

    /// Returns the busy and idle time of each GPU in each process, by process and then by GPU. A
    /// `kernel_stats.csv` gives none.
    pub fn gpus(&self) -> &[GpuSummary] {
        &self.gpus
    }

    /// Returns the memory copies of each direction, by total time descending.
    pub fn copies(&self) -> &[CopySummary] {
        &self.copies
    }

    /// Returns the totals of each process, by host, pid and the start of its first dispatch.
    pub fn by_process(&self) -> &[ProcessSummary] {
        &self.by_process
    }

    /// Returns a sentence for each thing that was left out or is doubtful. The [profile's
    /// warnings](crate::Profile::warnings) are among them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Returns how dispatches were grouped into rows.
    pub fn group_by(&self) -> GroupBy {
        self.group_by
    }
}

impl SummaryRow {
    /// Returns the kernel, and the launch size or process if rows are split by those.
    pub fn group(&self) -> &KernelGroup {
        &self.group
    }

    /// Returns the statistics of the durations of its calls.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// Returns its share of the report's total time, from 0 to 100.
    pub fn percent(&self) -> f64 {
        self.percent
    }

    /// Returns its hardware counters by name, if the profile was read with its
    /// [`counters`](crate::ReadOptions::counters).
    pub fn counters(&self) -> &[CounterSummary] {
        &self.counters
    }
}

impl fmt::Display for SummaryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "kernel time: {}, dispatches: {}, processes: {}{}",
            words::nanoseconds(self.total_ns as f64),
            words::count(self.dispatches),
            words::count(self.processes),
            skipped_clause(self.skipped),
        )
    }
}
