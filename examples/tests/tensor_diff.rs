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

fn activations(flags: &str) -> Command {
    let files = "port_activations.safetensors activations.pt --rename-actual blocks.*=h.*";
    in_samples(&format!("{files} {flags}"))
}

fn in_samples(arguments: &str) -> Command {
    let binary = env!("CARGO_BIN_EXE_tensor-diff");
    common::command(binary, common::data("core-tensor"), arguments)
}

#[test]
fn the_text_opens_where_the_activations_part_and_lists_them_in_order() {
    let printed = activations("--preset torch").ends_with(1);
    assert!(printed.stdout.starts_with("FAIL h.2.ln: "));
    printed.says(&["loss (a float)", "first `h.2.ln`"]);

    let is_row = |line: &&str| line.contains("float32");
    let rows = printed.stdout.lines().filter(is_row);
    let names = rows.map(|row| row.split_whitespace().nth(1).unwrap());
    let blocks = (0..12).flat_map(|block| [format!("h.{block}.ln"), format!("h.{block}.out")]);
    assert!(names.eq(blocks));
}

#[test]
fn tolerances_by_name_and_in_last_places() {
    let json = activations("--tolerance *=1,0 --tolerance h.5.*=1e-6,0 --relative-errors --json")
        .ends_with(1)
        .json();
    assert_eq!(json["first_failure"], "h.5.ln");
    assert!(json["tensors"]["h.2.ln"]["relative_l2"].is_f64());
    activations("--tolerance h.5.*=1").ends_with(2);
    // The port's weights are the original's times 1 + 2 ULPs.
    against_original(&["--select", "encoder.*", "--ulps", "4"]).ends_with(0);
    against_original(&["--select", "encoder.*", "--ulps", "1"]).ends_with(1);
}

#[test]
fn nan_and_integers_have_their_own_flags() {
    let folder = tempfile::tempdir().unwrap();
    for (file, pixel) in [("a", 1_u8), ("b", 2)] {
        let writer = SafetensorsWriter::new().tensor("blown", vec![f32::NAN]);
        let writer = writer.tensor("pixel", vec![pixel]);
        writer.save(folder.path().join(file)).unwrap();
    }
    let run = |arguments| common::command(env!("CARGO_BIN_EXE_tensor-diff"), &folder, arguments);
    run("a a")
        .ends_with(0)
        .says(&["1 tensor with NaN on both sides"]);
    run("a a --equal-nan=false").ends_with(1);
    run("--equal-nan a a --preset torch").ends_with(0);
    run("a b --atol 2").ends_with(1).says(&["must be equal"]);
    run("a b --atol 2 --inexact integers").ends_with(0);
}

#[test]
fn one_file_is_listed_in_its_order() {
    in_samples("activations.pt --list")
        .ends_with(0)
        .says(&["24 tensors with 768 elements", "loss (a float)"]);
    let json = in_samples("activations.pt --list --numbers --json")
        .ends_with(0)
        .json();
    assert_eq!(json["order"][4], "h.2.ln");
    assert_eq!(
        json["tensors"]["loss"],
        serde_json::json!({"dtype": "torch.float64", "shape": []})
    );
    in_samples("activations.pt").ends_with(2);
    in_samples("activations.pt --list --select h.1.*").ends_with(2);
}

#[test]
fn an_unreadable_tensor_gives_status_2_and_the_others_are_reported() {
    let file = "../crates/core-tensor/tests/fixtures/files/undecodable.pt";
    let printed = tensor_diff(&[file, file]).ends_with(2);
    assert!(printed.stdout.contains("cannot be read") && printed.stdout.contains("\nok "));
    assert!(printed.stderr.contains("undecodable.pt: tensor `"));
    tensor_diff(&[file, "--list"])
        .ends_with(2)
        .says(&["unreadable"]);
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
