//! The `graph-invariants` command.
#![cfg(feature = "graph-invariants")]

use std::fs;
use std::path::Path;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::{Value, json};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_graph-invariants");

/// A folder to work in, which holds the samples.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["poses.pt", "molecules.pt"] {
            fs::copy(
                Path::new("data/graph-invariants").join(name),
                folder.path().join(name),
            )
            .unwrap();
        }
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Assert {
        Command::new(BINARY)
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .assert()
    }

    /// Runs with room for 1 KiB in each file. Past it the process is killed, or its write fails.
    #[cfg(unix)]
    fn run_cramped(&self, arguments: &str, is_killed: bool) {
        let trap = if is_killed { "" } else { "trap '' XFSZ;" };
        let script = format!("{trap} ulimit -c 0; ulimit -f 2; exec '{BINARY}' {arguments}");
        let output = Command::new("sh")
            .args(["-c", &script])
            .current_dir(&self.0)
            .output();
        assert_eq!(output.unwrap().status.code(), (!is_killed).then_some(2));
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }
}

fn json_of(done: &Assert) -> Value {
    let mut json: Value = serde_json::from_slice(&done.get_output().stdout).unwrap();
    json.as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with("rss_"));
    json
}

#[track_caller]
fn assert_says(done: &Assert, words: &str) {
    let stderr = String::from_utf8_lossy(&done.get_output().stderr);
    assert!(stderr.contains(words), "{stderr}");
}

#[test]
fn a_conversion_is_proved_exact_and_the_planted_faults_are_located() {
    let desk = Desk::new();
    let converted = desk
        .run("convert poses.pt poses --shard-graphs 4 --json")
        .code(0);
    assert_eq!(json_of(&converted)["num_shards"], 3);

    let failed = desk
        .run("validate --compact poses --legacy poses.pt --all --exact")
        .code(1);
    let report = json_of(&failed);
    assert_eq!(
        (&report["num_failed"], &report["num_inexact"]),
        (&json!(2), &json!(0))
    );
    assert_eq!(
        report["samples"][1]["invariants"]["first_failure"]["finite_values"]["node"],
        5
    );
    assert_says(&failed, "FAILED: checked 9 of 9 graphs");
    assert_says(&failed, "x: node 5: found NaN");
}

#[test]
fn flags_choose_graphs_and_checks() {
    let desk = Desk::new();
    let indices = |flags: &str| {
        let passed = desk
            .run(&format!("validate --dataset poses.pt {flags}"))
            .code(0);
        json_of(&passed)["indices"].take()
    };
    assert_eq!(
        indices("--indices -1,0:2 --max-cached-shards 1 --allow-eager-legacy"),
        json!([8, 0, 1])
    );
    assert_eq!(indices("--num-samples -3 --seed -5"), json!([0]));

    let molecules = "validate --dataset molecules.pt --all --schema pyg --require";
    desk.run(&format!(
        "{molecules} no_self_edges,edges_are_bidirectional"
    ))
    .code(0);
    desk.run(&format!("{molecules} legacy_edge_order")).code(1);
    assert_says(&desk.run(&format!("{molecules} tidy")).code(2), "tidy");
}

#[test]
fn impossible_flags_are_status_2() {
    let desk = Desk::new();
    for flags in [
        "--shard 0/2",
        "--all --shard 2/2",
        "--all --indices 0",
        "--indices 9",
        "--atol -1e-6",
        "--cutoff 0",
    ] {
        desk.run(&format!("validate --dataset poses.pt {flags}"))
            .code(2)
            .stdout("");
    }
    assert_says(
        &desk.run("export poses.pt --index -10 --out g").code(2),
        "-10",
    );
}

#[test]
fn merged_shards_equal_a_single_run_on_any_threads() {
    let desk = Desk::new();
    let validate = "validate --dataset poses.pt --all";
    for (shard, status) in [(0, 0), (1, 1), (2, 1)] {
        desk.run(&format!(
            "{validate} --shard {shard}/3 --report new/{shard}.json"
        ))
        .code(status);
    }
    let merged = json_of(&desk.run("merge new/2.json new/0.json new/1.json").code(1));
    for threads in [1, 2, 8] {
        assert_eq!(
            json_of(&desk.run(&format!("{validate} --threads {threads}"))),
            merged
        );
    }
    assert_says(
        &desk.run("merge new/0.json new/2.json").code(2),
        "no report: 1",
    );
}

#[test]
fn export_gives_the_same_file_from_either_form() {
    let desk = Desk::new();
    desk.run("convert poses.pt poses").code(0);
    desk.run("export poses.pt --index 8 --out a").code(0);
    let exported = desk.run("export poses --index -1 --out b --json").code(0);
    assert_eq!(
        json_of(&exported)["tensors"]["x"],
        json!({"dtype": "float32", "shape": [19, 82]})
    );
    assert_eq!(desk.read("a"), desk.read("b"));
}

#[test]
fn inputs_are_never_overwritten() {
    let desk = Desk::new();
    desk.run("convert poses.pt poses").code(0);
    for command in [
        "export poses.pt --index 0 --out ./poses.pt",
        "export poses --index 0 --out poses/shard-00000.safetensors",
        "validate --compact poses --report poses/manifest.json",
        "validate --compact poses --legacy poses.pt --report poses.pt",
    ] {
        assert_says(&desk.run(command).code(2), "is an input");
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_conversion_leaves_nothing_that_opens() {
    for is_killed in [true, false] {
        let desk = Desk::new();
        fs::create_dir(desk.0.path().join("existing")).unwrap();
        for folder in ["new", "existing"] {
            desk.run_cramped(&format!("convert poses.pt {folder}"), is_killed);
            desk.run(&format!("validate --compact {folder}")).code(2);
        }
        desk.run("convert poses.pt new").code(0);
        desk.run("convert poses.pt existing")
            .code(if is_killed { 2 } else { 0 });
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_export_or_report_leaves_the_earlier_file() {
    let desk = Desk::new();
    fs::write(desk.0.path().join("out"), "earlier").unwrap();
    for command in [
        "export poses.pt --index 0 --out out",
        "validate --dataset poses.pt --report out",
    ] {
        for is_killed in [true, false] {
            desk.run_cramped(command, is_killed);
            assert_eq!(desk.read("out"), b"earlier");
        }
    }
}
