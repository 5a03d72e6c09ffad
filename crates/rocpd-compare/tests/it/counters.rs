//! Counter collections, and the counters' values in each format.

use std::path::Path;

use rocpd_compare::{
    DiffOptions, Dispatch, ErrorKind, Format, GroupBy, Process, Profile, ReadOptions, Selection,
    SummaryOptions, diff, summary,
};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::runs::assert_warns;
use crate::support::*;

const HEADER: &str = "Dispatch_Id,Process_Id,Grid_Size,Workgroup_Size,Kernel_Name,Counter_Name,\
                      Counter_Value,Start_Timestamp,End_Timestamp";

/// The fixture's first kernel ran as the dispatches 1, 6 and 11. Two of them have a value.
const WAVES: [(usize, f64); 2] = [(1, 64.5), (6, 128.0)];

fn expected_waves() -> Value {
    json!([{"name": "SQ_WAVES", "calls": 2, "total": 192.5, "mean": 96.25, "min": 64.5, "max": 128.0}])
}

fn open_with_counters(path: impl AsRef<Path>) -> rocpd_compare::Result<Profile> {
    Profile::open_all(
        [path],
        &ReadOptions::new().timings_only(true).counters(true),
    )
}

fn first_counters(profile: &Profile) -> Value {
    json!(summary(profile, &SummaryOptions::new()).unwrap().kernels()[0].counters())
}

fn collection_of_the_fixture(counter: &str) -> String {
    let mut csv = format!("{HEADER}\n");
    for (id, value) in WAVES {
        let run = open("results.db");
        let d = run.dispatches().nth(id - 1).unwrap();
        let (grid, name) = (d.grid().unwrap().iter().product::<u64>(), d.name().unwrap());
        let (start, end) = (d.start().unwrap(), d.end().unwrap());
        csv += &format!("{id},100,{grid},128,{name},{counter},{value},{start},{end}\n");
    }
    csv
}

#[test]
fn each_dispatch_of_each_process_counts_once() {
    let rows = [
        "1,7,512,64,k,A,1,10,30",
        "1,8,512,64,k,A,1,15,20",
        "1,7,512,64,k,B,2,10,30",
    ];
    let profile = read(format!("{HEADER}\n{}", rows.join("\n"))).unwrap();
    let processes = profile.processes().iter();
    let found = processes.map(|p| (p.pid(), p.dispatches().len(), p.format()));
    assert!(found.eq([7, 8].map(|pid| (Some(pid), 1, Some(Format::CounterCsv)))));
    assert_eq!(
        profile.dispatches().next().unwrap().grid(),
        Some([512, 1, 1])
    );
}

#[test]
fn a_collection_gives_its_values_alone_or_beside_a_trace() {
    let folder = TempDir::new().unwrap();
    put(
        &folder,
        "100_counter_collection.csv",
        collection_of_the_fixture("SQ_WAVES"),
    );
    assert_eq!(
        first_counters(&open_with_counters(&folder).unwrap()),
        expected_waves()
    );
    assert_eq!(first_counters(&Profile::open(&folder).unwrap()), json!([]));

    put(&folder, "100_kernel_trace.csv", bytes("kernel_trace.csv"));
    let profile = open_with_counters(&folder).unwrap();
    assert_eq!(profile.dispatches().count(), 15);
    assert_eq!(first_counters(&profile), expected_waves());
    let warm = profile.select(&Selection::new().skip_first(1)).unwrap();
    assert_eq!(first_counters(&warm)[0]["total"], 128.0);

    put(
        &folder,
        "100_counter_collection.csv",
        format!("{HEADER}\n1,5,1,1,k,A,1,10,30"),
    );
    assert_warns(
        open_with_counters(&folder).unwrap().warnings(),
        "do not overlap in time",
    );
}

