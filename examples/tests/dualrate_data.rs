//! Runs the binary `dualrate-data` on the sample data.

#![cfg(feature = "dualrate-data")]

mod common;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use common::{Finish, Printed};
use serde_json::json;
use tempfile::TempDir;

const LOADER: &str = "--tokenizer $DATA/tokenizer.json --stats stats.json --pad-id 0";

/// A folder that holds `cache` and `stats.json`, in which command lines run through the shell.
struct Sandbox(TempDir);

impl Sandbox {
    fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.run("cache $DATA/scenes --out cache", 0);
        sandbox.run("fit cache --out stats.json", 0);
        sandbox
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> Printed {
        self.command("", arguments).ends_with(status)
    }

    fn command(&self, setup: &str, arguments: &str) -> Command {
        let arguments = arguments.replace("LOADER", LOADER);
        let line = format!("{setup}\nexec \"$BINARY\" {arguments}");
        let mut command = common::command("sh", &self.0, "-c");
        command
            .arg(line.replace("$DATA", "\"$DATA\""))
            .env("BINARY", env!("CARGO_BIN_EXE_dualrate-data"))
            .env("DATA", common::data("dualrate-data"));
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The files in a folder, without the hidden one that a killed writer leaves.
    fn visible_files(&self, folder: &str) -> usize {
        let files = fs::read_dir(self.path(folder)).unwrap();
        let names = files.map(|file| file.unwrap().file_name());
        names
            .filter(|name| !name.to_string_lossy().starts_with('.'))
            .count()
    }
}

#[test]
fn every_help_has_an_example() {
    let sandbox = Sandbox::new();
    for command in [
        "", "cache", "check", "list", "fit", "render", "batch", "plan", "epoch", "score",
    ] {
        sandbox
            .run(&format!("{command} --help"), 0)
            .says(&["Example"]);
    }
}

#[test]
fn cache_does_one_shard() {
    let report = Sandbox::new().run("cache $DATA/scenes --out part --shard 3/4 --json", 0);
    let expected = json!({"scenes": 1, "frames": 16, "text_mismatches": 0});
    assert_eq!(report.json(), expected);
}

#[test]
fn fit_prints_the_file_that_it_writes() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run("fit cache --json", 0);
    assert_eq!(printed.stdout_bytes, sandbox.read("stats.json"));
    assert_eq!(printed.json()["count"], 15 * (2 + 3 + 5 + 4 + 2 + 3));
}

#[test]
fn check_finds_what_exclude_then_leaves_out() {
    let sandbox = Sandbox::new();
    let check = "check $DATA/faulty --tokenizer $DATA/tokenizer.json --max-ctx-tokens 1024";
    sandbox
        .run(check, 1)
        .says(&["frame 12: vy of obj_2", "FAILED: 2 of 3"]);

    sandbox.run(&format!("{check} --json > report.json"), 1);
    let epoch = "epoch $DATA/faulty LOADER --max-ctx-tokens 1024 --batch-size 3 --no-shuffle";
    sandbox
        .run(epoch, 1)
        .says(&["crowded.npz", "--allow-empty-context"]);
    let rest = sandbox.run(&format!("{epoch} --exclude report.json --json"), 0);
    assert_eq!(rest.json()["samples"], 1);
}

#[test]
fn check_reports_a_damaged_file_and_ends_with_2() {
    let sandbox = Sandbox::new();
    fs::write(
        sandbox.path("cache/cut.npz"),
        &sandbox.read("cache/scene_0.npz")[..900],
    )
    .unwrap();
    let report = sandbox.run("check cache --json", 2);
    assert!(report.stderr.contains("cut.npz"));
    let report = report.json();
    assert_eq!(
        (&report["scenes"], &report["counts"]),
        (&json!(7), &json!({"unreadable": 1}))
    );
}

#[test]
fn render_shows_bad_values_and_both_formats_alike() {
    let sandbox = Sandbox::new();
    sandbox
        .run("render $DATA/faulty/exploded.npz --frame 11", 0)
        .says(&[", nan)"]);
    sandbox
        .run("render cache/scene_1.npz --frame 16", 2)
        .says(&["scene_1.npz"]);
    let source = sandbox.run("render $DATA/scenes/scene_1.jsonl", 0);
    let cached = sandbox.run("render cache/scene_1.npz", 0);
    cached.says(&["Frame 16: Frame 16:"]);
    assert_eq!(cached.stdout, source.stdout);
}

