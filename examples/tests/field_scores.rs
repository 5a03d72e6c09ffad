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
fn score_takes_axes_limits_and_published_figures() {
    let here = prepared();
    let score =
        "score DATA/predictions.npy[1:] DATA/predictions.npy[:-1] --grid-axes -1 --step-axis 0";
    let report = here.json(&format!("{score} --pdebench --h1 --domain-size 2"), 0);
    assert_eq!(report["steps"].as_array().unwrap().len(), 2);
    assert!(report["pdebench"]["conserved"].is_f64() && report["mean_relative_h1"].is_f64());
    here.run(
        &format!("{score} --max-mean-relative-l2 1e9 --max-worst-relative-l2 0"),
        1,
    )
    .says(&["step 1", "FAILED: the worst field's relative L2 is above 0"]);
}

#[test]
fn score_says_that_it_ignores_weights() {
    let score = "score test:targets DATA/predictions.npy --mask test:targets";
    prepared().run(score, 0).says(&["--weighted"]);
}

#[test]
fn plot_folds_only_what_has_no_shape() {
    let here = prepared();
    here.run("plot test:targets DATA/predictions.npy --out out", 0)
        .says(&["16 by 16", "largest error", "folded"]);
    here.run(
        "plot DATA/predictions.npy --grid-axes 1 --index 2 --out out",
        0,
    )
    .says(&["a line of 256 points"]);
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
        "plot train:targets test:targets --out test",
    ] {
        here.run(line, 2).says(&["is an input"]);
    }
}
