//! `rocpd-compare summary`.

use std::path::PathBuf;

use assay_examples::{Common, Table, Verdict, note, right, stdout, warn, words};
use core_tensor::{Error, Result};
use rocpd_compare::{GroupBy, Profile, SummaryOptions, SummaryReport, summary};

use crate::{input, labels};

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
        let reading = input::read_options().timings_only(group_by != GroupBy::Launch);
        let options = SummaryOptions::new()
            .group_by(group_by)
            .top(self.top.unwrap_or(usize::MAX))
            .skip_invalid(self.skip_invalid);
        let profile = Profile::open_all(&self.paths, &reading)?;
        warn(profile.warnings());
        let report = summary(&profile, &options)?;
        if self.csv {
            if report.skipped() > 0 {
                note(&report);
            }
            report.write_csv(stdout())?;
        } else {
            common.show(&report, || format!("{}\n\n{report}", table(&report)))?;
        }
        Ok(Verdict::Passed)
    }
}

fn table(report: &SummaryReport) -> Table {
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
                .chain(durations.map(words::nanoseconds))
                .chain(label),
        );
    }
    table
}
