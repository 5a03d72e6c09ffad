//! The command `ranks`.

use assay_examples::words::{microseconds, percent};
use assay_examples::{Common, Table, Verdict, left, right};
use core_tensor::Result;
use inspector_log::{ProcessActivity, RanksOptions, RanksReport};

use crate::input::{Filters, Paths, Set};
use crate::text::{MAX_SHOWN, list, more, paragraphs};
use crate::time::{parse_length, parse_time};

/// Find missing ranks, logs that end early and hung jobs
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  inspector-log ranks logs/ --max-silence 300")]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    #[command(flatten)]
    thresholds: Thresholds,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Debug, clap::Args)]
#[group(id = "ranks")]
#[command(about = None, long_about = None, next_help_heading = "Missing and silent ranks")]
pub(crate) struct Thresholds {
    /// A log ended early if its communicator goes on for longer than this [default: 60]
    #[arg(long, value_name = "SECONDS")]
    max_lag: Option<f64>,

    /// ...and for at least this many collectives [default: 10]
    #[arg(long, value_name = "N")]
    min_later: Option<u64>,

    /// Miss ranks only in communicators with this many operations [default: 10]
    #[arg(long, value_name = "N")]
    min_collectives: Option<u64>,

    /// Fail if the newest record is older than this, in seconds or as in 5m
    #[arg(long, value_name = "LENGTH", value_parser = parse_length)]
    max_silence: Option<f64>,

    /// The present, for --max-silence [default: the clock]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    now: Option<f64>,
}

impl Thresholds {
    pub(crate) fn options(&self) -> RanksOptions {
        RanksOptions::new()
            .set(self.max_lag, RanksOptions::max_lag)
            .set(self.min_later, RanksOptions::min_later)
            .set(self.min_collectives, RanksOptions::min_collectives)
            .set(self.max_silence, RanksOptions::max_silence)
            .set(self.now, RanksOptions::now)
    }
}

impl Args {
    pub(crate) fn run(self, common: &Common) -> Result<Verdict> {
        let job = self.filters.job(&self.paths.logs()?)?;
        let report = job.ranks(&self.thresholds.options())?;
        common.show(&report, || describe(&report))?;
        Ok(report.passed().into())
    }
}

fn describe(report: &RanksReport) -> String {
    let silence = report.silence_s().filter(|_| report.silent());
    let mismatches = format!("Size mismatches ({})", report.size_mismatch_count());
    paragraphs([
        last_operations(report.processes()),
        list("Missing ranks", report.missing()),
        list("Ended early", report.ended_early()),
        list("Conflicts", report.conflicts()),
        list(&mismatches, report.size_mismatches()),
        list(
            "Silent",
            silence.map(|age| format!("the newest record is {age:.0} s old")),
        ),
        list(
            "Behind, and so probably where the job hangs",
            report.behind(),
        ),
        list(
            "Not checked",
            report
                .silence_s()
                .is_none()
                .then_some("whether the job hangs; give --max-silence"),
        ),
        report.to_string(),
    ])
}

fn last_operations(processes: &[ProcessActivity]) -> String {
    let newest_us = processes
        .last()
        .map_or(0, ProcessActivity::last_timestamp_us);
    let mut table = Table::new([
        left("host"),
        right("pid"),
        left("communicator"),
        right("rank"),
        left("last operation"),
        right("sn"),
        right("before the newest"),
        right("logged"),
    ]);
    for activity in processes.iter().take(MAX_SHOWN) {
        for last in activity.communicators() {
            table.row([
                activity.process().host().to_owned(),
                activity.process().pid().to_string(),
                last.comm_name().unwrap_or(last.comm()).to_owned(),
                last.rank().to_string(),
                last.op().to_owned(),
                last.sn().to_string(),
                microseconds((newest_us - last.timestamp_us()) as f64),
                last.logged_share().map_or("-".to_owned(), percent),
            ]);
        }
    }
    let rest = more(processes.len().saturating_sub(MAX_SHOWN));
    format!("Processes, the first to fall silent first (each by its host's clock):\n{table}{rest}")
}
