//! CSV, Parquet and traces.

use std::fs;

use inspector_log::{ErrorKind, ExportFormat, ExportOptions, Logs, Shard, export, export_to_file};
use serde_json::{Value, json};

use crate::support::{edit, fixture_lines, folder, gzip, line, long_log, stream};

fn text(logs: &Logs, options: &ExportOptions) -> String {
    let mut bytes = Vec::new();
    export(logs, options, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn csv_has_a_row_for_each_record() {
    let csv = text(
        &stream(fixture_lines("v4.3.log").concat()),
        &ExportOptions::new(),
    );
    let tail = "v4.3,0000000,nccl_profiler_interface,1780000000000000,node-a,4101";
    let rows: Vec<_> = csv.split_terminator('\n').collect();
    assert!(rows[0].starts_with("id,comm_name,rank,") && rows.len() == 4);
    assert_eq!(
        rows[1],
        format!(
            "0x1f,dp/0,1,4,2,mixed,AllReduce,RING,LL128,7,,1000000,100,kernel_gpu,10.000000,15.000000,{tail}"
        )
    );
    assert_eq!(
        rows[3],
        format!(
            "0x1f,dp/0,1,4,2,mixed,Send,,,7,3,4000000,250,kernel_gpu,16.000000,16.000000,{tail}"
        )
    );
}

#[test]
fn csv_quotes_only_where_it_must_and_defuses_formulas() {
    let names = [
        ("a b", "a b"),
        ("a,b", "\"a,b\""),
        ("a\\\"b", "\"a\"\"b\""),
        ("a\\nb", "\"a\nb\""),
        ("=1", "'=1"),
        ("-1,2", "\"'-1,2\""),
    ];
    for (name, cell) in names {
        let csv = text(
            &stream(edit(&line(), "dp\\/0", name)),
            &ExportOptions::new(),
        );
        assert!(csv.contains(&format!("\n0x1f,{cell},1,")), "{csv}");
    }
}

#[test]
fn instances_join_the_ranks() {
    let other = [
        ("\"rank\":1", "\"rank\":2"),
        (":100,", ":50,"),
        ("15.0", "30.0"),
        ("0000000000,", "0000000009,"),
    ];
    let other = other
        .iter()
        .fold(line(), |line, (from, to)| edit(&line, from, to));
    let logs = stream(line() + &other + &fixture_lines("v4.0.log")[2]);
    let mut bytes = Vec::new();
    let report = export(&logs, &ExportOptions::new().instances(true), &mut bytes).unwrap();
    let row = "0x1f,AllReduce,7,1000000,22.500000,2,4,2,1780000000000000,1780000000000009,50,100,2";
    assert_eq!(String::from_utf8(bytes).unwrap().lines().nth(1), Some(row));
    assert_eq!(
        (report.records(), report.rows(), report.left_out()),
        (3, 1, 1)
    );
}

#[test]
fn a_trace_has_a_track_for_each_process_and_a_row_for_each_communicator() {
    let logs = [
        fixture_lines("v4.0-verbose.log").swap_remove(0),
        edit(&line(), "0x1f", "0x20"),
        edit(&line(), "node-a", "node-b"),
    ];
    let trace = text(
        &stream(logs.concat()),
        &ExportOptions::new().format(ExportFormat::Trace),
    );
    let trace: Value = serde_json::from_str(&trace).unwrap();
    let events = trace["traceEvents"].as_array().unwrap();
    let facts = |e: &Value| {
        json!([
            e["ph"],
            e["ts"],
            e["dur"],
            e["pid"],
            e["tid"],
            e["args"]["approximate"]
        ])
    };
    assert_eq!(
        facts(&events[0]),
        json!(["X", 1_779_999_999_999_003_u64, 100, 1, 1, false])
    );
    assert_eq!(
        facts(&events[1]),
        json!(["X", 1_779_999_999_999_900_u64, 100, 1, 2, true])
    );
    assert_eq!(
        facts(&events[2]),
        json!(["X", 1_779_999_999_999_900_u64, 100, 2, 3, true])
    );
    assert!(events.len() == 8 && events[3..].iter().all(|event| event["ph"] == "M"));
    assert_eq!(events[6]["args"]["name"], "node-b pid 4101");
}

#[cfg(feature = "parquet")]
#[test]
fn parquet_is_typed_and_has_nulls() {
    use parquet::file::reader::{FileReader, SerializedFileReader};
    use parquet::record::{Field, RowAccessor};

    let folder = folder(&[]);
    let path = folder.path().join("job.parquet");
    let options = ExportOptions::new().format(ExportFormat::Parquet);
    export_to_file(&stream(fixture_lines("v4.2.log").concat()), &options, &path).unwrap();
    let file = SerializedFileReader::new(fs::File::open(path).unwrap()).unwrap();
    let rows: Vec<_> = file
        .get_row_iter(None)
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert_eq!(rows.len(), 3);
    assert_eq!(rows[1].get_string(6).unwrap(), "AllGather");
    assert_eq!(
        (
            rows[2].get_long(10).unwrap(),
            rows[2].get_double(15).unwrap()
        ),
        (3, 16.0)
    );
    assert_eq!(rows[0].get_column_iter().nth(10).unwrap().1, &Field::Null);
}

#[test]
fn shards_together_hold_every_record_and_may_be_empty() {
    let folder = folder(&[
        ("a.log", long_log(0, 2).as_bytes()),
        ("b.log", long_log(1, 3).as_bytes()),
    ]);
    let logs = Logs::open(&folder).unwrap();
    let shard = |index| ExportOptions::new().shard(Shard::new(index, 3).unwrap());
    assert_eq!(
        [0, 1, 2].map(|index| text(&logs, &shard(index)).lines().count()),
        [3, 4, 1]
    );
    let empty = text(&logs, &shard(2).format(ExportFormat::Trace));
    assert_eq!(
        serde_json::from_str::<Value>(&empty).unwrap()["traceEvents"],
        json!([])
    );
    assert!(export(&logs, &shard(0).instances(true), Vec::new()).is_err());
}

#[test]
fn a_duplicate_in_another_shard_is_found_before_writing() {
    let folder = folder(&[("a.log", line().as_bytes()), ("b.log.gz", &gzip(line()))]);
    let options = ExportOptions::new().shard(Shard::new(0, 2).unwrap());
    let mut bytes = Vec::new();
    let error = export(&Logs::open(&folder).unwrap(), &options, &mut bytes).unwrap_err();
    assert!(error.message().contains("duplicate") && bytes.is_empty());
}

#[test]
fn a_failed_export_changes_nothing() {
    let folder = folder(&[
        ("a.log", line().as_bytes()),
        ("b.log", b"[]\n"),
        ("old.csv", b"old"),
    ]);
    let (logs, path) = (Logs::open(&folder).unwrap(), |name| {
        folder.path().join(name)
    });
    let kind = |logs, name| {
        export_to_file(logs, &ExportOptions::new(), path(name))
            .unwrap_err()
            .kind()
    };
    assert_eq!(kind(&logs, "old.csv"), ErrorKind::Malformed);
    assert_eq!(kind(&logs, "a.log"), ErrorKind::InvalidArgument);
    let empty = stream("");
    assert_eq!(kind(&empty, "old.csv"), ErrorKind::NotFound);
    assert_eq!(fs::read(path("old.csv")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

/// The start, length and thread of each record's event.
fn slices(log: &str) -> Vec<[u64; 3]> {
    let trace = text(
        &stream(log),
        &ExportOptions::new().format(ExportFormat::Trace),
    );
    let trace: Value = serde_json::from_str(&trace).unwrap();
    let events = trace["traceEvents"].as_array().unwrap().iter();
    let slice = |event: &Value| ["ts", "dur", "tid"].map(|key| event[key].as_u64().unwrap());
    events
        .filter(|event| event["ph"] == "X")
        .map(slice)
        .collect()
}

#[test]
fn the_events_of_one_dump_are_laid_end_to_end() {
    let start = 1_779_999_999_999_900;
    assert_eq!(
        slices(&line().repeat(3)),
        [0, 100, 200].map(|after| [start + after, 100, 1])
    );
}

#[test]
fn events_with_kernel_times_keep_them_in_a_further_thread() {
    let verbose = fixture_lines("v4.0-verbose.log").swap_remove(0);
    let start = 1_779_999_999_999_003;
    assert_eq!(
        slices(&verbose.repeat(3)),
        [1, 2, 3].map(|tid| [start, 100, tid])
    );
}
