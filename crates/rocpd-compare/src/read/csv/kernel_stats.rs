//! A row of a `kernel_stats.csv`.

use core_tensor::{Error, Result};

use super::column::Column;
use super::row::Row;
use crate::model::KernelStats;

/// rocprofv3 squares a kernel's total in 64 bits, so beyond this its deviation is wrong.
const MAX_SQUARABLE_NS: u64 = u32::MAX as u64;

pub(super) fn read(row: &Row<'_>) -> Result<KernelStats> {
    let missing = |column: Column| Error::malformed(format_args!("{} is empty", column.heading()));
    let integer = |column| row.integer(column)?.ok_or_else(|| missing(column));
    let mut stats = KernelStats {
        name: row.name(),
        calls: integer(Column::Calls)?,
        total_ns: integer(Column::Total)?,
        min_ns: integer(Column::Min)?,
        max_ns: integer(Column::Max)?,
        stddev_ns: row
            .float(Column::StdDev)?
            .ok_or_else(|| missing(Column::StdDev))?,
    };
    if stats.name.is_empty() {
        return Err(missing(Column::PlainName));
    }
    if stats.calls == 0 {
        return Err(Error::malformed("Calls is 0"));
    }
    let is_possible = stats.stddev_ns.is_finite() && stats.stddev_ns >= 0.0;
    if !is_possible {
        stats.stddev_ns = largest_deviation(&stats);
    } else if stats.total_ns > MAX_SQUARABLE_NS {
        stats.stddev_ns = stats.stddev_ns.min(largest_deviation(&stats));
    }
    Ok(stats)
}

/// A spreadsheet's user may have added up the columns below the table, under any name. No kernel
/// can be taken for that row, since rocprofv3 lists the largest total first.
pub(super) fn drop_row_of_totals(rows: &mut Vec<KernelStats>) {
    let Some((last, others)) = rows.split_last() else {
        return;
    };
    let adds_up = |value: fn(&KernelStats) -> u64| {
        others.iter().map(value).fold(0, u64::saturating_add) == value(last)
    };
    let may_be_totals = others.len() > 1 || last.name.eq_ignore_ascii_case("total");
    if may_be_totals && adds_up(|row| row.calls) && adds_up(|row| row.total_ns) {
        rows.pop();
    }
}

/// The most that the minimum, mean and maximum allow, by the Bhatia-Davis inequality.
fn largest_deviation(stats: &KernelStats) -> f64 {
    let calls = stats.calls as f64;
    let mean = stats.total_ns as f64 / calls;
    let variance = (stats.max_ns as f64 - mean) * (mean - stats.min_ns as f64);
    (variance.max(0.0) * calls / (calls - 1.0).max(1.0)).sqrt()
}
