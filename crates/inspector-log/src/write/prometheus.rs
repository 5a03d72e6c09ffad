//! A job's verdicts and bandwidths, as a file for the textfile collector of Prometheus.

mod metrics;

use std::io::{self, Write};

use core_tensor::Result;

use self::metrics::{Labels, Metrics};
use super::FORMAT_VERSION;
use crate::{
    Group, GroupKey, Job, Process, RanksOptions, RanksReport, StragglersOptions, StragglersReport,
    SummaryOptions,
};

/// Returns the number of samples. All analyses come first, so that an error leaves `out` empty.
pub(super) fn write(
    job: &Job,
    stragglers: &StragglersOptions,
    ranks: &RanksOptions,
    out: &mut (dyn Write + Send),
) -> Result<u64> {
    let stragglers = job.stragglers_if_possible(stragglers)?.ok();
    let ranks = job.ranks(ranks)?;
    let by = [
        GroupKey::Op,
        GroupKey::SizeBand,
        GroupKey::NRanks,
        GroupKey::Nnodes,
    ];
    let with_waiting = job.summary(&SummaryOptions::new().by(by))?;
    let transfers = job.summary(&SummaryOptions::new().by(by).min_over_ranks(true))?;

    let mut metrics = Metrics::new(out);
    write_extent(&mut metrics, job, &ranks)?;
    write_verdicts(&mut metrics, stragglers.as_ref(), &ranks)?;
    if let Some(report) = &stragglers {
        write_stragglers(&mut metrics, report)?;
    }
    write_ranks(&mut metrics, &ranks)?;
    metrics.gauge(
        "bus_bandwidth_bytes_per_second",
        "Median bus bandwidth of all records, waiting included.",
        with_waiting.groups().iter().map(bandwidth),
    )?;
    metrics.gauge(
        "transfer_bus_bandwidth_bytes_per_second",
        "Median bus bandwidth of the rank that arrived last, and so did not wait.",
        transfers.groups().iter().map(bandwidth),
    )?;
    Ok(metrics.samples)
}

fn write_extent(metrics: &mut Metrics, job: &Job, ranks: &RanksReport) -> io::Result<()> {
    let newest_us = ranks
        .processes()
        .last()
        .map_or(0, |last| last.last_timestamp_us());
    let losses = job.losses();
    let figures = [
        (
            "export_version",
            "Version of this format.",
            f64::from(FORMAT_VERSION),
        ),
        (
            "records",
            "Records that were analysed.",
            job.records() as f64,
        ),
        (
            "processes",
            "Processes with a record.",
            ranks.processes().len() as f64,
        ),
        (
            "newest_record_timestamp_seconds",
            "Unix time of the newest record.",
            newest_us as f64 / 1e6,
        ),
        (
            "skipped_lines",
            "Invalid lines left out.",
            losses.skipped_lines() as f64,
        ),
        (
            "truncated_files",
            "Files that are cut off.",
            losses.truncated_files() as f64,
        ),
        (
            "dropped_records",
            "Records that the plugin dropped.",
            losses.dropped_records() as f64,
        ),
    ];
    figures
        .into_iter()
        .try_for_each(|(name, help, value)| metrics.single(name, help, value))
}

fn write_verdicts(
    metrics: &mut Metrics,
    stragglers: Option<&StragglersReport>,
    ranks: &RanksReport,
) -> io::Result<()> {
    let sample = |check, holds: bool| (Labels::default().with("check", check), f64::from(holds));
    let ranks_judged = ranks.checked_communicators() > 0 || !ranks.passed();
    metrics.gauge(
        "check_judged",
        "Whether there was enough data for the check.",
        [
            sample("stragglers", stragglers.is_some()),
            sample("ranks", ranks_judged),
        ],
    )?;
    let passed = [
        stragglers.map(|report| sample("stragglers", report.passed())),
        ranks_judged.then(|| sample("ranks", ranks.passed())),
    ];
    metrics.gauge(
        "check_passed",
        "Whether the check passed. Absent if it could not be made.",
        passed.into_iter().flatten(),
    )
}

fn write_stragglers(metrics: &mut Metrics, report: &StragglersReport) -> io::Result<()> {
    let stragglers = report.straggler_details().iter();
    metrics.gauge(
        "straggler_waiting_ratio",
        "Share of the time that the others wait for this process, at most.",
        stragglers.map(|one| (process_labels(one.process()), one.waiting_share())),
    )?;
    let hosts = report.hosts().iter();
    metrics.gauge(
        "slow_host",
        "A host whose processes are all stragglers.",
        hosts.map(|host| (Labels::default().with("host", host), 1.0)),
    )?;
    let links = report.slow_links().iter();
    metrics.gauge(
        "slow_link_ratio",
        "How many times as long the transfers of this process take as they should.",
        links.map(|link| (process_labels(link.process()), link.ratio())),
    )?;
    let comms = report.slow_communicators().iter().map(|slow| {
        let labels = comm_labels(slow.comm(), slow.comm_name());
        (
            labels.with("op", slow.op()).with("size", slow.size()),
            slow.ratio(),
        )
    });
    metrics.gauge(
        "slow_communicator_ratio",
        "How many times as long these transfers take as they should.",
        comms,
    )?;
    let stages = report.slow_stages().iter();
    metrics.gauge(
        "slow_stage_waiting_ratio",
        "Share of the time that the other stages wait for this one, at most.",
        stages.map(|stage| {
            (
                Labels::default().with("rank", stage.rank()),
                stage.waiting_share(),
            )
        }),
    )
}

fn write_ranks(metrics: &mut Metrics, report: &RanksReport) -> io::Result<()> {
    let missing = report.missing().iter();
    metrics.gauge(
        "missing_ranks",
        "Ranks of this communicator that have no record.",
        missing.map(|one| (comm_labels(one.comm(), one.comm_name()), one.count() as f64)),
    )?;
    let ended = report.ended_early().iter();
    metrics.gauge(
        "ended_early_seconds",
        "How long the job went on after the last record of this process.",
        ended.map(|end| (process_labels(end.process()), end.lag_s())),
    )?;
    let silent = report
        .silence_s()
        .map(|_| (Labels::default(), f64::from(report.silent())));
    metrics.gauge(
        "silent",
        "Whether the newest record is too old, if that was checked.",
        silent,
    )?;
    let behind = report.behind().iter();
    metrics.gauge(
        "behind_collectives",
        "How far this communicator of a silent job is behind its siblings.",
        behind.map(|one| {
            (
                comm_labels(one.comm(), one.comm_name()),
                one.collectives() as f64,
            )
        }),
    )
}

fn bandwidth(group: &Group) -> (Labels, f64) {
    let mut labels = Labels::default();
    for (key, value) in group.keys() {
        labels = labels.with(key.as_str(), value);
    }
    (labels, (group.busbw_gbs().p50() * 1e9).round())
}

fn process_labels(process: &Process) -> Labels {
    Labels::default()
        .with("host", process.host())
        .with("pid", process.pid())
}

fn comm_labels(id: &str, name: Option<&str>) -> Labels {
    Labels::default()
        .with("comm", id)
        .with("comm_name", name.unwrap_or_default())
}
