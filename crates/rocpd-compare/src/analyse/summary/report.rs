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

/// Where a run's time went, as [`summary`](crate::summary) finds it.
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

/// One row of a [`SummaryReport`].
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
    /// How many processes the profile has.
    pub fn processes(&self) -> u64 {
        self.processes
    }

    /// How many dispatches were added up.
    pub fn dispatches(&self) -> u64 {
        self.dispatches
    }

    /// The sum of their durations. Kernels overlap, so it can exceed the run's wall time.
    pub fn total_ns(&self) -> u128 {
        self.total_ns
    }

    /// How many dispatches were left out as invalid or nameless.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// The rows, by total time descending, then by name.
    pub fn kernels(&self) -> &[SummaryRow] {
        &self.kernels
    }

    /// The busy and idle time of each GPU in each process, by process and then by GPU. A
    /// `kernel_stats.csv` gives none.
    pub fn gpus(&self) -> &[GpuSummary] {
        &self.gpus
    }

    /// The memory copies of each direction, by total time descending.
    pub fn copies(&self) -> &[CopySummary] {
        &self.copies
    }

    /// The totals of each process, by host, pid and the start of its first dispatch.
    pub fn by_process(&self) -> &[ProcessSummary] {
        &self.by_process
    }

    /// What was left out or is doubtful. This includes the
    /// [profile's warnings](crate::Profile::warnings).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What sets the rows apart.
    pub fn group_by(&self) -> GroupBy {
        self.group_by
    }
}

impl SummaryRow {
    /// The kernel, and the launch size or process if rows are split by those.
    pub fn group(&self) -> &KernelGroup {
        &self.group
    }

    /// The durations of its calls.
    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    /// Its share of the report's total time, from 0 to 100.
    pub fn percent(&self) -> f64 {
        self.percent
    }

    /// Its hardware counters by name, if the profile was read with its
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
