//! Folders, lists of files, progress and cancellation.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use rocpd_compare::{ErrorKind, Format, Monitor, Profile, ReadOptions};
use tempfile::TempDir;

use crate::support::*;

#[test]
fn a_folder_stands_for_the_first_kind_that_it_has() {
    let folder = TempDir::new().unwrap();
    put(&folder, "notes.json", "{}");
    assert_refused(
        Profile::open(&folder),
        ErrorKind::NotFound,
        "holds no *.db or",
    );
    let files = [
        ("a/1_kernel_trace.csv", "kernel_trace.csv", Format::Csv),
        ("b/c/1_RESULTS.JSON.GZ", "results.json", Format::Json),
        ("z.db.gz", "results.db", Format::Database),
    ];
    for (name, source, format) in files {
        let path = put(&folder, name, gzip(&bytes(source)));
        let profile = Profile::open(&folder).unwrap();
        let found = profile.processes().iter().map(|p| (p.path(), p.format()));
        assert!(found.eq([(Some(path.as_path()), Some(format))]));
    }
    let (json, databases) = Profile::open_json_and_databases(&folder, &ReadOptions::new()).unwrap();
    assert_eq!(json.processes()[0].format(), Some(Format::Json));
    assert!(checked(&json, &databases).passed());
}

#[test]
fn one_run_has_one_format() {
    let paths = ["results.db", "kernel_trace.csv"].map(fixture);
    let outcome = Profile::open_all(paths, &ReadOptions::new());
    assert_refused(outcome, ErrorKind::InvalidArgument, "one format");
}

#[test]
fn the_same_file_twice_is_refused() {
    let paths = ["kernel_trace.csv", "v1/../kernel_trace.csv"].map(fixture);
    let outcome = Profile::open_all(paths, &ReadOptions::new());
    assert_refused(outcome, ErrorKind::InvalidArgument, "given twice");
}

#[test]
fn the_same_process_twice_is_refused() {
    let paths = ["merged.db", "results.db"].map(fixture);
    let outcome = Profile::open_all(paths, &ReadOptions::new());
    assert_refused(outcome, ErrorKind::InvalidArgument, "merged.db");

    let folder = TempDir::new().unwrap();
    put(&folder, "a_results.json", bytes("results.json"));
    put(&folder, "b_results.json", bytes("results.json"));
    assert_refused(
        Profile::open(&folder),
        ErrorKind::InvalidArgument,
        "(pid 100)",
    );
}

#[test]
fn only_a_process_with_neither_dispatches_nor_copies_is_ignored() {
    let processes = |sql| database_with(sql).unwrap().processes().len();
    assert_eq!(processes("DELETE FROM rocpd_kernel_dispatch$"), 1);
    assert_eq!(
        processes("DELETE FROM rocpd_kernel_dispatch$; DELETE FROM rocpd_memory_copy$"),
        0
    );
}

#[test]
fn empty_and_absent_files_are_named() {
    let folder = TempDir::new().unwrap();
    let outcome = Profile::open(put(&folder, "blank.db", " \n"));
    assert_refused(outcome, ErrorKind::Malformed, "blank.db: the file is empty");
    assert_refused(
        Profile::open(fixture("absent.db")),
        ErrorKind::Io,
        "absent.db",
    );
}

#[test]
fn progress_ends_at_the_size_of_both_sides() {
    let furthest = Arc::new(Mutex::new((0, None)));
    let seen = Arc::clone(&furthest);
    let options = ReadOptions::new().monitor(Monitor::new(move |progress| {
        let mut seen = seen.lock().unwrap();
        *seen = (progress.done(), progress.total()).max(*seen);
        ControlFlow::Continue(())
    }));
    Profile::open_pair([fixture("results.json")], [fixture("results.db")], &options).unwrap();
    let size = (bytes("results.json").len() + bytes("results.db").len()) as u64;
    assert_eq!(*furthest.lock().unwrap(), (size, Some(size)));
}

#[test]
fn the_monitor_can_cancel_any_format() {
    let options = ReadOptions::new().monitor(Monitor::new(|progress| match progress.done() {
        ..200 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    }));
    let folder = TempDir::new().unwrap();
    for name in ["results.db", "results.json", "kernel_trace.csv"] {
        for path in [fixture(name), put(&folder, name, gzip(&bytes(name)))] {
            assert_refused(
                Profile::open_all([path], &options),
                ErrorKind::Cancelled,
                "cancelled",
            );
        }
    }
}

#[test]
fn hidden_folders_are_not_data() {
    let folder = TempDir::new().unwrap();
    for name in ["1_kernel_trace.csv", ".snapshot/1_kernel_trace.csv"] {
        put(&folder, name, bytes("kernel_trace.csv"));
    }
    assert_eq!(Profile::open(&folder).unwrap().processes().len(), 1);
}

#[test]
#[cfg(unix)]
fn a_link_that_leads_nowhere_is_named() {
    let folder = TempDir::new().unwrap();
    put(&folder, "1_kernel_trace.csv", bytes("kernel_trace.csv"));
    std::os::unix::fs::symlink("unmounted", folder.path().join("node-b")).unwrap();
    let profile = Profile::open(&folder).unwrap();
    assert_eq!(profile.warnings().len(), 1);
    assert!(profile.warnings()[0].contains("node-b: this link leads nowhere"));
}
