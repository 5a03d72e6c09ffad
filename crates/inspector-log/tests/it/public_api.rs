//! Uses the whole public API, which later releases must keep. Only ever add to this file.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;

use inspector_log::{
    CommType, CompareOptions, CompareReport, Conflict, CountReport, EarlyEnd, Error, ErrorKind,
    ExportFormat, ExportOptions, ExportReport, Group, GroupChange, GroupKey, Job, KeyValue,
    LastOperation, LateRank, LineError, Logs, Losses, MissingRanks, Monitor, Position, Process,
    ProcessActivity, Progress, RanksOptions, RanksReport, ReadOptions, Reader, Record,
    RecordBuilder, Result, Shard, SizeMismatch, SlowCommunicator, Statistics, StragglersOptions,
    StragglersReport, SummaryOptions, SummaryReport, TimingSource, Unit, Unjudged, UnmatchedGroup,
    ValidateOptions, ValidateReport, compare, count, export, export_to_file, validate,
};
use serde::Serialize;

use crate::support::{comm, fixture, folder, job, line};

/// Fails to compile unless the type is a plain value with these methods.
macro_rules! value {
    ($type:ty $(: $extra:path)? { $($method:ident -> $result:ty),* $(,)? }) => {
        const _: () = {
            const fn is_value<T: Clone + Debug + Send + Sync + Serialize $(+ $extra)?>() {}
            is_value::<$type>();
            $(let _: fn(&$type) -> $result = <$type>::$method;)*
        };
    };
}

value!(Record {
    comm -> &str, comm_name -> Option<&str>, rank -> u64, n_ranks -> u64, nnodes -> u64,
    comm_type -> CommType, process -> &Process, format_version -> &str, git_rev -> Option<&str>,
    rec_mechanism -> &str, op -> &str, algo -> Option<&str>, proto -> Option<&str>, sn -> u64,
    peer -> Option<u64>, size -> u64, time_us -> u64, timing_source -> TimingSource,
    algobw_gbs -> f64, busbw_gbs -> f64, timestamp_us -> u64, kernel_start_us -> Option<u64>,
});
value!(Process: Display { host -> &str, pid -> u64 });
value!(Losses: Display {
    skipped_lines -> u64, truncated_files -> u64, dropped_records -> u64, is_empty -> bool,
});
value!(ValidateReport {
    passed -> bool, files -> u64, records -> u64, errors -> &[LineError], error_count -> u64,
    truncated_files -> u64, dropped_records -> u64, bandwidth_mismatches -> u64,
});
value!(LineError: Display { file -> &Path, line -> Option<u64>, message -> &str });
value!(CountReport { count -> u64, losses -> Losses });
value!(SummaryReport {
    records -> u64, unmeasured -> u64, unmatched -> u64, losses -> Losses, by -> &[GroupKey],
    groups -> &[Group],
});
value!(Group {
    keys -> &[(GroupKey, KeyValue)], count -> u64, total_bytes -> u128, total_time_us -> u128,
    bytes_share -> f64, time_share -> f64, exec_time_us -> &Statistics, algobw_gbs -> &Statistics,
    busbw_gbs -> &Statistics,
});
value!(KeyValue: Display { as_u64 -> Option<u64>, as_str -> Option<&str> });
value!(Statistics {
    min -> f64, max -> f64, mean -> f64, std -> Option<f64>, p1 -> f64, p5 -> f64, p25 -> f64,
    p50 -> f64, p75 -> f64, p95 -> f64, p99 -> f64,
});
value!(StragglersReport {
    passed -> bool, stragglers -> &[Process], delayed -> &[Process], hosts -> &[String],
    late -> &[LateRank], slow_communicators -> &[SlowCommunicator], judged_ranks -> u64,
    compared_communicators -> u64, unjudged -> &[Unjudged], losses -> Losses,
});
value!(LateRank: Display {
    comm -> &str, comm_name -> Option<&str>, rank -> u64, process -> &Process, score -> f64,
    standard_error -> f64, lateness_us -> f64, instances -> u64,
});
value!(SlowCommunicator: Display {
    comm -> &str, comm_name -> Option<&str>, op -> &str, size -> u64, ratio -> f64,
    hosts -> &[String], median_us -> f64, siblings_us -> f64, instances -> u64,
});
value!(Unjudged: Display {
    comm -> &str, comm_name -> Option<&str>, n_ranks -> u64, judged_ranks -> u64,
    link_compared -> bool,
});
value!(RanksReport {
    passed -> bool, missing -> &[MissingRanks], ended_early -> &[EarlyEnd],
    conflicts -> &[Conflict], size_mismatches -> &[SizeMismatch], size_mismatch_count -> u64,
    silent -> bool, silence_s -> Option<f64>, communicators -> u64, checked_communicators -> u64,
    losses -> Losses, processes -> &[ProcessActivity],
});
value!(MissingRanks: Display {
    comm -> &str, comm_name -> Option<&str>, ranks -> &[u64], count -> u64,
});
value!(EarlyEnd: Display {
    process -> &Process, comm -> &str, comm_name -> Option<&str>, rank -> u64, leader -> u64,
    later_collectives -> u64, lag_s -> f64,
});
value!(Conflict: Display { comm -> &str, comm_name -> Option<&str>, reason -> &str });
value!(SizeMismatch: Display {
    comm -> &str, comm_name -> Option<&str>, op -> &str, sn -> u64, sizes -> &[u64],
});
value!(ProcessActivity {
    process -> &Process, last_timestamp_us -> u64, communicators -> &[LastOperation],
});
value!(LastOperation {
    comm -> &str, comm_name -> Option<&str>, rank -> u64, op -> &str, sn -> u64,
    timestamp_us -> u64, logged_share -> Option<f64>,
});
value!(CompareReport {
    passed -> bool, regressions -> &[GroupChange], improvements -> &[GroupChange],
    unchanged -> &[GroupChange], unmatched -> &[UnmatchedGroup], losses -> Losses,
});
value!(GroupChange: Display {
    op -> &str, size -> u64, n_ranks -> u64, nnodes -> u64, ratio -> f64,
    transfer_ratio -> Option<f64>, base_us -> f64, new_us -> f64,
});
value!(UnmatchedGroup: Display {
    op -> &str, size -> u64, n_ranks -> u64, nnodes -> u64, base_count -> u64, new_count -> u64,
});
value!(ExportReport {
    records -> u64, rows -> u64, left_out -> u64, approximate -> u64, losses -> Losses,
});

