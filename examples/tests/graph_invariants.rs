//! The `graph-invariants` command.
#![cfg(feature = "graph-invariants")]

mod common;

use std::fs;
use std::process::Command;

use common::{Finish, Printed, command, data};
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
                data("graph-invariants").join(name),
                folder.path().join(name),
            )
            .unwrap();
        }
        Self(folder)
    }

    fn run(&self, arguments: &str) -> Command {
        command(BINARY, &self.0, arguments)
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

fn json_of(done: &Printed) -> Value {
    let mut json: Value = done.json();
    json.as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with("rss_"));
    json
}

#[test]
fn a_conversion_is_proved_exact_and_the_planted_faults_are_located() {
    let desk = Desk::new();
    let converted = desk
        .run("convert poses.pt poses --shard-graphs 4 --json")
        .ends_with(0);
    assert_eq!(json_of(&converted)["num_shards"], 3);

    let failed = desk
        .run("validate --compact poses --legacy poses.pt --all --exact")
        .ends_with(1);
    let report = json_of(&failed);
    assert_eq!(
        (&report["num_failed"], &report["num_inexact"]),
        (&json!(2), &json!(0))
    );
    assert_eq!(
        report["samples"][1]["invariants"]["first_failure"]["finite_values"]["node"],
        5
    );
    failed.says(&["FAILED: checked 9 of 9 graphs"]);
    failed.says(&["x: node 5: found NaN"]);
}

#[test]
fn flags_choose_graphs_and_checks() {
    let desk = Desk::new();
    let indices = |flags: &str| {
        let passed = desk
            .run(&format!("validate --dataset poses.pt {flags}"))
            .ends_with(0);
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
    .ends_with(0);
    desk.run(&format!("{molecules} legacy_edge_order"))
        .ends_with(1);
    desk.run(&format!("{molecules} tidy"))
        .ends_with(2)
        .says(&["tidy"]);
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
        let refused = desk
            .run(&format!("validate --dataset poses.pt {flags}"))
            .ends_with(2);
        assert_eq!(refused.stdout, "");
    }
    desk.run("export poses.pt --index -10 --out g")
        .ends_with(2)
        .says(&["-10"]);
}

#[test]
fn merged_shards_equal_a_single_run_on_any_threads() {
    let desk = Desk::new();
    let validate = "validate --dataset poses.pt --all";
    for (shard, status) in [(0, 0), (1, 1), (2, 1)] {
        desk.run(&format!(
            "{validate} --shard {shard}/3 --report new/{shard}.json"
        ))
        .ends_with(status);
    }
    let merged = json_of(
        &desk
            .run("merge new/2.json new/0.json new/1.json")
            .ends_with(1),
    );
    for threads in [1, 2, 8] {
        assert_eq!(
            json_of(
                &desk
                    .run(&format!("{validate} --threads {threads}"))
                    .ends_with(1)
            ),
            merged
        );
    }
    desk.run("merge new/0.json new/2.json")
        .ends_with(2)
        .says(&["no report: 1"]);
}

#[test]
fn export_gives_the_same_file_from_either_form() {
    let desk = Desk::new();
    desk.run("convert poses.pt poses").ends_with(0);
    desk.run("export poses.pt --index 8 --out a").ends_with(0);
    let exported = desk
        .run("export poses --index -1 --out b --json")
        .ends_with(0);
    assert_eq!(
        json_of(&exported)["tensors"]["x"],
        json!({"dtype": "float32", "shape": [19, 82]})
    );
    assert_eq!(desk.read("a"), desk.read("b"));
}

#[test]
fn inputs_are_never_overwritten() {
    let desk = Desk::new();
    desk.run("convert poses.pt poses").ends_with(0);
    for command in [
        "export poses.pt --index 0 --out ./poses.pt",
        "export poses --index 0 --out poses/shard-00000.safetensors",
        "validate --compact poses --report poses/manifest.json",
        "validate --compact poses --legacy poses.pt --report poses.pt",
    ] {
        desk.run(command).ends_with(2).says(&["is an input"]);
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
            desk.run(&format!("validate --compact {folder}"))
                .ends_with(2);
        }
        desk.run("convert poses.pt new").ends_with(0);
        desk.run("convert poses.pt existing")
            .ends_with(if is_killed { 2 } else { 0 });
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

#[test]
#[cfg(target_os = "linux")]
fn a_report_to_standard_output_is_one_document_with_the_peak_memory() {
    let arguments = "validate --dataset poses.pt --all --report /dev/stdout";
    let failed = Desk::new().run(arguments).ends_with(1);
    assert!(failed.json()["rss_mib_after_samples"].as_f64().unwrap() > 0.0);
    assert!(failed.stderr.starts_with("FAILED"), "{}", failed.stderr);
}

#[test]
#[cfg(unix)]
fn a_report_that_nobody_reads_never_turns_a_failure_into_status_0() {
    let desk = Desk::new();
    let closed_pipe = || std::io::pipe().unwrap().1;
    let validate = "validate --dataset poses.pt --all --report";
    desk.run(&format!("{validate} /dev/stdout"))
        .stdout(closed_pipe())
        .ends_with(1);
    desk.run(&format!("{validate} /dev/stderr"))
        .stderr(closed_pipe())
        .ends_with(2);
}

#[test]
fn describe_writes_a_schema_that_validate_takes() {
    let desk = Desk::new();
    desk.run("describe molecules.pt --write-schema schema.json")
        .ends_with(0)
        .says(&["6 graphs", "[N, 3]", "degree"]);
    desk.run("validate --dataset molecules.pt --all --schema schema.json")
        .ends_with(0);
    desk.run("validate --dataset poses.pt --all --schema schema.json")
        .ends_with(1)
        .says(&["x_Nx3"]);
    desk.run("validate --dataset poses.pt --schema pgy")
        .ends_with(2)
        .says(&["pgy", "training"]);
    desk.run("validate --dataset molecules.pt")
        .ends_with(1)
        .says(&["--schema pyg"]);
}

#[test]
fn convert_leaves_out_what_duplicates_and_validate_flag() {
    let desk = Desk::new();
    desk.run("duplicates poses.pt").ends_with(0);
    desk.run("validate --dataset poses.pt --all --report broken.json")
        .ends_with(1);
    desk.run("convert poses.pt sound --exclude broken.json")
        .ends_with(0)
        .says(&["left out 2 graphs"]);
    desk.run("validate --dataset sound --all").ends_with(0);
    desk.run("convert molecules.pt other --exclude broken.json")
        .ends_with(2)
        .says(&["broken.json", "other data"]);

    let leak = "7 of 9 graphs of poses.pt are also in sound";
    desk.run("duplicates sound poses.pt --report repeats.json")
        .ends_with(1)
        .says(&[leak]);
    let converted = desk
        .run("convert poses.pt rest --exclude repeats.json --json")
        .ends_with(0);
    assert_eq!(converted.json()["num_graphs"], 2);
}

#[test]
fn a_damaged_file_in_a_folder_is_status_2_after_the_report() {
    let desk = Desk::new();
    let folder = desk.0.path().join("graphs");
    fs::create_dir(&folder).unwrap();
    fs::copy(
        "../crates/graph-invariants/tests/fixtures/single.pt",
        folder.join("2.pt"),
    )
    .unwrap();
    fs::write(folder.join("1.pt"), "").unwrap();
    let stopped = desk.run("validate --dataset graphs --all").ends_with(2);
    stopped.says(&["1 file could not be read: 1.pt"]);
    assert_eq!(stopped.json()["num_checked"], 2);
}
