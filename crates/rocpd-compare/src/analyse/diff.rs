//! Whether a kernel got slower between two runs.

mod change;
mod comparison;
pub(super) mod missing_work;
mod options;
mod report;
mod row;
mod verdict;
pub(super) mod warnings;

use std::cmp::Reverse;

use rayon::prelude::*;

pub use self::change::Change;
pub(super) use self::change::{Changes, SIGNIFICANCE, weightiest};
pub(super) use self::comparison::{Comparison, Kernel};
pub use self::options::DiffOptions;
pub(super) use self::options::require_limit;
pub use self::report::DiffReport;
pub use self::row::DiffRow;
pub use self::verdict::Verdict;
use crate::{Profile, Result, Statistics};

/// Compares the durations of each kernel in the run `new` with those in the run `base`.
///
/// A kernel is judged by its mean and by its median, since one warm-up call can hide a change from
/// the mean, and many small launches can hide one from the median. To count as a change, either
/// must move by more than the largest of three limits: the [threshold](DiffOptions::threshold)
/// times its base value, [`min_ns`](DiffOptions::min_ns), and three times the [standard
/// error](Change::error_ns).
///
/// The standard error describes noise within a run. The threshold has to cover what differs between
/// runs, such as clocks and temperature.
///
/// A diff judges kernels one by one, so it passes a run whose total grew or that ended early, and
/// only [warns](DiffReport::warnings) of that. For a check in CI use [`gate`](crate::gate), which
/// also judges the whole run.
///
/// ```
/// use rocpd_compare::{DiffOptions, Dispatch, Process, Profile, Verdict, diff};
///
/// let run = |ns: u64| {
///     let calls = (1..=5).map(|id| Dispatch::new(id, "gemm", id * 90_000, id * 90_000 + ns));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let report = diff(&run(50_000)?, &run(60_000)?, &DiffOptions::new())?;
/// assert_eq!(report.kernels()[0].verdict(), Verdict::Slower);
/// assert_eq!(report.kernels()[0].growth_ns(), 50_000);
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
///
/// # Errors
/// Fails with [`FailedCheck`](crate::ErrorKind::FailedCheck) if a run has no dispatch, or has one
/// that is invalid or has no name and is not to be skipped. Fails with
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a limit that is negative or not
/// finite, for grouping by process, and for grouping by launch if the launch sizes were not read.
pub fn diff(base: &Profile, new: &Profile, options: &DiffOptions) -> Result<DiffReport> {
    let profiles = [base, new];
    let comparison = Comparison::new(profiles, options, false)?;
    let row = |kernel: &Kernel<'_>| {
        let [base, new] = kernel.sides.each_ref().map(Vec::from_iter);
        DiffRow::new(&kernel.group, [&base, &new], options, |base, new| {
            Changes::between(base, new, options)
        })
    };
    let mut rows: Vec<_> = comparison.kernels.par_iter().map(row).collect();
    // The sort is stable, so equal growth stays in order of name.
    rows.sort_by_key(|row| Reverse(row.growth_ns()));

    let total = |side: fn(&DiffRow) -> Option<&Statistics>| {
        rows.iter().filter_map(side).map(Statistics::total_ns).sum()
    };
    let totals = [
        total(DiffRow::base_statistics),
        total(DiffRow::new_statistics),
    ];
    let mut report = DiffReport::new(rows, totals, comparison.skipped, options);
    report.warnings = warnings::common(profiles, options, &report);
    if report.passed() {
        report
            .warnings
            .extend(warnings::unjudged(profiles, options, &report));
    }
    Ok(report)
}
