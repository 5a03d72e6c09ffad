//! The commands `score`, `plot` and `config` of the `field-data` binary.

#![cfg(feature = "field-data")]

mod common;
#[path = "field_data/workplace.rs"]
mod workplace;

use std::fs;

use workplace::Workplace;

/// A folder with the prepared splits `train` and `test`.
fn prepared() -> Workplace {
    let here = Workplace::new();
    for split in ["train", "test"] {
        here.run(
            &format!("prepare DATA {split} --points 256 --out {split}"),
            0,
        );
    }
    here
}

#[test]
fn score_judges_by_the_limit() {
    let here = prepared();
    let score = "score test:targets DATA/predictions.npy --max-relative-l2";
    assert_eq!(
        here.json(&format!("{score} 0.1 --mask test:masks --invert-mask"), 0)["passed"],
        true
    );
    assert!(
        here.run(&format!("{score} 0.001"), 1)
            .stdout
            .contains("FAILED")
    );
    assert_eq!(
        here.json("score train:targets DATA/predictions.npy", 1)["passed"],
        false
    );
    assert!(
        here.run("score test DATA/predictions.npy", 2)
            .stderr
            .contains("inputs, masks")
    );
}

#[test]
fn plot_names_an_impossible_index() {
    let here = Workplace::new();
    here.run("plot DATA/predictions.npy --index 3 --out out", 2)
        .says(&["index 3"]);
    assert!(!here.path().join("out").exists());
}

#[test]
fn config_warns_on_stderr_and_writes_what_it_prints() {
    let here = Workplace::new();
    let printed = here.run("config DATA/config.yaml", 0);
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
        here.run("config DATA/config.yaml --out a/b.json", 0).stdout,
        ""
    );
    assert_eq!(
        fs::read_to_string(here.path().join("a/b.json")).unwrap(),
        printed.stdout
    );
}

#[test]
fn an_input_is_never_the_output() {
    let here = prepared();
    for line in [
        "config long.yaml --out ./long.yaml",
        "plot train:targets --out train",
    ] {
        here.run(line, 2).says(&["is an input"]);
    }
}
