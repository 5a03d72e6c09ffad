//! The `rocpd-compare` binary, on the sample profiles.

#![cfg(feature = "rocpd-compare")]

mod common;

use std::fs;
use std::process::{Command, Stdio};

use common::Finish;
use serde_json::Value;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_rocpd-compare");

fn command(arguments: &str) -> Command {
    common::command(BINARY, common::data("rocpd-compare"), arguments)
}

#[track_caller]
fn text_of(command: &mut Command, status: i32) -> String {
    command.ends_with(status).text()
}

#[track_caller]
fn assert_says(arguments: &str, status: i32, phrases: &[&str]) {
    command(arguments).ends_with(status).says(phrases);
}

#[track_caller]
fn json(arguments: &str, status: i32) -> Value {
    command(arguments).arg("--json").ends_with(status).json()
}

#[test]
fn check_takes_a_folder_two_files_or_two_lists() {
    assert_eq!(json("check base", 0)["matched"], 60);
    assert_eq!(
        json("check base/4100_results.db base/4100_results.json", 0)["matched"],
        30
    );
    let lists = "check base/4101_results.json base/4100_results.json --against base";
    assert_eq!(
        json(&format!("{lists} --ignore name --ignore grid,lds"), 0)["matched"],
        60
    );
}

#[test]
fn check_names_each_fault() {
    let phrases = ["dispatch 23: only the left", "dispatch 7: end is", "FAILED"];
    assert_says("check base/4100_results.json damaged.db", 1, &phrases);
}

#[test]
fn check_of_two_runs_points_to_diff() {
    assert_says(
        "check base new",
        1,
        &["and 50 more", "different runs", "rocpd-compare diff"],
    );
}

#[test]
fn kernels_prints_csv_or_json() {
    assert_eq!(text_of(&mut command("kernels base"), 0).lines().count(), 61);
    let first = &json("kernels base", 0)["dispatches"][0];
    assert_eq!([&first["pid"], &first["dispatch_id"]], [4100, 1]);
}

#[test]
fn summary_shortens_names_only_in_its_table() {
    let whole = "(int, at::native::AddFunctor<c10::BFloat16>, std::array<char*, 3ul>)";
    assert_says("summary base --csv", 0, &[whole]);
    assert_says("summary base --json", 0, &[whole]);
    assert_says(
        "summary base",
        0,
        &["<4, AddFunctor", "<4, MulFunctor", "…", "dispatches: 60"],
    );
    assert_says("summary base --by process --top 2", 0, &["node01 pid 4101"]);
    assert_says("summary base --by launch", 0, &["4096×8×3"]);
}

#[test]
fn diff_shows_what_changed_and_obeys_its_limits() {
    let counts = "1 slower, 1 faster, 3 same, 0 inconclusive, 0 added, 0 removed";
    assert_says("diff base new", 1, &["attention_forward", "±5.0%", counts]);
    assert_says(
        "diff base --against new --threshold 0.4 --all",
        0,
        &["gemm", "5 same"],
    );
    assert_says(
        "diff base new --min-ns 1e5 --total-threshold 0.01",
        1,
        &["the total grew"],
    );
    assert_eq!(
        json("diff base new --by launch --min-calls 7", 0)["counts"]["inconclusive"],
        4
    );
}

#[test]
fn gate_gives_its_reasons_as_text_json_and_markdown() {
    let reason = "a kernel is 28.9% slower, and adds 7.8% to the total";
    assert_says("gate base new", 1, &["FAILED", reason, "attention_forward"]);
    assert_eq!(json("gate base new", 1)["reasons"][0]["message"], reason);
    assert_says(
        "gate base new --markdown",
        1,
        &["### Kernel gate: FAILED", "| **slower** |"],
    );
    assert_says("gate base new --threshold 40%", 0, &["PASSED"]);
    assert_says(
        "gate base new --min-share 0.2 --min-ns 1",
        0,
        &["slower (minor)"],
    );
    assert_says(
        "gate base new --threshold 0.4 --total-threshold 2%",
        1,
        &["may grow by 2.0%"],
    );
    assert_says("gate base base", 1, &["the same process"]);
    assert_says("gate base new --markdown --json", 2, &["--markdown"]);
}

#[test]
fn gate_takes_each_path_for_a_repeat_on_request() {
    let sides =
        "gate base/4100_results.db base/4101_results.db --against new/5200_kernel_trace.csv";
    assert_says(sides, 1, &["numbers of processes differ"]);
    let report = json(&format!("{sides} --repeats --exclude attention"), 0);
    assert_eq!([&report["runs"]["base"], &report["runs"]["new"]], [2, 1]);
}

