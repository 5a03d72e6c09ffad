//! The `tensor-diff` command, and through it what all the binaries share.
#![cfg(feature = "tensor-diff")]

use std::process::{Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use core_tensor::SafetensorsWriter;

const PORT: &str = "data/core-tensor/port.safetensors";
const ORIGINAL: &str = "data/core-tensor/original.pt";

fn tensor_diff(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tensor-diff"));
    command.args(arguments);
    command
}

fn against_original(flags: &[&str]) -> Assert {
    tensor_diff(&[PORT, ORIGINAL, "--strip-expected", "module."])
        .args(flags)
        .assert()
}

fn stdout(assert: &Assert) -> &str {
    str::from_utf8(&assert.get_output().stdout).unwrap()
}

#[test]
fn the_planted_fault_comes_first_with_its_index() {
    let failed = against_original(&[]).code(1);
    assert!(stdout(&failed).starts_with("FAIL decoder.weight: 1 of 64 elements"));
    assert!(stdout(&failed).contains("at [2, 11]"));

    let json: serde_json::Value =
        serde_json::from_str(stdout(&against_original(&["--json"]))).unwrap();
    assert_eq!(
        json["tensors"]["decoder.weight"]["worst"]["index"],
        serde_json::json!([2, 11])
    );
}

#[test]
fn flags_decide_what_is_compared_and_how() {
    against_original(&["--exclude", "decoder.weight"]).code(0);
    against_original(&["--atol", "10"]).code(0);
    against_original(&["--select", "encoder.*", "--preset", "torch"]).code(0);
    against_original(&["--select", "encoder.*", "--preset", "exact"]).code(1);
    against_original(&["--select", "encodr.*"]).code(2);
    against_original(&["--rtol", "-1e-6"]).code(2);
    against_original(&["--threads", "0"]).code(2);
}

#[test]
fn files_without_a_common_name_get_a_hint() {
    assert!(stdout(&tensor_diff(&[PORT, ORIGINAL]).assert().code(1)).contains("--strip-expected"));
}

#[test]
fn an_error_names_the_file_on_stderr() {
    let refused = tensor_diff(&[PORT, "Cargo.toml"])
        .assert()
        .code(2)
        .stdout("");
    assert!(
        refused
            .get_output()
            .stderr
            .starts_with(b"error: Cargo.toml: this is no .npy")
    );
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let file = tempfile::NamedTempFile::new().unwrap();
    SafetensorsWriter::new()
        .tensor("a\x1b[2J", vec![1_u8])
        .write_to(&file)
        .unwrap();
    let path = file.path().to_str().unwrap();
    for other in [path, PORT] {
        assert!(stdout(&tensor_diff(&[path, other]).assert()).contains(r"a\u{1b}[2J"));
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    tensor_diff(&[PORT, ORIGINAL])
        .stdout(Stdio::from(writer))
        .assert()
        .code(1)
        .stderr("");
}
