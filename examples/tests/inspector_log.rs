//! Tests of the binary `inspector-log`, on the sample data.

#![cfg(feature = "inspector-log")]

mod common;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use self::common::Finish;

const BINARY: &str = env!("CARGO_BIN_EXE_inspector-log");

fn data() -> PathBuf {
    common::data("inspector-log")
}

fn command(arguments: &str) -> Command {
    common::command(BINARY, data(), arguments)
}

/// Standard output and standard error of a run that must end with `status`.
#[track_caller]
fn run(arguments: &str, status: i32) -> (String, String) {
    let printed = command(arguments).ends_with(status);
    (printed.stdout, printed.stderr)
}

#[track_caller]
fn report(arguments: &str, status: i32) -> Value {
    command(arguments).arg("--json").ends_with(status).json()
}

#[test]
fn validate_names_file_line_and_cause() {
    let (stdout, _) = run("validate damaged.log", 1);
    assert!(stdout.starts_with("damaged.log: Line 3: header.rank is 7"));
    assert_eq!(report("validate damaged.log", 1)["error_count"], 2);
    assert_eq!(report("validate damaged.log --live", 1)["error_count"], 1);
    assert_eq!(
        report("validate healthy --strict", 0)["records"],
        8 * 60 * 4
    );
    assert_eq!(report("validate healthy --shard 2/3", 0)["files"], 2);
    assert!(run("validate absent.log", 2).1.contains("absent.log"));
}

#[test]
fn an_invalid_line_stops_other_commands_and_names_the_way_out() {
    for name in [
        "count",
        "summary",
        "stragglers",
        "ranks",
        "report",
        "export --format csv",
    ] {
        let (stdout, stderr) = run(&format!("{name} damaged.log"), 2);
        assert!(stderr.contains("damaged.log: line 3") && stderr.contains("--skip-invalid"));
        assert_eq!(stdout, "");
    }
    let (stdout, stderr) = run("count damaged.log --skip-invalid", 0);
    assert_eq!(stdout, "4\n");
    assert!(stderr.contains("1 invalid line skipped, 1 truncated file"));
}

#[test]
fn no_records_is_status_2_except_for_count() {
    assert_eq!(run("count healthy --coll Send", 0).0, "0\n");
    for name in [
        "summary",
        "stragglers",
        "ranks",
        "report",
        "export --format parquet",
        "compare slow",
    ] {
        let (_, stderr) = run(&format!("{name} healthy --coll Send"), 2);
        assert!(stderr.contains("no records"));
    }
}

#[test]
fn filters_and_standard_input() {
    let filters = "--host node-a --comm tp-0 --coll AllReduce --min-size 9000000 --skip-first 20";
    assert_eq!(
        report(&format!("count healthy {filters}"), 0)["count"],
        4 * 50
    );
    let packed = File::open(data().join("healthy/node-a-pid4100.log.gz")).unwrap();
    assert_eq!(
        command("count -").stdin(packed).ends_with(0).stdout,
        "240\n"
    );
}

#[cfg(unix)]
#[test]
fn a_log_on_standard_input_is_not_replaced_by_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("in.log");
    let size = fs::copy(data().join("healthy/node-a-pid4100.log.gz"), &log).unwrap();
    for writer in ["export - --format csv --out", "report - --out"] {
        let printed = command(writer)
            .arg(&log)
            .stdin(File::open(&log).unwrap())
            .ends_with(2);
        printed.says(&["in.log", "is an input"]);
        assert_eq!(fs::metadata(&log).unwrap().len(), size);
    }
}

#[test]
fn a_cut_gzip_file_is_reported_beside_the_others_and_can_be_read_in_part() {
    let folder = tempfile::tempdir().unwrap();
    let packed = fs::read(data().join("slow/node-a-pid4100.log.gz")).unwrap();
    let cut = folder.path().join("cut.log.gz");
    fs::write(&cut, &packed[..packed.len() / 2]).unwrap();

    let checked = command("validate --json healthy")
        .arg(&cut)
        .ends_with(2)
        .json();
    assert_eq!(
        (&checked["files"], &checked["unreadable_files"]),
        (&json!(9), &json!(1))
    );
    command("validate --live").arg(&cut).ends_with(0);
    command("count")
        .arg(&cut)
        .ends_with(2)
        .says(&["cut.log.gz", "--skip-invalid"]);
    command("count --skip-invalid")
        .arg(&cut)
        .ends_with(0)
        .says(&["1 truncated file"]);
}

