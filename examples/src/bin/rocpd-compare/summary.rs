//! `rocpd-compare summary`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, left, note, right, stdout, warn, words};
use core_tensor::{Error, Result};
use rocpd_compare::{GroupBy, Profile, SummaryOptions, SummaryReport, summary};

use crate::input::Filters;
use crate::{labels, wall_time};

/// Show where the time went: kernels, idle GPUs, copies and counters
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  rocpd-compare summary profiles/ --top 10 --by launch
  rocpd-compare summary 4100_results.db --csv > kernel_stats.csv")]
pub(crate) struct Args {
    /// The files or folders of one run
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Show only the first N rows; totals still cover all
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// What sets rows apart
    #[arg(long, default_value = "name")]
    by: By,

    /// Print rocprofv3's kernel_stats.csv
    #[arg(long)]
    csv: bool,

    /// Leave out dispatches that are invalid or have no kernel name
    #[arg(long)]
    skip_invalid: bool,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Name,
    Launch,
    Process,
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        if common.json && self.csv {
            return Err(Error::invalid_argument("choose one of --csv and --json"));
        }
        let group_by = match self.by {
            By::Name => GroupBy::Name,
            By::Launch => GroupBy::Launch,
            By::Process => GroupBy::Process,
        };
        let mut reader = self.filters.reader(group_by != GroupBy::Launch)?;
        reader.options = reader.options.counters(!self.csv);
        let options = SummaryOptions::new()
            .group_by(group_by)
            .top(self.top.unwrap_or(usize::MAX))
            .skip_invalid(self.skip_invalid);
        let profile = reader.one(&self.paths)?;
        let report = summary(&profile, &options)?;
        if self.csv {
            if report.skipped() > 0 {
                note(&report);
            }
            report.write_csv(stdout())?;
        } else {
            common.show(&report, || text(&profile, &report))?;
        }
        warn(report.warnings());
        Ok(Verdict::Passed)
    }
}

fn text(profile: &Profile, report: &SummaryReport) -> String {
    let mut paragraphs = vec![kernels(report).to_string(), report.to_string()];
    let tables = [counters(report)]
        .into_iter()
        .chain(wall_time::tables(profile, report));
    paragraphs.extend(
        tables
            .filter(|table| !table.is_empty())
            .map(|table| table.to_string()),
    );
    paragraphs.join("\n\n")
}

fn kernels(report: &SummaryReport) -> Table {
    let headings = [
        right("share"),
        right("calls"),
        right("total"),
        right("mean"),
        right("median"),
        right("min"),
        right("max"),
        right("stddev"),
    ];
    let mut table = Table::new(
        headings
            .into_iter()
            .chain(labels::headings(report.group_by())),
    );
    let groups: Vec<_> = report.kernels().iter().map(|row| row.group()).collect();
    let labels = labels::cells(&groups, report.group_by());
    for (row, label) in report.kernels().iter().zip(labels) {
        let times = row.statistics();
        let counts = [
            format!("{:.2}%", row.percent()),
            words::count(times.calls()),
        ];
        let durations = [
            times.total_ns() as f64,
            times.mean_ns(),
            times.median_ns(),
            times.min_ns() as f64,
            times.max_ns() as f64,
            times.stddev_ns(),
        ];
        table.row(
            counts
                .into_iter()
                .chain(durations.map(duration))
                .chain(label),
        );
    }
    table
}

/// A `kernel_stats.csv` has no median.
fn duration(nanoseconds: f64) -> String {
    if nanoseconds.is_nan() {
        return "-".to_owned();
    }
    words::nanoseconds(nanoseconds)
}

fn counters(report: &SummaryReport) -> Table {
    let columns = [left("counter")]
        .into_iter()
        .chain(["calls", "mean", "min", "max"].map(right));
    let mut table = Table::new(columns.chain(labels::headings(report.group_by())));
    let groups: Vec<_> = report.kernels().iter().map(|row| row.group()).collect();
    for (row, label) in report
        .kernels()
        .iter()
        .zip(labels::cells(&groups, report.group_by()))
    {
        for counter in row.counters() {
            let start = [counter.name().to_owned(), words::count(counter.calls())];
            let values = [counter.mean(), counter.min(), counter.max()].map(counter_value);
            table.row(start.iter().chain(&values).chain(&label));
        }
    }
    table
}

/// Counters range from small ratios to billions of cycles.
fn counter_value(value: f64) -> String {
    match value {
        1e3..1e18 => words::count(value.round() as u64),
        _ if value.fract() == 0.0 => value.to_string(),
        _ if value.abs() < 0.01 => format!("{value:.2e}"),
        _ => format!("{value:.3}"),
    }
}