#[test]
fn passes_are_separate_runs_whose_counters_are_joined() {
    let folder = TempDir::new().unwrap();
    for (pass, counter) in [(1, "A"), (2, "B")] {
        let name = format!("pmc_{pass}/node01/100_counter_collection.csv");
        put(&folder, name, collection_of_the_fixture(counter));
    }
    let profile = open_with_counters(&folder).unwrap();
    assert_warns(profile.warnings(), "2 runs");
    let counters = first_counters(&profile);
    assert_eq!([&counters[0]["name"], &counters[1]["name"]], ["A", "B"]);
}

#[test]
fn the_instances_in_json_are_summed() {
    let mut document: Value = serde_json::from_slice(&bytes("results.json")).unwrap();
    let process = &mut document["rocprofiler-sdk-tool"][0];
    let instance = |value| json!({"counter_id": {"handle": 33}, "value": value});
    let records = WAVES.map(|(id, value)| {
        json!({"dispatch_data": record(process, id), "records": [instance(value - 4.0), instance(4.0)]})
    });
    process["callback_records"]["counter_collection"] = json!(records);
    process["counters"] = json!([{"id": {"handle": 33}, "name": "SQ_WAVES"}]);
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "results.json", document.to_string());
    assert_eq!(
        first_counters(&open_with_counters(&path).unwrap()),
        expected_waves()
    );

    put(
        &folder,
        "results.json",
        document.to_string().replace("60.5", "\"many\""),
    );
    assert_refused(
        open_with_counters(path),
        ErrorKind::Malformed,
        "numeric value",
    );
}

#[test]
fn the_instances_in_a_database_are_summed() {
    let folder = TempDir::new().unwrap();
    let path = put(&folder, "results.db", bytes("results.db"));
    let sql = "UPDATE rocpd_kernel_dispatch$ SET event_id = 100 - id;
         CREATE TABLE rocpd_info_pmc$ (id INTEGER PRIMARY KEY, name);
         INSERT INTO rocpd_info_pmc$ VALUES (33, 'SQ_WAVES'), (34, 'temperature');
         CREATE TABLE rocpd_pmc_event$ (event_id, pmc_id, value REAL);
         INSERT INTO rocpd_pmc_event$ VALUES
             (99, 33, 60.5), (94, 33, 124), (99, 33, 4), (94, 33, 4), (1, 34, 55), (NULL, 34, 56)";
    let connection = rusqlite::Connection::open(&path).unwrap();
    connection.execute_batch(&sql.replace('$', SUFFIX)).unwrap();
    assert_eq!(
        first_counters(&open_with_counters(path).unwrap()),
        expected_waves()
    );
}

#[test]
fn a_spreadsheets_decimal_comma_is_read() {
    let folder = TempDir::new().unwrap();
    let saved = collection_of_the_fixture("SQ_WAVES")
        .replace(',', ";")
        .replace('.', ",");
    let profile = open_with_counters(put(&folder, "saved.csv", saved)).unwrap();
    assert_eq!(first_counters(&profile), expected_waves());
}

#[test]
fn flat_sizes_are_compared_by_their_products() {
    let collection = read(collection_of_the_fixture("A")).unwrap();
    let run = open("results.db");
    let is_counted = |d: &&Dispatch| matches!(d.id(), Some(1 | 6));
    let traced = profile([Process::new(run.dispatches().filter(is_counted).cloned())]);
    assert!(checked(&collection, &traced).passed());
    let report = diff(
        &collection,
        &traced,
        &DiffOptions::new().group_by(GroupBy::Launch),
    )
    .unwrap();
    assert_eq!(report.count(rocpd_compare::Verdict::Same), 2);
}

#[test]
fn a_collection_that_cannot_be_used_says_why() {
    let outcome = read("Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,k,A,1");
    assert_refused(outcome, ErrorKind::Unsupported, "has no timestamps");
    let folder = TempDir::new().unwrap();
    let path = put(
        &folder,
        "c.csv",
        format!("{HEADER}\n1,7,1,1,k,A,many,10,30"),
    );
    assert_refused(
        open_with_counters(path),
        ErrorKind::Malformed,
        "line 2: Counter_Value",
    );
}
