//! The `field-data` binary, on the sample data.

#![cfg(feature = "field-data")]

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_field-data");
const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data/field-data");

/// Every command that writes a file, without its `--out`.
const WRITERS: [&str; 7] = [
    "prepare DATA train --points 256",
    "queries balanced --fields 8 --points 256 --total 100 --seed 1",
    "queries balanced --fields 8 --points 256 --total 100 --seed 1 --epochs 9",
    "queries tune --fields 8 --points 256 --total 100",
    "features --grid 16 --fourier-order 2",
    "plot DATA/predictions.npy",
    "config long.yaml",
];

/// A working folder for commands, in which `DATA` stands for the sample data.
struct Scratch(TempDir);

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("long.yaml"),
            format!("a: {}", "x".repeat(2000)),
        )
        .unwrap();
        Self(folder)
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn command(&self, mut program: Command, line: &str) -> Command {
        let arguments = line.split(' ').map(|word| word.replace("DATA", DATA));
        program
            .args(arguments)
            .current_dir(self.path())
            .env("CUDA_VISIBLE_DEVICES", "");
        program
    }

    fn run_with(&self, program: Command, line: &str) -> Outcome {
        let output = self.command(program, line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Outcome {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    fn run(&self, line: &str, status: i32) -> Outcome {
        let outcome = self.run_with(Command::new(BINARY), line);
        assert_eq!(outcome.status, Some(status), "{line}: {}", outcome.stderr);
        outcome
    }

    #[track_caller]
    fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"), status).stdout).unwrap()
    }
}

#[test]
fn check_locates_the_planted_faults() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.json("check DATA train=8 test=3 --points 256", 0)["findings"],
        json!([])
    );

    let text = scratch
        .run("check DATA train faulty --points 256", 1)
        .stdout;
    assert!(
        text.contains("faulty/heat_01.npz: last_value[137]"),
        "{text}"
    );
    assert!(
        text.contains("faulty/heat_02.npz: input and target equal those of train/heat_05.npz"),
        "{text}"
    );
    assert!(
        scratch
            .run("check DATA test", 1)
            .stdout
            .contains("hint: --points")
    );
}

#[test]
fn an_unreadable_file_is_status_2_with_a_whole_report() {
    let scratch = Scratch::new();
    fs::write(scratch.path().join("cut.npz"), b"PK\x03\x04").unwrap();
    assert_eq!(
        scratch.json("check . .", 2)["findings"][0]["kind"],
        "unreadable"
    );
    assert!(
        scratch
            .run("prepare . . --out out", 2)
            .stderr
            .contains("cut.npz")
    );
    assert!(!scratch.path().join("out").exists());
}

#[test]
fn the_training_transform_serves_the_test_split() {
    let scratch = Scratch::new();
    let train = scratch.json("prepare DATA train=8 --points 256 --out train", 0);
    let test = scratch.json(
        "prepare DATA test --points 256 --transform-from train --out test",
        0,
    );
    assert_eq!((&train["count"], &test["count"]), (&json!(8), &json!(3)));
    // NumPy's figure.
    assert_eq!(
        (&train["target_std"], &test["target_std"]),
        (&json!(0.5700179173185539), &train["target_std"])
    );

    let misfit = scratch.run("prepare DATA test --transform-from train --out other", 2);
    assert!(
        misfit
            .stderr
            .contains("train: the transform is for 256 points")
    );

    let score = "score test:targets DATA/predictions.npy --max-relative-l2";
    assert_eq!(
        scratch.json(&format!("{score} 0.1 --mask test:masks --invert-mask"), 0)["passed"],
        true
    );
    assert!(
        scratch
            .run(&format!("{score} 0.001"), 1)
            .stdout
            .contains("FAILED")
    );
    assert_eq!(
        scratch.json("score train:targets DATA/predictions.npy", 1)["passed"],
        false
    );
    assert!(
        scratch
            .run("score test DATA/predictions.npy", 2)
            .stderr
            .contains("inputs, masks")
    );
}

#[test]
fn impossible_numbers_are_status_2_and_named() {
    let scratch = Scratch::new();
    let requests = [
        ("features --grid 0 --fourier-order 1", "grid"),
        ("features --grid 4 --fourier-order -1", "--fourier-order"),
        ("queries tune --fields 3 --points 4 --total 13", "12 points"),
        (
            "queries balanced --fields 3 --points 4 --total 1 --seed -1",
            "--seed",
        ),
        (
            "queries balanced --fields 3 --points 4 --total 1 --seed 1 --epochs 0",
            "epochs",
        ),
        (
            "prepare DATA train --points 255 --fourier-order 1",
            "square",
        ),
        ("prepare DATA train --keys one", "--keys"),
        ("plot DATA/predictions.npy --index 3", "index 3"),
    ];
    for (line, words) in requests {
        assert!(
            scratch
                .run(&format!("{line} --out out"), 2)
                .stderr
                .contains(words),
            "{line}"
        );
        assert!(!scratch.path().join("out").exists());
    }
}

