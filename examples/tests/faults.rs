//! What every binary does with signals, pipes, quotas and limits of the process. The code is
//! shared, so `inspector-log` stands for all.

#![cfg(all(target_os = "linux", feature = "inspector-log"))]

mod common;

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use common::Finish;

const BINARY: &str = env!("CARGO_BIN_EXE_inspector-log");

fn export_to(out: impl AsRef<Path>) -> Command {
    let folder = common::data("inspector-log");
    let mut command = common::command(BINARY, folder, "export slow --format csv --out");
    command.arg(out.as_ref());
    command
}

fn exported_bytes() -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    export_to(&file).ends_with(0);
    fs::read(&file).unwrap()
}

fn pipe_without_reader() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

#[test]
fn standard_output_as_the_output_file_carries_nothing_else() {
    let printed = export_to("/dev/stdout").ends_with(0);
    assert_eq!(printed.stdout_bytes, exported_bytes());
    assert!(printed.stderr.contains("rows"));
}

#[test]
fn a_job_log_keeps_its_earlier_lines() {
    let log = tempfile::NamedTempFile::new().unwrap();
    fs::write(&log, "earlier\n").unwrap();
    let appended = File::options().append(true).open(&log).unwrap();
    export_to("/dev/stdout").stdout(appended).ends_with(0);
    assert_eq!(
        fs::read(&log).unwrap(),
        [b"earlier\n", &exported_bytes()[..]].concat()
    );
}

#[test]
fn a_broken_pipe_is_forgiven_only_on_standard_output() {
    export_to("/dev/stdout")
        .stdout(pipe_without_reader())
        .ends_with(0);
    export_to("/dev/stderr")
        .stderr(pipe_without_reader())
        .ends_with(2);
}

#[test]
fn an_error_that_comes_at_close_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let [library, out] = ["quota.so", "out.csv"].map(|name| folder.path().join(name));
    Command::new("cc")
        .args(["-shared", "-fPIC", "tests/common/over_quota.c", "-o"])
        .arg(&library)
        .ends_with(0);
    fs::write(&out, "old").unwrap();

    let printed = export_to(&out).env("LD_PRELOAD", &library).ends_with(2);
    printed.says(&["out.csv", "quota"]);
    assert_eq!(fs::read(&out).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_signal_removes_the_unfinished_output() {
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        let folder = tempfile::tempdir().unwrap();
        let entries = || fs::read_dir(&folder).unwrap().count();
        let mut waiting = common::command(BINARY, &folder, "export - --format csv --out out.csv")
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let _open_input = waiting.stdin.take();

        let start = Instant::now();
        while entries() == 0 {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "no output was begun"
            );
            std::thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", waiting.id());
        Command::new("sh").args(["-c", &kill]).ends_with(0);
        assert_eq!(waiting.wait().unwrap().signal(), Some(signal));
        assert_eq!(entries(), 0);
    }
}

/// No thread can have a stack of this size, so none starts, as under `ulimit -u`.
#[test]
fn the_work_is_done_even_if_no_thread_can_start() {
    let without_threads = |arguments| {
        let mut command = common::command(BINARY, common::data("inspector-log"), arguments);
        command.env("RUST_MIN_STACK", (1_u64 << 60).to_string());
        command
    };
    assert_eq!(
        without_threads("count slow --json").ends_with(0).json()["count"],
        1920
    );
    without_threads("count slow --threads 4")
        .ends_with(2)
        .says(&["--threads 4"]);
}