fn shareable<T: Send + Sync + Debug>(value: T) -> T {
    value
}

fn monitor() -> Monitor {
    Monitor::new(|progress: Progress| match progress.unit() {
        Unit::Bytes => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    })
}

#[test]
fn reading() -> Result<()> {
    let path = fixture("v4.0-verbose.log");
    let mut reader: Reader<File> = shareable(Reader::open(&path)?).require_trace(true);
    let first: Record = reader.next().unwrap()?;
    assert!(reader.losses().is_empty());
    assert_eq!(serde_json::to_value(&first).unwrap()["coll_sn"], 7);
    assert_eq!(
        Reader::from_reader(line().as_bytes())?.next().transpose()?,
        Record::parse(line())?
    );
    assert!(Record::parse_verbose(line()).is_err());

    let logs = shareable(Logs::find([&path])?);
    logs.check_output("elsewhere.csv")?;
    assert_eq!(logs.paths().len(), 1);
    let options = ValidateOptions::new()
        .require_trace(true)
        .live(true)
        .strict(true);
    assert!(validate(&logs, &options.shard(Shard::default()).monitor(monitor()))?.passed());

    let options = ReadOptions::new()
        .skip_invalid(true)
        .coll("Send")
        .comm("0x1f")
        .host("node-a");
    let options = options
        .min_size(1)
        .max_size(u64::MAX)
        .skip_first(1)
        .since(0.0)
        .until(2e9);
    assert_eq!(
        count(&Logs::from_reader(File::open(&path)?), &options)?.count(),
        1
    );
    let job = shareable(Job::read(&Logs::open(&path)?, &options.monitor(monitor()))?).clone();
    assert_eq!(
        (job.records(), job.processes().len(), job.losses()),
        (1, 1, Losses::default())
    );
    Ok(())
}

#[test]
fn building() -> Result<()> {
    let builder = RecordBuilder::new("Send")
        .comm("a", 2, 1)
        .comm_name("pp")
        .rank(1)
        .peer(0);
    let builder = builder
        .process("h", 1)
        .sn(2)
        .size(3000)
        .time_us(3)
        .timestamp_us(4);
    let record = builder
        .clone()
        .timing_source(TimingSource::CollectiveCpu)
        .build()?;
    assert_eq!(
        (record.busbw_gbs(), record.timing_source().as_str()),
        (1.0, "collective_cpu")
    );
    assert!(builder.clone().peer(2).build().is_err() && builder.sn(u64::MAX).build().is_err());

    let types = [
        CommType::SingleRank,
        CommType::NvlinkOnly,
        CommType::HcaOnly,
        CommType::Mixed,
    ];
    assert_eq!(
        types.map(CommType::as_str),
        ["single-rank", "nvlink-only", "hca-only", "mixed"]
    );
    let sources = [TimingSource::KernelGpu, TimingSource::KernelCpu];
    assert_eq!(
        sources.map(|source| source.to_string()),
        ["kernel_gpu", "kernel_cpu"]
    );
    Ok(())
}