#[test]
fn a_context_without_frames_is_never_silent() {
    let sandbox = Sandbox::new();
    let allowed = "cache LOADER --max-ctx-tokens 120 --allow-empty-context";
    for command in [
        format!("epoch {allowed} --batch-size 2 --json"),
        format!("epoch {allowed} --batch-size 2 --stream"),
        format!("batch {allowed} --indices 2 --out b.safetensors"),
        "render cache/scene_2.npz --context 5 --tokenizer $DATA/tokenizer.json --max-ctx-tokens 120".into(),
    ] {
        sandbox.run(&command, 0).says(&["no frames"]);
    }
}

#[test]
fn impossible_requests_end_with_2() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        ("epoch cache LOADER", "--batch-size"),
        ("fit cache --out ./cache/scene_0.npz", "would replace"),
        (
            "batch cache LOADER --indices 0 --out stats.json",
            "would replace",
        ),
        ("epoch cache LOADER --batch-size 0", "batch size"),
        (
            "epoch cache LOADER --batch-size 4 --start-batch 3",
            "out of range",
        ),
        ("epoch . LOADER --batch-size 4", "no .npz files"),
        (
            "batch cache LOADER --batch-size 4 --batch 2 --out b",
            "out of range",
        ),
        ("batch cache LOADER --indices 6 --out b", "out of range"),
        (
            "batch cache LOADER --indices 1 --rank 1 --out b",
            "cannot be used",
        ),
    ] {
        sandbox.run(arguments, 2).says(&[words]);
    }
}

#[test]
fn the_stream_holds_the_files_and_a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::new();
    let streamed = sandbox.run(
        "epoch cache LOADER --batch-size 4 --stream --out-dir out",
        0,
    );
    let mut expected = Vec::new();
    for number in 0..2 {
        let file = sandbox.read(&format!("out/epoch0-rank0-batch00000{number}.safetensors"));
        expected.extend((file.len() as u64).to_le_bytes().into_iter().chain(file));
    }
    expected.extend([0; 8]);
    assert!(streamed.stdout_bytes == expected);

    let cut = sandbox.run("epoch cache LOADER --batch-size 1 --stream | head -c 8", 0);
    assert_eq!((cut.stdout_bytes.len(), &*cut.stderr), (8, ""));
}

#[test]
fn an_epoch_is_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let epoch = |n| {
        sandbox.run(
            &format!("epoch cache LOADER --batch-size 1 --json --threads {n}"),
            0,
        )
    };
    let [one, two, eight] = [1, 2, 8].map(|threads| epoch(threads).json());
    assert_eq!((&one, &one), (&two, &eight));
}

#[test]
fn a_writer_that_is_killed_or_runs_out_of_room_spoils_nothing() {
    let sandbox = Sandbox::new();
    let writers = [
        (1, "cache $DATA/scenes --out out", "out/scene_0.npz"),
        (0, "fit cache --out out/stats.json", "out/stats.json"),
        (1, "batch cache LOADER --indices 0 --out out/b", "out/b"),
        (
            1,
            "epoch cache LOADER --batch-size 2 --out-dir out",
            "out/epoch0-rank0-batch000000.safetensors",
        ),
    ];
    for (blocks, command, output) in writers {
        for (trap, status) in [("", None), ("trap '' XFSZ;", Some(2))] {
            fs::create_dir(sandbox.path("out")).unwrap();
            fs::write(sandbox.path(output), "earlier").unwrap();
            let limits = format!("{trap} ulimit -c 0; ulimit -f {blocks}");
            let outcome = sandbox.command(&limits, command).output().unwrap();
            assert_eq!(outcome.status.code(), status, "{command}");
            assert_eq!(sandbox.read(output), b"earlier");
            assert_eq!(sandbox.visible_files("out"), 1);
            fs::remove_dir_all(sandbox.path("out")).unwrap();
        }
    }
}

