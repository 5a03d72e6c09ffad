//! The `field-data` binary, on the sample data.

#![cfg(feature = "field-data")]

mod common;
#[path = "field_data/workplace.rs"]
mod workplace;

use std::fs;
use std::process::Command;

use common::Finish;
use serde_json::{Value, json};
use workplace::{BINARY, Workplace};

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

#[test]
fn check_locates_the_planted_faults() {
    let here = Workplace::new();
    assert_eq!(
        here.json("check DATA train=8 test=3 --points 256", 0)["findings"],
        json!([])
    );

    let text = here.run("check DATA train faulty --points 256", 1).stdout;
    assert!(
        text.contains("faulty/heat_01.npz: last_value[137]"),
        "{text}"
    );
    assert!(
        text.contains("faulty/heat_02.npz: input and target equal those of train/heat_05.npz"),
        "{text}"
    );
    assert!(
        here.run("check DATA test", 1)
            .stdout
            .contains("hint: --points")
    );
}

#[test]
fn an_unreadable_file_is_status_2_with_a_whole_report() {
    let here = Workplace::new();
    fs::write(here.path().join("cut.npz"), b"PK\x03\x04").unwrap();
    assert_eq!(
        here.json("check . .", 2)["findings"][0]["kind"],
        "unreadable"
    );
    assert!(
        here.run("prepare . . --out out", 2)
            .stderr
            .contains("cut.npz")
    );
    assert!(!here.path().join("out").exists());
}

#[test]
fn the_training_transform_serves_the_test_split() {
    let here = Workplace::new();
    let train = here.json("prepare DATA train=8 --points 256 --out train", 0);
    let test = here.json(
        "prepare DATA test --points 256 --transform-from train --out test",
        0,
    );
    assert_eq!((&train["count"], &test["count"]), (&json!(8), &json!(3)));
    // NumPy's figure.
    assert_eq!(
        (&train["target_std"], &test["target_std"]),
        (&json!(0.5700179173185539), &train["target_std"])
    );

    let misfit = here.run("prepare DATA test --transform-from train --out other", 2);
    assert!(
        misfit
            .stderr
            .contains("train: the transform is for 256 points")
    );
}

#[test]
fn impossible_numbers_are_status_2_and_named() {
    let here = Workplace::new();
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
    ];
    for (line, words) in requests {
        assert!(
            here.run(&format!("{line} --out out"), 2)
                .stderr
                .contains(words),
            "{line}"
        );
        assert!(!here.path().join("out").exists());
    }
}

#[test]
fn an_input_is_never_the_output() {
    let here = Workplace::new();
    here.run("prepare DATA train --points 256 --out train", 0);
    fs::copy(
        common::data("field-data").join("test/heat_00.npz"),
        here.path().join("a.npz"),
    )
    .unwrap();
    let requests = [
        "prepare DATA test --points 256 --transform-from train --out train",
        "prepare . . --points 256 --transform-from train --out a.npz",
    ];
    for line in requests {
        assert!(here.run(line, 2).stderr.contains("is an input"), "{line}");
    }
}

#[test]
fn draw_and_device() {
    let here = Workplace::new();
    let draws = here.json("draw --seed -42 --count 1", 0);
    assert_eq!(
        draws["python"],
        json!({"uniform": [0.6394267984578837], "permutation": [0]})
    );
    assert_eq!(here.run("device", 0).stdout, "cpu\n");
    assert!(
        here.run("device --require-accelerator", 1)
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
        let help = Workplace::new().run(&format!("{command} --help"), 0).stdout;
        assert!(
            help.contains(&format!("\n  field-data {command}")),
            "{help}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let here = Workplace::new();
    for line in ["draw --seed 1 --count 3", "config long.yaml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = here
            .command(Command::new(BINARY), line)
            .stdout(writer)
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
}

/// The binary, started by a shell that first runs `setup`.
#[cfg(unix)]
fn after(setup: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\""), BINARY]);
    shell
}

#[cfg(unix)]
#[test]
fn standard_output_carries_exactly_the_file() {
    let here = Workplace::new();
    for line in WRITERS {
        here.run(&format!("{line} --out file"), 0);
        let file = fs::read(here.path().join("file")).unwrap();
        let to_stdout = format!("{line} --out /dev/stdout --json");
        assert!(here.run(&to_stdout, 0).stdout_bytes == file, "{line}");

        here.command(after("echo before >log; exec >>log"), &to_stdout)
            .ends_with(0);
        let log = fs::read(here.path().join("log")).unwrap();
        assert!(log == [b"before\n", &file[..]].concat(), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn draw_takes_little_memory_and_reports_too_little() {
    let here = Workplace::new();
    let draw = |count: usize| {
        let line = format!("draw --seed 1 --count {count} --threads 1");
        here.command(after("ulimit -d 49152"), &line)
    };
    assert_eq!(draw(50_000).ends_with(0).stdout.lines().count(), 50_001);
    draw(10_000_000).ends_with(2).says(&["memory"]);
}

/// Runs a writer over an earlier file, where files may have 512 bytes. Gives the other files left.
#[cfg(unix)]
fn write_without_room(setup: &str, line: &str) -> (std::process::Output, Vec<Vec<u8>>) {
    let here = Workplace::new();
    let out = here.path().join("out/file");
    fs::create_dir(here.path().join("out")).unwrap();
    fs::write(&out, "earlier").unwrap();

    let shell = after(&format!("{setup} ulimit -c 0; ulimit -f 1"));
    let mut command = here.command(shell, &format!("{line} --out out/file"));
    let outcome = command.output().unwrap();
    assert_eq!(fs::read_to_string(&out).unwrap(), "earlier", "{line}");
    fs::remove_file(out).unwrap();
    let others = fs::read_dir(here.path().join("out")).unwrap();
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
        assert_eq!(
            (outcome.status.code(), others.len()),
            (Some(2), 0),
            "{line}"
        );
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        assert!(stderr.contains("out/file"), "{line}: {stderr}");
    }
}

#[cfg(unix)]
#[test]
fn a_killed_writer_leaves_nothing_that_opens() {
    for line in WRITERS {
        let (outcome, others) = write_without_room("", line);
        assert_eq!(outcome.status.code(), None, "{line}");
        for bytes in others {
            assert!(serde_json::from_slice::<Value>(&bytes).is_err());
            assert!(core_tensor::TensorFile::from_bytes(bytes).is_err());
        }
    }
}

#[test]
fn normalisers_of_one_resolution_serve_another() {
    let here = Workplace::new();
    let prepare = |rest: &str, status| {
        here.json(
            &format!("prepare DATA/published --keys x,y --convert {rest}"),
            status,
        )
    };
    let train = prepare("train_8.pt=8 --normalise-targets global --out train", 0);
    assert_eq!(
        train["splits"]["train_8.pt"]["target_shape"],
        json!({"lengths": [8, 8], "channel_axis": null})
    );
    let test = prepare("test_16.pt[1:] --transform-from train --out test", 0);
    assert_eq!(
        (&test["names"], &test["target_std"]),
        (&json!(["row 1"]), &Value::Null)
    );
}

#[test]
fn a_stack_in_a_folder_gets_no_hint_to_raise_the_points() {
    let here = Workplace::new();
    let stack = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../crates/field-data/tests/fixtures/stacks/waves.npz"
    );
    fs::copy(stack, here.path().join("waves.npz")).unwrap();
    let printed = here.run("check . . --keys u,u --convert", 1);
    printed.says(&["a stack of 6 fields", "name the file as the split"]);
    assert!(!printed.stdout.contains("--points"));
}
