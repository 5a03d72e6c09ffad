//! Reading rocpd databases.

use rocpd_compare::{ErrorKind, FindingKind, Profile};
use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

#[test]
fn a_merged_database_has_each_process() {
    let profile = open("merged.db");
    let pids: Vec<_> = profile
        .processes()
        .iter()
        .map(|p| p.pid().unwrap())
        .collect();
    assert_eq!(pids, [102, 101, 100]);
    assert_eq!(profile.dispatches().count(), 45);
}

#[test]
fn every_broken_reference_dangles_and_still_pairs() {
    for column in [
        "agent_id",
        "tid",
        "event_id",
        "region_name_id",
        "kernel_id",
        "queue_id",
    ] {
        for value in ["999", "NULL"] {
            let sql = format!("UPDATE rocpd_kernel_dispatch$ SET {column} = {value} WHERE id = 4");
            let mut expected = vec![(FindingKind::Dangling, Some(4))];
            // These two are compared themselves, and not only by what they lead to.
            if value == "999" && ["kernel_id", "queue_id"].contains(&column) {
                expected.push((FindingKind::FieldMismatch, Some(4)));
            }
            let found = faults(&open("results.json"), &database_with(&sql).unwrap());
            assert_eq!(found, expected, "{sql}");
        }
    }
}

#[test]
fn events_may_be_unordered_shared_and_outnumbered() {
    let profile = database_with(
        "CREATE TABLE shuffled AS SELECT id * 10 AS id, stack_id FROM rocpd_event$
             UNION ALL SELECT id * 10 + 3, 0 FROM rocpd_event$;
         DROP TABLE rocpd_event$;
         CREATE TABLE rocpd_event$ AS SELECT * FROM shuffled ORDER BY id * 7 % 31;
         UPDATE rocpd_kernel_dispatch$ SET event_id = iif(id = 9, 20, id * 10)",
    );
    let correlations: Vec<_> = profile
        .unwrap()
        .dispatches()
        .map(|d| d.correlation())
        .collect();
    let expected = (1..=15).map(|id| Some(if id == 9 { 104 } else { 100 + 2 * id }));
    assert_eq!(correlations, expected.collect::<Vec<_>>());
}

#[test]
fn a_value_that_sqlite_rounded_is_compared_as_rounded() {
    let handle = (1_u64 << 63) + 5;
    let json = |handle: u64| json_with(|p| record(p, 1)["stream_id"] = json!(handle)).unwrap();
    let sql = format!("UPDATE rocpd_kernel_dispatch$ SET stream_id = {handle} WHERE id = 1");
    let database = database_with(&sql).unwrap();
    assert!(checked(&json(handle), &database).passed());
    assert!(!checked(&json(handle + 5000), &database).passed());
    assert!(!checked(&json(handle), &json(handle + 1)).passed());
}

#[test]
fn timestamps_that_are_no_positive_integers_are_invalid() {
    for end in ["18446744073709551615", "-1", "0", "12.5", "'soon'", "NULL"] {
        let sql = format!("UPDATE rocpd_kernel_dispatch$ SET end = {end} WHERE id = 2");
        let found = faults(&open("results.json"), &database_with(&sql).unwrap());
        assert_eq!(found, [(FindingKind::Invalid, Some(2))], "{sql}");
    }
}

#[test]
fn only_major_version_3_is_read() {
    let version = |v| {
        database_with(&format!(
            "UPDATE rocpd_metadata$ SET value = '{v}' WHERE id = 1"
        ))
    };
    assert_is_the_run(&version("3.0.4").unwrap());
    for other in ["4.1.0", "2", "30"] {
        assert_refused(
            version(other),
            ErrorKind::Unsupported,
            &format!("version is {other};"),
        );
    }
}

#[test]
fn other_profilers_databases_are_named() {
    let only = |table| {
        database_with(&format!(
            "DROP TABLE rocpd_metadata$; CREATE TABLE {table} (x)"
        ))
    };
    assert_refused(only("rocpd_op"), ErrorKind::Unsupported, "rocmProfileData");
    assert_refused(only("KERN"), ErrorKind::Unsupported, "the first rocprof");
    assert_refused(
        only("notes"),
        ErrorKind::Unsupported,
        "not rocprofv3's rocpd",
    );
}

#[test]
fn a_missing_column_is_an_error() {
    let outcome = database_with("ALTER TABLE rocpd_kernel_dispatch$ DROP COLUMN start");
    assert_refused(outcome, ErrorKind::Malformed, "it has no column start");
}

#[test]
fn a_row_without_an_id_is_an_error() {
    let outcome =
        database_with("UPDATE rocpd_kernel_dispatch$ SET dispatch_id = NULL WHERE id = 3");
    assert_refused(
        outcome,
        ErrorKind::Malformed,
        "row 3: the record has no dispatch_id",
    );
}

#[test]
fn a_view_in_place_of_a_table_is_not_run() {
    let outcome = database_with(
        "DROP TABLE rocpd_event$;
         CREATE VIEW rocpd_event$ AS WITH RECURSIVE endless(id, stack_id) AS
             (SELECT 1, 1 UNION ALL SELECT id + 1, 1 FROM endless) SELECT * FROM endless",
    );
    assert_refused(outcome, ErrorKind::Malformed, "it is missing");
}

#[test]
fn a_generated_column_is_not_computed() {
    let outcome = database_with(
        "ALTER TABLE rocpd_event$ DROP COLUMN stack_id;
         ALTER TABLE rocpd_event$ ADD COLUMN stack_id AS (100 + 2 * id)",
    );
    assert_refused(outcome, ErrorKind::Malformed, "it has no column stack_id");
}

#[test]
fn any_file_name_works() {
    let folder = TempDir::new().unwrap();
    let mut names: Vec<std::ffi::OsString> = vec!["50%25 #1 & 'é'.json".into()];
    #[cfg(target_os = "linux")]
    for name in [&b"file:a?mode=rw"[..], b"\xff\n.db", b":memory:"] {
        names.push(std::os::unix::ffi::OsStringExt::from_vec(name.into()));
    }
    for name in names {
        assert_is_the_run(&Profile::open(put(&folder, name, bytes("results.db"))).unwrap());
    }
}
