//! `rocpd-compare summary`.

use std::path::PathBuf;

use assay_examples::{Table, Verdict, human, print, print_json};
use core_tensor::{Error, Result};
use rocpd_compare::{GroupBy, Profile, SummaryOptions, SummaryReport, summary};

use crate::labels;

/// Show which kernels take the time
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
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    Name,
    Launch,
    Process,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<Verdict> {
    if json && args.csv {
        return Err(Error::invalid_argument("choose one of --csv and --json"));
    }
    let group_by = match args.by {
        By::Name => GroupBy::Name,
        By::Launch => GroupBy::Launch,
        By::Process => GroupBy::Process,
    };
    let reading = crate::read_options().timings_only(group_by != GroupBy::Launch);
    let options = SummaryOptions::new()
        .group_by(group_by)
        .top(args.top.unwrap_or(usize::MAX))
        .skip_invalid(args.skip_invalid);
    let report = summary(&Profile::open_all(&args.paths, &reading)?, &options)?;
    if json {
        print_json(&report)?;
    } else if args.csv {
        crate::note_skipped(report.skipped());
        crate::print_csv(|out| report.write_csv(out))?;
    } else {
        print(format_args!("{}\n\n{}", table(&report), totals(&report)))?;
    }
    Ok(Verdict::Passed)
}

fn table(report: &SummaryReport) -> Table {
    let headings = [
        "share>", "calls>", "total>", "mean>", "median>", "min>", "max>", "stddev>",
    ];
    let mut table = Table::new(headings.iter().chain(labels::headings(report.group_by())));
    let groups: Vec<_> = report.kernels().iter().map(|row| row.group()).collect();
    let labels = labels::cells(&groups, report.group_by());
    for (row, label) in report.kernels().iter().zip(labels) {
        let times = row.statistics();
        let counts = [
            format!("{:.2}%", row.percent()),
            human::count(times.calls()),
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
                .chain(durations.map(human::nanoseconds))
                .chain(label),
        );
    }
    table
}

fn totals(report: &SummaryReport) -> String {
    format!(
        "kernel time: {}, dispatches: {}, processes: {}{}",
        human::nanoseconds(report.total_ns() as f64),
        human::count(report.dispatches()),
        human::count(report.processes()),
        crate::skipped_clause(report.skipped()),
    )
}