#[test]
fn config_warns_on_stderr_and_writes_what_it_prints() {
    let scratch = Scratch::new();
    let printed = scratch.run("config DATA/config.yaml", 0);
    assert!(
        printed.stdout.ends_with("    \"lr\": \"1e-3\"\n  }\n}\n"),
        "{}",
        printed.stdout
    );
    assert!(
        printed.stderr.contains("config.yaml: line 10: lr"),
        "{}",
        printed.stderr
    );
    assert_eq!(
        scratch
            .run("config DATA/config.yaml --out a/b.json", 0)
            .stdout,
        ""
    );
    assert_eq!(
        fs::read_to_string(scratch.path().join("a/b.json")).unwrap(),
        printed.stdout
    );
}

#[test]
fn an_input_is_never_the_output() {
    let scratch = Scratch::new();
    scratch.run("prepare DATA train --points 256 --out train", 0);
    fs::copy(
        Path::new(DATA).join("test/heat_00.npz"),
        scratch.path().join("a.npz"),
    )
    .unwrap();
    let requests = [
        "config long.yaml --out ./long.yaml",
        "plot train:targets --out train",
        "prepare DATA test --points 256 --transform-from train --out train",
        "prepare . . --points 256 --transform-from train --out a.npz",
    ];
    for line in requests {
        assert!(
            scratch.run(line, 2).stderr.contains("replace an input"),
            "{line}"
        );
    }
}

#[test]
fn draw_and_device() {
    let scratch = Scratch::new();
    let draws = scratch.json("draw --seed -42 --count 1", 0);
    assert_eq!(
        draws["python"],
        json!({"uniform": [0.6394267984578837], "permutation": [0]})
    );
    assert_eq!(scratch.run("device", 0).stdout, "cpu\n");
    assert!(
        scratch
            .run("device --require-accelerator", 1)
            .stderr
            .contains("accelerator")
    );
}

#[test]
fn every_command_has_help_with_an_example() {
    let commands = [
        "check",
        "prepare",
        "queries",
        "queries balanced",
        "queries tune",
        "features",
        "score",
        "plot",
        "config",
        "draw",
        "device",
    ];
    for command in commands {
        let help = Scratch::new().run(&format!("{command} --help"), 0).stdout;
        assert!(
            help.contains(&format!("\n  field-data {command}")),
            "{help}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new();
    for line in ["draw --seed 1 --count 3", "config long.yaml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch
            .command(Command::new(BINARY), line)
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
fn tensors_can_go_to_a_pipe() {
    let scratch = Scratch::new();
    scratch.run(&format!("{} --out file", WRITERS[0]), 0);
    let mut piped = scratch.command(
        Command::new(BINARY),
        &format!("{} --out /dev/stderr", WRITERS[0]),
    );
    assert!(piped.output().unwrap().stderr == fs::read(scratch.path().join("file")).unwrap());
}

/// Runs a writer over an earlier file, where files may have 512 bytes. Gives the other files left.
#[cfg(unix)]
fn write_without_room(setup: &str, line: &str) -> (Outcome, Vec<Vec<u8>>) {
    let scratch = Scratch::new();
    let out = scratch.path().join("out/file");
    fs::create_dir(scratch.path().join("out")).unwrap();
    fs::write(&out, "earlier").unwrap();

    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("{setup} ulimit -c 0; ulimit -f 1; exec \"$0\" \"$@\""),
        BINARY,
    ]);
    let outcome = scratch.run_with(shell, &format!("{line} --out out/file"));
    assert_eq!(fs::read_to_string(&out).unwrap(), "earlier", "{line}");
    fs::remove_file(out).unwrap();
    let others = fs::read_dir(scratch.path().join("out")).unwrap();
    (
        outcome,
        others
            .map(|entry| fs::read(entry.unwrap().path()).unwrap())
            .collect(),
    )
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_only_the_earlier_output() {
    for line in WRITERS {
        let (outcome, others) = write_without_room("trap '' XFSZ;", line);
        assert_eq!((outcome.status, others.len()), (Some(2), 0), "{line}");
        assert!(
            outcome.stderr.contains("out/file"),
            "{line}: {}",
            outcome.stderr
        );
    }
}

#[cfg(unix)]
#[test]
fn a_killed_writer_leaves_nothing_that_opens() {
    for line in WRITERS {
        let (outcome, others) = write_without_room("", line);
        assert_eq!(outcome.status, None, "{line}");
        for bytes in others {
            assert!(serde_json::from_slice::<Value>(&bytes).is_err());
            assert!(core_tensor::TensorFile::from_bytes(bytes).is_err());
        }
    }
}