#[test]
fn every_command_takes_the_filters() {
    let filters =
        "--include gemm|attention --exclude ^att --skip-first 1 --end 100% --kernel-rename";
    let run = |command: &str| json(&format!("{command} {filters}"), 0);
    assert_eq!(run("check base")["matched"], 10);
    assert_eq!(
        run("kernels base")["dispatches"].as_array().unwrap().len(),
        10
    );
    assert_eq!(run("summary base")["dispatches"], 10);
    for command in ["diff base new", "gate base new"] {
        assert_eq!(run(command)["kernels"][0]["new"]["calls"], 10);
    }
    assert_says(
        "summary base --start 50%",
        0,
        &["warning: the selection leaves out"],
    );
    assert_says("summary base --include f(", 2, &["no regular expression"]);
    assert_says("summary base --include absent", 1, &["leaves out all 60"]);
}

#[test]
fn summary_shows_where_the_wall_time_went() {
    let phrases = [
        "idle share",
        "largest gaps",
        "node01 pid 4101",
        "MEMORY_COPY_HOST_TO_DEVICE",
    ];
    assert_says("summary base", 0, &phrases);
    assert_says("summary counters", 0, &["SQ_WAVES", "L2CacheHit"]);
}

#[test]
fn an_invalid_dispatch_is_status_1_unless_skipped() {
    let folder = TempDir::new().unwrap();
    let trace = "Dispatch_Id,Kernel_Name,Start_Timestamp,End_Timestamp\n1,k\x1b[2J,1,2\n2,k,9,8\n";
    fs::write(folder.path().join("t.csv"), trace).unwrap();
    for arguments in ["kernels t.csv", "summary t.csv", "diff t.csv t.csv --all"] {
        let mut command = command(arguments);
        let refusal = text_of(command.current_dir(&folder), 1);
        assert!(refusal.contains("t.csv: dispatch 2") && refusal.contains("--skip-invalid"));
        let text = text_of(command.arg("--skip-invalid"), 0);
        assert!(text.contains("skipped"), "{text}");
        assert_eq!(text.contains('\x1b'), arguments.starts_with("kernels"));
    }
}

#[test]
fn what_cannot_run_is_status_2() {
    assert_says("summary generate.py", 2, &["generate.py: this is not"]);
    assert_says("summary base --csv --json", 2, &["--csv"]);
    assert_says("check damaged.db", 2, &["a second side"]);
    assert_says("check new", 2, &["no *results.json"]);
    assert_says("check base new damaged.db", 2, &["--against"]);
    assert_says("check base --ignore colour", 2, &["colour", "workgroup"]);
    assert_says("diff base", 2, &["BASE NEW"]);
}

#[test]
fn every_help_has_an_example() {
    for subcommand in ["", "check", "kernels", "summary", "diff", "gate"] {
        assert_says(
            &format!("{subcommand} --help"),
            0,
            &["Example", "--threads"],
        );
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for (arguments, status) in [
        ("kernels base", 0),
        ("diff base new", 1),
        ("gate base new --markdown", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            text_of(command(arguments).stdout(Stdio::from(writer)), status),
            ""
        );
    }
}

/// A shell script, in which `$0` is the binary and `$TMPDIR` is `folder`.
#[cfg(unix)]
fn shell(script: &str, folder: &TempDir) -> Command {
    let mut command = Command::new("sh");
    command
        .current_dir(common::data("rocpd-compare"))
        .env("TMPDIR", folder.path())
        .args(["-c", script, BINARY]);
    command
}

#[test]
#[cfg(unix)]
fn a_database_can_come_through_a_pipe_and_its_copy_is_removed() {
    let folder = TempDir::new().unwrap();
    let script = "cat damaged.db | \"$0\" summary /dev/stdin";
    assert!(text_of(&mut shell(script, &folder), 0).contains("dispatches: 29"));
    let script = format!("trap '' XFSZ; ulimit -f 2; {script}");
    assert!(text_of(&mut shell(&script, &folder), 2).contains("TMPDIR"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
#[cfg(unix)]
fn output_that_does_not_fit_is_never_a_success() {
    let folder = TempDir::new().unwrap();
    for arguments in [
        "kernels base",
        "kernels base --json",
        "summary base --by launch --csv",
    ] {
        let script = format!("ulimit -c 0; ulimit -f 1; \"$0\" {arguments} > \"$TMPDIR/out\"");
        assert!(!shell(&script, &folder).output().unwrap().status.success());
        let refusal = text_of(&mut shell(&format!("trap '' XFSZ; {script}"), &folder), 2);
        assert!(refusal.contains("standard output"), "{refusal}");
    }
}