#[test]
fn times_may_be_unix_seconds_iso_times_or_a_length() {
    let count = |flags: &str, zone: &str| {
        command(&format!("count healthy {flags}"))
            .env("TZ", zone)
            .ends_with(0)
            .stdout
    };
    let expected = count("--since 1780000001", "UTC0");
    assert_ne!(expected, count("", "UTC0"));
    for (time, zone) in [
        ("2026-05-28T20:26:41Z", "EAST-2"),
        ("2026-05-28T22:26:41+02:00", "UTC0"),
        ("2026-05-28T22:26:41", "EAST-2"),
    ] {
        assert_eq!(count(&format!("--since {time}"), zone), expected, "{time}");
    }
    assert_eq!(count("--last 500ms", "UTC0"), count("--last 0.5", "UTC0"));
    assert_eq!(count("--last 10m", "UTC0"), "1920\n");
    command("count healthy --until 28/05/2026")
        .ends_with(2)
        .says(&["ISO time"]);
}

#[test]
fn a_job_below_the_least_bandwidth_fails() {
    run("summary healthy --min-busbw 10", 0);
    command("summary healthy --min-busbw 50")
        .ends_with(1)
        .says(&["Too slow", "op AllGather"]);
}

#[test]
fn summary_groups_by_the_keys_given() {
    let summary = report(
        "summary healthy --by host,op --min-over-ranks --coll AllReduce",
        0,
    );
    assert_eq!(summary["groups"][1]["host"], "node-b");
    assert_eq!(summary["groups"][1]["count"], 120);
    assert!(run("summary healthy", 0).0.contains("64 MiB"));
    assert!(
        run("summary healthy --by colour", 2)
            .1
            .contains("timing_source")
    );
}

#[test]
fn the_planted_straggler_is_named_with_its_evidence() {
    let found = &report("stragglers slow", 1)["stragglers"];
    assert_eq!((&found[0]["pid"], &found[1]), (&json!(4202), &Value::Null));
    // 1.5 ms in 50 of 60 steps, which take 1.5 s.
    assert!((found[0]["waiting_share"].as_f64().unwrap() - 0.05).abs() < 0.002);
    // It is slow from its tenth step on, and a step takes 23.7 ms until then.
    let onset_us = found[0]["start_us"].as_u64().unwrap() - 1_780_000_000_000_000;
    assert!(onset_us.abs_diff(237_000) < 24_000, "{onset_us}");
    run("stragglers slow --min-share 0.06", 0);
    assert!(
        run("stragglers slow", 1)
            .0
            .contains("late as rank 2 of tp-1")
    );
    run("stragglers slow --min-lateness 2000", 0);
    run("stragglers healthy", 0);
}

#[test]
fn ranks_finds_missing_logs_and_silence() {
    run("ranks healthy", 0);
    assert_eq!(
        report("ranks healthy --host node-a", 1)["missing"][0]["ranks"],
        json!([1])
    );
    let (stdout, _) = run("ranks healthy --max-silence 60 --now 1780000100", 1);
    assert!(stdout.contains("Silent"));
}

#[test]
fn compare_fails_on_a_regression() {
    run("compare healthy slow", 0);
    assert_eq!(
        report("compare healthy slow --threshold 0.04", 1)["regressions"][0]["op"],
        "AllReduce"
    );
}

#[test]
fn every_command_has_an_example() {
    for name in " validate count summary stragglers ranks compare export report".split(' ') {
        assert!(run(&format!("{name} --help"), 0).0.contains("Example:"));
    }
}

#[test]
fn a_closed_pipe_ends_an_export_quietly() {
    for format in ["csv", "parquet", "trace"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut export = Command::new(BINARY);
        export
            .current_dir(data())
            .args(["export", "healthy", "--format", format]);
        let output = export
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_writer_that_is_killed_or_runs_out_of_space_leaves_the_old_file() {
    let writers = [
        "export --format csv",
        "export --format parquet",
        "export --format trace",
        "export --format csv --instances",
        "report",
    ];
    for writer in writers {
        for (trap, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
            let folder = tempfile::tempdir().unwrap();
            let out = folder.path().join("out");
            fs::write(&out, "old").unwrap();
            let script = format!(
                "{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" {writer} healthy --out \"$1\""
            );
            let mut shell = Command::new("sh");
            shell
                .current_dir(data())
                .args(["-c", &script, BINARY])
                .arg(&out);
            let output = shell.output().unwrap();
            assert_eq!(output.status.code(), status, "{writer}: {output:?}");
            assert_eq!(fs::read(&out).unwrap(), b"old");
            if status.is_some() {
                assert!(String::from_utf8_lossy(&output.stderr).contains(out.to_str().unwrap()));
                assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
            }
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn records_that_do_not_fit_into_memory_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let packed = fs::read(data().join("healthy/node-a-pid4100.log.gz")).unwrap();
    fs::write(folder.path().join("long.log.gz"), packed.repeat(1500)).unwrap();
    let script = "ulimit -d 20000; exec \"$0\" summary long.log.gz --threads 1";
    let mut shell = Command::new("sh");
    shell.current_dir(&folder).args(["-c", script, BINARY]);
    shell.ends_with(2).says(&["memory"]);
}
