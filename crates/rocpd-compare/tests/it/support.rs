//! The fixtures, and ways to vary them.
//!
//! They hold pid 100 on node01, which launched five kernels three times over and made two copies.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use rocpd_compare::{
    CheckOptions, CheckReport, Dispatch, ErrorKind, FindingKind, Process, Profile, Result, check,
};
use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

/// What ends the names of the tables in `results.db`.
pub(crate) const SUFFIX: &str = "_00000000_0000_7000_8000_000000000100";

pub(crate) fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

pub(crate) fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

pub(crate) fn text(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap()
}

pub(crate) fn open(name: &str) -> Profile {
    Profile::open(fixture(name)).unwrap()
}

pub(crate) fn read(content: impl AsRef<[u8]>) -> Result<Profile> {
    Profile::from_reader(content.as_ref())
}

pub(crate) fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// Writes a file below `folder`.
pub(crate) fn put(folder: &TempDir, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// `results.json` after `edit` has changed its process. The keys come out sorted.
pub(crate) fn json_with(edit: impl FnOnce(&mut Value)) -> Result<Profile> {
    let mut document: Value = serde_json::from_slice(&bytes("results.json")).unwrap();
    edit(&mut document["rocprofiler-sdk-tool"][0]);
    read(document.to_string())
}

/// The JSON record of a dispatch.
pub(crate) fn record(process: &mut Value, id: usize) -> &mut Value {
    &mut process["buffer_records"]["kernel_dispatch"][id - 1]
}

/// `results.db` after `sql`, in which `$` stands for the tables' suffix.
pub(crate) fn database_with(sql: &str) -> Result<Profile> {
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "results.db", bytes("results.db"));
    let sql = format!("PRAGMA synchronous = OFF; {}", sql.replace('$', SUFFIX));
    Connection::open(&path)
        .unwrap()
        .execute_batch(&sql)
        .unwrap();
    Profile::open(path)
}

/// One process in which each kernel ran for the given durations.
pub(crate) fn run_of(kernels: &[(&str, &[u64])]) -> Profile {
    let calls = kernels
        .iter()
        .flat_map(|&(name, all)| all.iter().map(move |d| (name, d)));
    let dispatches = (1..)
        .zip(calls)
        .map(|(id, (name, d))| Dispatch::new(id, name, 1, 1 + d));
    profile([Process::new(dispatches)])
}

pub(crate) fn profile(processes: impl IntoIterator<Item = Process>) -> Profile {
    Profile::from_processes(processes).unwrap()
}

pub(crate) fn checked(left: &Profile, right: &Profile) -> CheckReport {
    check(left, right, &CheckOptions::new()).unwrap()
}

/// The kind and dispatch id of each finding.
pub(crate) fn faults(left: &Profile, right: &Profile) -> Vec<(FindingKind, Option<u64>)> {
    let report = checked(left, right);
    let findings = report.findings().iter();
    findings.map(|f| (f.kind(), f.dispatch_id())).collect()
}

#[track_caller]
pub(crate) fn assert_is_the_run(profile: &Profile) {
    let report = checked(profile, &open("results.db"));
    assert!(report.passed(), "{:#?}", report.findings());
    assert_eq!(report.matched(), 15);
}

#[track_caller]
pub(crate) fn assert_refused<T>(outcome: Result<T>, kind: ErrorKind, words: &str) {
    let Err(error) = outcome else {
        panic!("expected an error that says {words:?}");
    };
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.kind(), kind, "{error}");
}
