//! Inputs are never changed, and nothing appears beside them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rocpd_compare::{ErrorKind, Profile};
use rusqlite::Connection;
use tempfile::TempDir;

use crate::support::*;

/// A file that came and went would show in the folder's own time.
fn snapshot(folder: &Path) -> Vec<(PathBuf, SystemTime, Option<Vec<u8>>)> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries.chain([folder.to_owned()]).collect();
    paths.sort();
    let state = |path: PathBuf| {
        let (modified, content) = (path.metadata().unwrap().modified(), fs::read(&path));
        (path, modified.unwrap(), content.ok())
    };
    paths.into_iter().map(state).collect()
}

/// Reads `path` in a writable folder and in a read-only one.
#[track_caller]
fn assert_read_without_a_trace(path: &Path) {
    let folder = path.parent().unwrap();
    let writable = folder.metadata().unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    let before = snapshot(folder);
    for permissions in [read_only, writable] {
        fs::set_permissions(folder, permissions).unwrap();
        assert_is_the_run(&Profile::open(path).unwrap());
        assert!(snapshot(folder) == before);
    }
}

/// A database whose dispatch 15 is only in its write-ahead log, with its writer still connected.
fn database_with_log(folder: &TempDir) -> (PathBuf, Connection) {
    let path = put(folder, "live.db", bytes("results.db"));
    let writer = Connection::open(&path).unwrap();
    let sql = "PRAGMA synchronous = OFF;
        CREATE TABLE held AS SELECT * FROM rocpd_kernel_dispatch$ WHERE id = 15;
        DELETE FROM rocpd_kernel_dispatch$ WHERE id = 15;
        PRAGMA journal_mode = WAL;
        INSERT INTO rocpd_kernel_dispatch$ SELECT * FROM held";
    writer.execute_batch(&sql.replace('$', SUFFIX)).unwrap();
    assert_eq!(
        read(fs::read(&path).unwrap()).unwrap().dispatches().count(),
        14
    );
    (path, writer)
}

#[test]
fn plain_and_compressed_files() {
    for name in ["results.db", "results.json", "kernel_trace.csv"] {
        let folder = TempDir::new().unwrap();
        assert_read_without_a_trace(&put(&folder, name, bytes(name)));
        assert_read_without_a_trace(&put(&folder, "packed", gzip(&bytes(name))));
    }
}

#[test]
fn a_database_in_wal_mode_with_and_without_its_log() {
    let folder = TempDir::new().unwrap();
    let (path, writer) = database_with_log(&folder);
    assert_read_without_a_trace(&path);
    drop(writer);
    assert!(!folder.path().join("live.db-wal").exists());
    assert_read_without_a_trace(&path);
}

#[test]
fn the_log_counts_after_the_database_was_gzipped() {
    let (live, archive) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let (path, _writer) = database_with_log(&live);
    put(
        &archive,
        "a.db-wal",
        fs::read(path.with_extension("db-wal")).unwrap(),
    );
    assert_read_without_a_trace(&put(&archive, "a.db.gz", gzip(&fs::read(path).unwrap())));
}

#[test]
#[cfg(unix)]
fn the_log_counts_through_a_symbolic_link() {
    let (live, links) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let (path, _writer) = database_with_log(&live);
    let link = links.path().join("link.db");
    std::os::unix::fs::symlink(path, &link).unwrap();
    assert_read_without_a_trace(&link);
}

#[test]
fn only_a_journal_that_starts_with_a_nonzero_byte_is_an_unfinished_write() {
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "a.db", bytes("results.db"));
    for finished in [&[][..], &[0, 0, 7]] {
        put(&folder, "a.db-journal", finished);
        assert_read_without_a_trace(&path);
    }
    put(&folder, "a.db-journal", [0xd9, 0xd5]);
    assert_refused(Profile::open(path), ErrorKind::Malformed, "a.db-journal");
}
