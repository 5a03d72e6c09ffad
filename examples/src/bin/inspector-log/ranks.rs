//! The command `ranks`.

use assay_examples::human::{counted, verdict};
use assay_examples::{Table, Verdict};
use core_tensor::Result;
use inspector_log::{ProcessActivity, RanksOptions, RanksReport};

use crate::input::{Filters, Paths, Set};
use crate::text::{MAX_SHOWN, list, microseconds, more, percent, show};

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

    /// Expect every rank only in communicators with this many collectives [default: 10]
    #[arg(long, value_name = "N")]
    min_collectives: Option<u64>,

    /// Fail if the newest record is older than this
    #[arg(long, value_name = "SECONDS")]
    max_silence: Option<f64>,

    /// The present, for --max-silence [default: the clock]
    #[arg(long, value_name = "UNIX_SECONDS")]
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
    pub(crate) fn run(self, json: bool) -> Result<Verdict> {
        let job = self.filters.job(&self.paths.logs()?)?;
        let report = job.ranks(&self.thresholds.options())?;
        show(&report, json, describe)?;
        Ok(report.passed().into())
    }
}

fn describe(report: &RanksReport) -> Vec<String> {
    let silence = report.silence_s().filter(|_| report.silent());
    let mismatches = format!("Size mismatches ({})", report.size_mismatch_count());
    let total = format!(
        "{}: {}; {} of {} had enough collectives to expect every rank",
        verdict(report.passed()),
        counted(report.processes().len() as u64, "process", "processes"),
        report.checked_communicators(),
        counted(report.communicators(), "communicator", "communicators"),
    );
    vec![
        last_operations(report.processes()),
        list("Missing ranks", report.missing()),
        list("Ended early", report.ended_early()),
        list("Conflicts", report.conflicts()),
        list(&mismatches, report.size_mismatches()),
        list(
            "Silent",
            silence.map(|age| format!("the newest record is {age:.0} s old")),
        ),
        total,
    ]
}

fn last_operations(processes: &[ProcessActivity]) -> String {
    let newest_us = processes
        .last()
        .map_or(0, ProcessActivity::last_timestamp_us);
    let mut table = Table::new([
        "host",
        "pid>",
        "communicator",
        "rank>",
        "last operation",
        "sn>",
        "before the newest>",
        "logged>",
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
