//! Folders as rocprofv3 and its users leave them.

use rocpd_compare::{ErrorKind, Format, Profile, SummaryOptions, summary};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::runs::*;
use crate::support::*;

const WITHOUT_DISPATCHES: &str = r#"{"rocprofiler-sdk-tool":[{"buffer_records":{}}]}"#;

fn folder_of(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        put(&folder, name, content);
    }
    folder
}

fn formats(profile: &Profile) -> Vec<Format> {
    profile
        .processes()
        .iter()
        .flat_map(|process| process.format())
        .collect()
}

#[test]
fn what_is_no_profile_is_passed_over_and_named() {
    let scratch = TempDir::new().unwrap();
    let database = scratch.path().join("other.db");
    let connection = rusqlite::Connection::open(&database).unwrap();
    connection
        .execute_batch("CREATE TABLE runs (name)")
        .unwrap();
    let others: [(&str, &[u8]); 8] = [
        ("att_results.json", WITHOUT_DISPATCHES.as_bytes()),
        ("1_results.json", WITHOUT_DISPATCHES.as_bytes()),
        ("benchmark_results.json", br#"{"tokens": 4}"#),
        ("lines_results.json", b"{\"a\": 1}\n{\"a\": 2}\n"),
        ("list_results.json", b"[1, 2]"),
        ("mlflow.db", &std::fs::read(database).unwrap()),
        ("Thumbs.db", b"\xd0\xcf\x11\xe0"),
        ("1_results.db", b""),
    ];
    for other in others {
        let folder = folder_of(&[("1_kernel_trace.csv", &bytes("kernel_trace.csv")), other]);
        let profile = Profile::open(&folder).unwrap();
        assert_is_the_run(&profile);
        assert_warns(profile.warnings(), other.0);
    }
}

#[test]
fn a_damaged_profile_is_not_passed_over() {
    let damaged: [(&str, &[u8]); 4] = [
        ("2_results.json", &bytes("results.json")[..500]),
        ("2_results.db", &bytes("results.db")[..1024]),
        ("2_results.db", &[0; 4096]),
        ("2_kernel_trace.csv", &[0; 4096]),
    ];
    for file in damaged {
        let folder = folder_of(&[("1_kernel_trace.csv", &bytes("kernel_trace.csv")), file]);
        assert_refused(Profile::open(&folder), ErrorKind::Malformed, file.0);
    }
}

#[test]
fn a_folder_of_foreign_files_gives_the_first_ones_error() {
    let folder = folder_of(&[("benchmark_results.json", b"{}")]);
    assert_refused(
        Profile::open(&folder),
        ErrorKind::Malformed,
        "not from rocprofv3",
    );
}

#[test]
fn a_process_under_several_stems_counts_once() {
    let folder = folder_of(&[
        ("merged.db", &bytes("merged.db")),
        ("100_results.json", &bytes("results.json")),
        ("100_kernel_stats.csv", &bytes("v1/kernel_stats.csv")),
        ("converted/out_kernel_trace.csv", &bytes("v1/kernels.csv")),
    ]);
    let profile = Profile::open(&folder).unwrap();
    assert_eq!(formats(&profile), [Format::Database; 3]);
    assert!(profile.warnings().is_empty());
}

#[test]
fn an_earlier_database_does_not_hide_a_later_run() {
    let later = trace(9000, &steady("gemm", 1000, 5));
    let mut document: Value = serde_json::from_slice(&bytes("results.json")).unwrap();
    let process = &mut document["rocprofiler-sdk-tool"][0];
    process["metadata"]["pid"] = json!(977);
    let records = process["buffer_records"]["kernel_dispatch"]
        .as_array_mut()
        .unwrap();
    records.truncate(5);
    for (record, start) in records.iter_mut().zip(1_u64 << 60..) {
        (record["start_timestamp"], record["end_timestamp"]) = (json!(start), json!(start + 1));
    }
    let later_json = document.to_string();
    document["rocprofiler-sdk-tool"][0]["metadata"] = json!(null);
    for (name, content) in [
        ("977_kernel_trace.csv", &later),
        ("100_kernel_trace.csv", &later),
        ("100_results.json", &later_json),
        ("100_results.json", &document.to_string()),
    ] {
        let folder = folder_of(&[("100_results.db", &bytes("results.db"))]);
        put(&folder, name, content);
        let profile = Profile::open(&folder).unwrap();
        assert_eq!(profile.dispatches().count(), 20);
        assert_warns(profile.warnings(), "2 runs that do not overlap in time");
        assert_warns(profile.warnings(), name);
    }
}

#[test]
fn a_json_beside_its_database_is_named_if_its_run_cannot_be_told() {
    let json = bytes("results.json");
    let folder = folder_of(&[
        ("100_results.db", &bytes("results.db")),
        ("100_results.json", &json),
    ]);
    let profile = Profile::open(&folder).unwrap();
    assert_eq!(formats(&profile), [Format::Database]);
    assert_eq!(profile.warnings(), [""; 0]);

    put(&folder, "100_results.json", &json[..30]);
    let profile = Profile::open(&folder).unwrap();
    assert_eq!(formats(&profile), [Format::Database]);
    assert_warns(profile.warnings(), "100_results.json");
}

#[test]
fn folders_of_machines_are_ranks_and_say_so() {
    let [first, second] = [0, 40].map(|hour| trace(hour, &steady("gemm", 1000, 5)));
    let folder = folder_of(&[
        ("node01/7_kernel_trace.csv", first.as_bytes()),
        ("node02/7_kernel_trace.csv", second.as_bytes()),
    ]);
    assert_warns(
        Profile::open(&folder).unwrap().warnings(),
        "node01, node02 do not overlap",
    );
}

#[test]
fn statistics_are_read_only_where_there_is_no_trace() {
    let folder = folder_of(&[("a_kernel_stats.csv", &bytes("v1/kernel_stats.csv"))]);
    assert_eq!(
        formats(&Profile::open(&folder).unwrap()),
        [Format::StatsCsv]
    );
    put(&folder, "b_kernel_trace.csv", bytes("kernel_trace.csv"));
    let profile = Profile::open(&folder).unwrap();
    assert_eq!(formats(&profile), [Format::Csv]);
    assert_warns(profile.warnings(), "a_kernel_stats.csv");
}

#[test]
fn a_trace_gets_its_gpu_and_its_copies_from_the_files_beside_it() {
    let agents = "Node_Id,Logical_Node_Id,Name\n0,0,EPYC\n4,2,gfx950\n";
    let copies = "Direction,Start_Timestamp,End_Timestamp\nMEMORY_COPY_HOST_TO_DEVICE,10,35\n";
    let folder = folder_of(&[
        ("1_kernel_trace.csv", &bytes("kernel_trace.csv")),
        ("1_agent_info.csv", agents.as_bytes()),
        ("1_memory_copy_trace.csv", copies.as_bytes()),
    ]);
    let profile = Profile::open(&folder).unwrap();
    assert_is_the_run(&profile);
    let report = summary(&profile, &SummaryOptions::new()).unwrap();
    assert_eq!(report.gpus()[0].name(), Some("gfx950"));
    assert_eq!(
        (report.copies()[0].total_ns(), report.copies()[0].bytes()),
        (25, None)
    );

    put(
        &folder,
        "1_agent_info.csv",
        "Logical_Node_Id,Name\nx,gfx950\n",
    );
    assert_warns(
        Profile::open(&folder).unwrap().warnings(),
        "1_agent_info.csv: line 2",
    );
}
