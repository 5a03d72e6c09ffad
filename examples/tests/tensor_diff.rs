//! The `tensor-diff` command, and through it what all the binaries share.
#![cfg(feature = "tensor-diff")]

mod common;

use std::process::{Command, Stdio};

use common::Finish;
use core_tensor::SafetensorsWriter;

const PORT: &str = "data/core-tensor/port.safetensors";
const ORIGINAL: &str = "data/core-tensor/original.pt";

fn tensor_diff(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tensor-diff"));
    command.args(arguments);
    command
}

fn against_original(flags: &[&str]) -> Command {
    let mut command = tensor_diff(&[PORT, ORIGINAL, "--strip-expected", "module."]);
    command.args(flags);
    command
}

#[test]
fn the_planted_fault_comes_first_with_its_index() {
    let failed = against_original(&[]).ends_with(1);
    assert!(
        failed
            .stdout
            .starts_with("FAIL decoder.weight: 1 of 64 elements")
    );
    assert!(failed.stdout.contains("at [2, 11]"));

    let json = against_original(&["--json"]).ends_with(1).json();
    assert_eq!(
        json["tensors"]["decoder.weight"]["worst"]["index"],
        serde_json::json!([2, 11])
    );
}

#[test]
fn flags_decide_what_is_compared_and_how() {
    against_original(&["--exclude", "decoder.weight"]).ends_with(0);
    against_original(&["--atol", "10"]).ends_with(0);
    against_original(&["--select", "encoder.*", "--preset", "torch"]).ends_with(0);
    against_original(&["--select", "encoder.*", "--preset", "exact"]).ends_with(1);
    against_original(&["--select", "encodr.*"]).ends_with(2);
    against_original(&["--rtol", "-1e-6"]).ends_with(2);
    against_original(&["--threads", "0"]).ends_with(2);
}

#[test]
fn files_without_a_common_name_get_a_hint() {
    tensor_diff(&[PORT, ORIGINAL])
        .ends_with(1)
        .says(&["--strip-expected"]);
}

#[test]
fn an_error_names_the_file_on_stderr() {
    let refused = tensor_diff(&[PORT, "Cargo.toml"]).ends_with(2);
    assert_eq!(refused.stdout, "");
    assert!(
        refused
            .stderr
            .starts_with("error: Cargo.toml: this is no .npy")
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
    for (other, status) in [(path, 0), (PORT, 1)] {
        let printed = tensor_diff(&[path, other]).ends_with(status);
        assert!(printed.stdout.contains(r"a\u{1b}[2J"));
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_verdict() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let printed = tensor_diff(&[PORT, ORIGINAL])
        .stdout(Stdio::from(writer))
        .ends_with(1);
    assert_eq!(printed.stderr, "");
}