#[test]
fn a_file_on_standard_output_is_not_followed_by_the_summary() {
    let sandbox = Sandbox::new();
    for writer in ["fit cache", "batch cache LOADER --indices 0,1"] {
        sandbox.run(&format!("{writer} --out file"), 0);
        let piped = sandbox.run(&format!("{writer} --out /dev/stdout"), 0);
        assert!(piped.stdout_bytes == sandbox.read("file"), "{writer}");
    }
}

#[test]
fn bad_data_that_stops_the_work_still_gives_json() {
    let stopped = Sandbox::new().run("fit $DATA/faulty --json", 1);
    assert_eq!(stopped.json()["passed"], false);
}

#[cfg(target_os = "linux")]
#[test]
fn a_batch_beyond_memory_ends_with_2() {
    let epoch = "epoch cache LOADER --batch-size 1 --threads 1 --pad-to-multiple-of 134217728";
    let sandbox = Sandbox::new();
    let printed = sandbox.command("ulimit -d 500000", epoch).ends_with(2);
    printed.says(&["too little memory"]);
}

#[test]
fn an_epoch_is_the_same_if_no_thread_can_start() {
    let (sandbox, epoch) = (Sandbox::new(), "epoch cache LOADER --batch-size 2 --json");
    // No stack of this size can be mapped.
    let mut alone = sandbox.command("export RUST_MIN_STACK=4611686018427387904", epoch);
    assert_eq!(alone.ends_with(0).json(), sandbox.run(epoch, 0).json());
}

#[test]
fn cache_keeps_going_and_ends_with_the_worst_status() {
    let (sandbox, cache) = (
        Sandbox::new(),
        "cache $DATA/scenes more --out cache --keep-going",
    );
    let scene = fs::read_to_string(common::data("dualrate-data/scenes/scene_0.jsonl")).unwrap();
    fs::create_dir(sandbox.path("more")).unwrap();
    fs::write(
        sandbox.path("more/unfit.jsonl"),
        scene.replace(r#""frame": 2,"#, r#""frame": 9,"#),
    )
    .unwrap();
    sandbox
        .run(cache, 1)
        .says(&["unfit.jsonl", "6 scenes", "1 failed"]);

    fs::write(sandbox.path("more/empty.jsonl"), "").unwrap();
    let printed = sandbox.run(&format!("{cache} --skip-existing --json"), 2);
    assert!(printed.stderr.contains("unfit.jsonl") && printed.stderr.contains("empty.jsonl"));
    assert_eq!(printed.json()["skipped"], 6);
}

#[test]
fn a_list_of_chosen_scenes_splits_the_cache() {
    let sandbox = Sandbox::new();
    // The sample scenes have 2, 3, 5, 4, 2 and 3 objects.
    sandbox.run("list cache --objects 4- > large.txt", 0);
    assert_eq!(sandbox.read("large.txt"), b"scene_2.npz\nscene_3.npz\n");
    let plan = |choice| {
        sandbox
            .run(
                &format!("plan cache LOADER --batch-size 3 --json {choice}"),
                0,
            )
            .json()
    };
    assert_eq!(plan("--include large.txt"), plan("--objects 4-5"));
    assert_eq!(plan("--exclude large.txt")["batch_count"], 2);
    sandbox
        .run("list cache --exclude-type no_such", 2)
        .says(&["no scene has the type"]);
    sandbox
        .run("fit cache --max-scenes 2", 0)
        .says(&["of 2 scenes"]);
}

#[test]
fn check_prints_a_profile() {
    let printed = Sandbox::new().run("check cache --tokenizer $DATA --max-ctx-tokens 900", 0);
    // Each of six scenes has contexts that end at the frames from 3 to 14.
    printed.says(&[
        "frames per scene",
        "of 72 contexts",
        "most extreme",
        "PASSED",
    ]);
}

#[test]
fn score_passes_a_finite_rollout_and_fails_a_diverged_one() {
    let sandbox = Sandbox::new();
    let same = sandbox.run(
        "score cache/scene_1.npz $DATA/scenes/scene_1.jsonl --json",
        0,
    );
    assert_eq!(same.json()["mean"]["position_mse"], 0.0);
    let diverged = "score $DATA/faulty/exploded.npz cache/scene_1.npz";
    sandbox.run(diverged, 1).says(&["not finite in frame 12"]);
}
