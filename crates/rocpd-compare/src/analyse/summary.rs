//! Where the time went.

mod copies;
mod counters;
mod gpus;
mod processes;
mod report;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use self::copies::CopySummary;
pub use self::counters::CounterSummary;
pub use self::gpus::{Gap, GpuSummary};
pub use self::processes::ProcessSummary;
pub use self::report::{SummaryReport, SummaryRow};
use super::calls::{Calls, Grouping, Groups};
use super::groups::sizes_warning;
use crate::{GroupBy, Profile, Result};

/// The settings of [`summary`].
///
/// ```
/// use rocpd_compare::{GroupBy, Profile, SummaryOptions, summary};
///
/// // The three longest rows are the same kernel, once for each of the three ranks.
/// let options = SummaryOptions::new().group_by(GroupBy::Process).top(3);
/// let report = summary(&Profile::open("tests/fixtures/merged.db")?, &options)?;
/// let names: Vec<_> = report.kernels().iter().map(|row| row.group().name()).collect();
/// assert_eq!(names, ["gemm_bf16_256x128"; 3]);
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SummaryOptions {
    group_by: GroupBy,
    top: Option<usize>,
    skip_invalid: bool,
}

/// Tells where a run's time went, by adding up its dispatches by kernel, by process and by GPU, and
/// its copies by direction.
///
/// Records that repeat an id, as kernel replay writes them, count as separate executions.
///
/// ```
/// use rocpd_compare::{Dispatch, Process, Profile, SummaryOptions, summary};
///
/// let dispatches = [Dispatch::new(1, "gemm", 100, 400), Dispatch::new(2, "relu", 1000, 1100)];
/// let profile = Profile::from_processes([Process::new(dispatches)])?;
/// let report = summary(&profile, &SummaryOptions::new())?;
/// assert_eq!(report.kernels()[0].percent(), 75.0);
///
/// let gpu = &report.gpus()[0];
/// assert_eq!((gpu.busy_ns(), gpu.idle_ns()), (400, 600));
/// assert_eq!((gpu.gaps()[0].before(), gpu.gaps()[0].after()), ("gemm", "relu"));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
///
/// # Errors
/// Fails with [`FailedCheck`](crate::ErrorKind::FailedCheck) if there is no dispatch, or if one is
/// invalid or has no name and is not to be skipped. Fails with
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for grouping by launch if the profile was
/// read [`timings_only`](crate::ReadOptions::timings_only) or from a `kernel_stats.csv`.
pub fn summary(profile: &Profile, options: &SummaryOptions) -> Result<SummaryReport> {
    let grouping = Grouping {
        by: options.group_by,
        skip_invalid: options.skip_invalid,
        flattens_sizes: false,
        keeps_dispatches: profile.processes().iter().any(|p| !p.counters.is_empty()),
    };
    let groups = Groups::of(profile, grouping)?;
    let by_process = processes::summarise(profile, groups.rows.values().flatten());
    let total_ns: u128 = by_process.iter().map(ProcessSummary::total_ns).sum();

    let row = |(group, lists): (_, Vec<Calls<'_>>)| {
        let statistics = Calls::statistics(&lists);
        SummaryRow {
            group,
            statistics,
            percent: statistics.total_ns() as f64 / total_ns.max(1) as f64 * 100.0,
            counters: counters::summarise(profile, &lists),
        }
    };
    let mut kernels: Vec<_> = Vec::from_iter(groups.rows)
        .into_par_iter()
        .map(row)
        .collect();
    kernels.sort_unstable_by(|a, b| {
        (Reverse(a.statistics.total_ns()), &a.group)
            .cmp(&(Reverse(b.statistics.total_ns()), &b.group))
    });
    kernels.truncate(options.top.unwrap_or(usize::MAX));

    let mut warnings = profile.warnings().to_vec();
    warnings.extend(sizes_warning(profile, options.group_by));
    warnings.extend(copies::warning(profile));
    Ok(SummaryReport {
        processes: profile.processes().len() as u64,
        dispatches: by_process
            .iter()
            .map(ProcessSummary::dispatches)
            .fold(0, u64::saturating_add),
        total_ns,
        skipped: groups.skipped,
        warnings,
        kernels,
        gpus: gpus::summarise(profile, &by_process)?,
        copies: copies::summarise(profile),
        by_process,
        group_by: options.group_by,
    })
}

impl SummaryOptions {
    /// Creates options that give a row for every kernel name, and that make an invalid dispatch an
    /// error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether a kernel's row is split by launch size or by process. The default is
    /// [`GroupBy::Name`], which does not split it.
    #[must_use]
    pub fn group_by(mut self, group_by: GroupBy) -> Self {
        self.group_by = group_by;
        self
    }

    /// Keeps only this many rows, those with the most time. Totals and percentages still cover all
    /// kernels. By default all rows are kept.
    #[must_use]
    pub fn top(mut self, rows: usize) -> Self {
        self.top = Some(rows);
        self
    }

    /// Sets whether to leave out and count the dispatches that are invalid or have no name. By
    /// default they are an error.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.skip_invalid = skip_invalid;
        self
    }
}