#[test]
fn analysing() -> Result<()> {
    use GroupKey::{Algo, Comm, CommName, Host, NRanks, Nnodes, Op, Peer, Pid, Proto, Rank, Size};

    let job = job(comm("a", &[1, 2], 20, |rank, _| 100 + 900 * rank));
    let keys = [
        Op, Size, NRanks, Nnodes, Comm, CommName, Host, Pid, Rank, Peer, Algo, Proto,
    ];
    let keys = keys
        .into_iter()
        .chain([GroupKey::CommType, GroupKey::TimingSource]);
    let summary = job.summary(&SummaryOptions::new().by(keys).min_over_ranks(true))?;
    assert_eq!(
        summary.groups()[0].key(Op),
        Some(&KeyValue::Text("AllReduce".into()))
    );
    assert_eq!(
        summary.groups()[0].key(Pid.as_str().parse()?),
        Some(&KeyValue::Number(1))
    );

    let options = StragglersOptions::new()
        .min_instances(2)
        .min_score(0.1)
        .min_lateness_us(1.0);
    let options = options
        .suspect_sigma(1.0)
        .late_sigma(2.0)
        .slow_ratio(2.0)
        .min_slowdown_us(1.0);
    let report = job.stragglers(&options)?;
    assert_eq!(report.evidence(&report.stragglers()[0]).count(), 1);

    let options = RanksOptions::new()
        .max_lag(1.0)
        .min_later(1)
        .min_collectives(1);
    assert!(job.ranks(&options.max_silence(10.0).now(20.0))?.passed());
    let options = CompareOptions::new()
        .threshold(0.0)
        .min_difference_us(0.0)
        .min_records(1);
    assert!(compare(&job, &job, &options)?.passed());
    Ok(())
}

#[test]
fn writing() -> Result<()> {
    let (logs, folder) = (Logs::open(fixture("v4.0.log"))?, folder(&[]));
    let options = ExportOptions::new()
        .instances(false)
        .shard(Shard::default())
        .read(ReadOptions::new());
    assert_eq!(
        export(
            &logs,
            &options.clone().format(ExportFormat::Csv),
            io::sink()
        )?
        .rows(),
        3
    );
    let trace = export_to_file(
        &logs,
        &options.format(ExportFormat::Trace),
        folder.path().join("t"),
    )?;
    assert_eq!(trace.approximate(), 3);

    #[cfg(feature = "parquet")]
    export(
        &logs,
        &ExportOptions::new().format(ExportFormat::Parquet),
        io::sink(),
    )?;
    #[cfg(feature = "html")]
    {
        use inspector_log::{HtmlOptions, HtmlReport};

        value!(HtmlReport {
            html -> &str, ranks -> &RanksReport, summary -> &SummaryReport,
            stragglers -> Option<&StragglersReport>,
        });
        let options = HtmlOptions::new()
            .stragglers(StragglersOptions::new())
            .ranks(RanksOptions::new());
        let report = Job::read(&logs, &ReadOptions::new())?.html_report(&options)?;
        report.save(folder.path().join("report.html"))?;
    }
    Ok(())
}

#[test]
fn errors() {
    let error = shareable(Error::from(io::Error::other("full")));
    let facts: (ErrorKind, Option<&Path>, Option<Position>) =
        (error.kind(), error.path(), error.position());
    assert_eq!(
        (facts, error.message()),
        ((ErrorKind::Io, None, None), "full")
    );
    let shared = core_tensor::Error::from(error);
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::from(shared).into();
    assert_eq!(boxed.to_string(), "full");
}

value!(inspector_log::Period: Display { start_us -> u64, end_us -> u64 });
value!(inspector_log::Straggler: Display {
    process -> &Process, waiting_share -> f64, period -> inspector_log::Period,
    episodes -> &[inspector_log::Episode],
});
value!(inspector_log::Episode: Display { period -> inspector_log::Period, waiting_share -> f64 });
value!(inspector_log::SlowLink: Display {
    process -> &Process, comm -> &str, ratio -> f64, period -> inspector_log::Period,
});
value!(inspector_log::SlowStage: Display {
    rank -> u64, waiting_share -> f64, hosts -> &[String], period -> inspector_log::Period,
});
value!(inspector_log::Behind: Display {
    comm -> &str, comm_name -> Option<&str>, hosts -> &[String], collectives -> u64,
});
