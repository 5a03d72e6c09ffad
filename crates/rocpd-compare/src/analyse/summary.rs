//! Which kernels take the time.

use std::cmp::Reverse;
use std::fmt;

use core_tensor::support::words;
use serde::Serialize;

use super::groups::Groups;
use super::usable::skipped_clause;
use crate::{GroupBy, KernelGroup, Profile, Result, Statistics};

/// Settings of [`summary`].
#[derive(Clone, Debug, Default)]
pub struct SummaryOptions {
    group_by: GroupBy,
    top: Option<usize>,
    skip_invalid: bool,
}

/// The time that each kernel took, as [`summary`] finds it.
#[derive(Clone, Debug, Serialize)]
pub struct SummaryReport {
    processes: u64,
    dispatches: u64,
    total_ns: u128,
    skipped: u64,
    kernels: Vec<SummaryRow>,
    #[serde(skip)]
    group_by: GroupBy,
}

/// One row of a [`SummaryReport`].
#[derive(Clone, Debug, Serialize)]
pub struct SummaryRow {
    #[serde(flatten)]
    group: KernelGroup,
    #[serde(flatten)]
    statistics: Statistics,
    percent: f64,
}

/// Adds up a profile's dispatches by kernel. Records that repeat an id, as kernel replay writes
/// them, count as separate executions.
///
/// # Errors
/// [`FailedCheck`](crate::ErrorKind::FailedCheck) if there is no dispatch, or if one is invalid or
/// nameless and is not to be skipped. [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for
/// grouping by launch a profile that was read [`timings_only`](crate::ReadOptions::timings_only).
pub fn summary(profile: &Profile, options: &SummaryOptions) -> Result<SummaryReport> {
    let mut groups = Groups::of(profile, options.group_by, options.skip_invalid)?;
    let total_ns = groups.total_ns();
    let dispatches = groups.rows.iter().map(|(_, times)| times.calls()).sum();

    groups.rows.sort_unstable_by(|(a, a_times), (b, b_times)| {
        (Reverse(a_times.total_ns()), a).cmp(&(Reverse(b_times.total_ns()), b))
    });
    groups.rows.truncate(options.top.unwrap_or(usize::MAX));
    let row = |(group, statistics): (KernelGroup, Statistics)| SummaryRow {
        group,
        statistics,
        percent: statistics.total_ns() as f64 / total_ns.max(1) as f64 * 100.0,
    };
    Ok(SummaryReport {
        processes: profile.processes().len() as u64,
        dispatches,
        total_ns,
        skipped: groups.skipped,
        kernels: groups.rows.into_iter().map(row).collect(),
        group_by: options.group_by,
    })
}

impl SummaryOptions {
    /// Gives a row for every kernel name, and refuses invalid dispatches.
    pub fn new() -> Self {
        Self::default()
    }

    /// What sets rows apart.
    #[must_use]
    pub fn group_by(mut self, group_by: GroupBy) -> Self {
        self.group_by = group_by;
        self
    }

    /// Keeps only the first rows. Totals and percentages still cover all.
    #[must_use]
    pub fn top(mut self, rows: usize) -> Self {
        self.top = Some(rows);
        self
    }

    /// Leaves out and counts dispatches that are invalid or have no name, instead of failing.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.skip_invalid = skip_invalid;
        self
    }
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
