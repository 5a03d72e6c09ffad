//! Logs and jobs to test with.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use inspector_log::{Job, Logs, RecordBuilder, ValidateOptions, ValidateReport, validate};

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

/// The lines of a fixture, each with its line break.
pub(crate) fn fixture_lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(fixture(name)).unwrap();
    text.split_inclusive('\n').map(String::from).collect()
}

/// A valid AllReduce on rank 1 of 4, with `coll_sn` 7, a size of 1000000 and a time of 100.
pub(crate) fn line() -> String {
    fixture_lines("v4.0.log").swap_remove(0)
}

/// Replaces the first `from`, which must be there.
pub(crate) fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from} is not in {text}");
    text.replacen(from, to, 1)
}

/// `count` records of one rank, numbered from 0, whose times vary.
pub(crate) fn long_log(rank: u64, count: u64) -> String {
    let line = edit(&line(), "\"rank\":1", &format!("\"rank\":{rank}"));
    let line = edit(&line, "4101", &(4100 + rank).to_string());
    let numbered = |sn| {
        let time = 100 + (sn * 37 + rank * 11) % 101;
        line.replace(":100,", &format!(":{time},"))
            .replace(":7,", &format!(":{sn},"))
    };
    (0..count).map(numbered).collect()
}

pub(crate) fn stream(bytes: impl AsRef<[u8]>) -> Logs {
    Logs::from_reader(Cursor::new(bytes.as_ref().to_vec()))
}

pub(crate) fn check(bytes: impl AsRef<[u8]>) -> ValidateReport {
    validate(&stream(bytes), &ValidateOptions::new()).unwrap()
}

pub(crate) fn errors(report: &ValidateReport) -> Vec<(Option<u64>, &str)> {
    report
        .errors()
        .iter()
        .map(|error| (error.line(), error.message()))
        .collect()
}

pub(crate) fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn folder(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// AllReduces of 1000 bytes, one every 2 ms from second 10 on, in which rank `r` is the process `pids[r]` and takes
/// `time(r, sn)`. A process is on the host `node-<pid / 10>`.
pub(crate) fn comm(
    id: &str,
    pids: &[u64],
    count: u64,
    time: impl Fn(u64, u64) -> u64,
) -> Vec<RecordBuilder> {
    let mut records = Vec::new();
    for (rank, &pid) in (0..).zip(pids) {
        let own = member(id, pids.len() as u64, rank, pid, "AllReduce");
        let record = |sn| {
            own.clone()
                .sn(sn)
                .time_us(time(rank, sn))
                .timestamp_us(10_000_000 + sn * 2000)
        };
        records.extend((0..count).map(record));
    }
    records
}

pub(crate) fn member(id: &str, n_ranks: u64, rank: u64, pid: u64, op: &str) -> RecordBuilder {
    let record = RecordBuilder::new(op).comm(id, n_ranks, 1).rank(rank);
    record
        .process(format!("node-{}", pid / 10), pid)
        .size(1000)
        .time_us(100)
}

pub(crate) fn job(records: impl IntoIterator<Item = RecordBuilder>) -> Job {
    records
        .into_iter()
        .map(|record| record.build().unwrap())
        .collect()
}

#[track_caller]
pub(crate) fn assert_close(actual: f64, expected: f64) {
    let is_close = (actual - expected).abs() <= 1e-12 * expected.abs();
    assert!(is_close, "{actual} is not {expected}");
}
