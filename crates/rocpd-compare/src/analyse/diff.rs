//! Whether a kernel got slower between two runs.

mod options;
mod report;
mod rule;

use std::cmp::Reverse;
use std::collections::BTreeMap;

pub use self::options::DiffOptions;
use self::report::Totals;
pub use self::report::{DiffReport, DiffRow};
pub use self::rule::{Change, Verdict};
use super::groups::Groups;
use crate::{Profile, Result, Statistics};

/// Compares the durations of each kernel in two runs.
///
/// A kernel is judged by its mean and by its median, since one warm-up call can hide a change from
/// the mean, and many small launches can hide one from the median. Each must move by more than the
/// largest of three limits to count: the [threshold](DiffOptions::threshold) times its base value,
/// [`min_ns`](DiffOptions::min_ns), and three times the [standard error](Change::error_ns).
///
/// The errors describe noise within a run. The threshold has to cover what differs between runs,
/// such as clocks and temperature.
///
/// # Errors
/// As for [`summary`](crate::summary), on either side; or
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a limit that is negative or not
/// finite, and for grouping by process.
pub fn diff(base: &Profile, new: &Profile, options: &DiffOptions) -> Result<DiffReport> {
    options.validate()?;
    let groups = |profile| Groups::of(profile, options.group_by, options.skip_invalid);
    let (base, new) = rayon::join(|| groups(base), || groups(new));
    let (base, new) = (base?, new?);

    let totals = Totals {
        base_ns: base.total_ns(),
        new_ns: new.total_ns(),
    };
    let skipped = base.skipped + new.skipped;
    Ok(DiffReport::new(
        rows(base, new, options),
        totals,
        skipped,
        options,
    ))
}

fn rows(base: Groups, new: Groups, options: &DiffOptions) -> Vec<DiffRow> {
    let mut sides: BTreeMap<_, [Option<Statistics>; 2]> = BTreeMap::new();
    for (side, groups) in [base, new].into_iter().enumerate() {
        for (group, statistics) in groups.rows {
            sides.entry(group).or_default()[side] = Some(statistics);
        }
    }
    let row = |(group, [base, new]): (_, [_; 2])| DiffRow::new(group, base, new, options);
    let mut rows: Vec<_> = sides.into_iter().map(row).collect();
    // The sort is stable, so equal growth stays in order of name.
    rows.sort_by_key(|row| Reverse(row.growth_ns()));
    rows
}
