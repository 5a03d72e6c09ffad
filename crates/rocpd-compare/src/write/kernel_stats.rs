//! rocprofv3's `kernel_stats.csv`.

use std::io::{self, Write};

use super::cells::{CsvWriter, SIZE_HEADINGS};
use crate::{GroupBy, Result, SummaryReport, SummaryRow};

const HEADINGS: [&str; 8] = [
    "Name",
    "Calls",
    "TotalDurationNs",
    "AverageNs",
    "Percentage",
    "MinNs",
    "MaxNs",
    "StdDev",
];

impl SummaryReport {
    /// Writes the kernels' rows to `out` as rocprofv3's `kernel_stats.csv`. It buffers the output,
    /// and flushes it.
    ///
    /// Rows that are split by launch or process get further columns, after the usual eight.
    ///
    /// ```
    /// use rocpd_compare::{Profile, SummaryOptions, summary};
    ///
    /// let profile = Profile::open("tests/fixtures/results.db")?;
    /// let mut csv = Vec::new();
    /// summary(&profile, &SummaryOptions::new())?.write_csv(&mut csv)?;
    /// assert!(String::from_utf8_lossy(&csv).contains(r#""gemm_bf16_256x128",3,1230443,"#));
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if `out` fails.
    pub fn write_csv(&self, mut out: impl Write) -> Result<()> {
        let further: &[&str] = match self.group_by() {
            GroupBy::Name => &[],
            GroupBy::Launch => &SIZE_HEADINGS,
            GroupBy::Process => &["Host", "Pid"],
        };
        let mut csv = CsvWriter::new(&mut out, &[&HEADINGS, further].concat())?;
        for row in self.kernels() {
            write_row(&mut csv, row, self.group_by())?;
        }
        Ok(csv.finish()?)
    }
}

fn write_row(csv: &mut CsvWriter<'_>, row: &SummaryRow, group_by: GroupBy) -> io::Result<()> {
    let (group, times) = (row.group(), row.statistics());
    csv.texts(&[group.name()])?;
    csv.number(times.calls())?;
    csv.number(times.total_ns())?;
    csv.number(nanoseconds(times.mean_ns()))?;
    csv.number(percentage(row.percent()))?;
    csv.number(times.min_ns())?;
    csv.number(times.max_ns())?;
    csv.number(nanoseconds(times.stddev_ns()))?;
    match group_by {
        GroupBy::Name => {}
        GroupBy::Launch => {
            csv.size(group.workgroup())?;
            csv.size(group.grid())?;
        }
        GroupBy::Process => {
            csv.texts(&[group.host().unwrap_or_default()])?;
            csv.integers(&[group.pid()])?;
        }
    }
    csv.end_row()
}

fn nanoseconds(value: f64) -> String {
    match value {
        ..=0.01 => scientific(value, 8),
        _ => format!("{value:.6}"),
    }
}

fn percentage(value: f64) -> String {
    match value {
        ..=0.01 => scientific(value, 3),
        1.0.. => format!("{value:.2}"),
        _ => format!("{value:.4}"),
    }
}

/// C's `%.*e`, whose exponent has a sign and two digits.
fn scientific(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{mantissa}e{:+03}", exponent.parse().unwrap_or(0))
}
