//! The metrics.

mod axes;
mod published;

use field_data::ErrorKind::{FailedCheck, InvalidArgument, NotFound};
use field_data::ndarray::{ArrayD, array};
use field_data::{ArrayPath, Prediction, Result, ScoreOptions, ScoreReport, Target, ToTensor};
use serde_json::json;

use crate::support::*;

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near =
        |(found, expected): (&f64, &f64)| (found - expected).abs() <= 1e-12 * expected.abs();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?} != {expected:?}"
    );
}

fn score(
    target: impl ToTensor,
    prediction: impl ToTensor,
    options: &ScoreOptions,
) -> Result<ScoreReport> {
    Target::new(target).score(&Prediction::new(prediction), options)
}

fn relative_l2(target: impl ToTensor, prediction: impl ToTensor) -> Result<f64> {
    Ok(score(target, prediction, &ScoreOptions::new())?.relative_l2())
}

fn ones(shape: &[usize]) -> ArrayD<f32> {
    ArrayD::ones(shape)
}

#[test]
fn metrics_equal_numpy() {
    let target = noise(1, 3, 200);
    let prediction = &target + noise(2, 3, 200) / 64.0;
    let options = ScoreOptions::new().mask(noise(3, 3, 200).mapv(|value| value > 0.0));
    let report = on_any_threads(|| score(&target, &prediction, &options).unwrap());

    let pooled = [
        report.relative_l2(),
        report.rmse(),
        report.mae(),
        report.max_abs(),
    ];
    assert_near(&pooled, &expected::<Vec<f64>>("pooled"));
    let fields: [[f64; 5]; 3] = expected("fields");
    for (field, expected) in report.fields().iter().zip(&fields) {
        let figures = [
            field.relative_l2(),
            field.rmse(),
            field.mae(),
            field.max_abs(),
            field.vrmse(),
        ];
        assert_near(&figures.map(Option::unwrap), expected);
    }
    let mean = |column: usize| fields.iter().map(|field| field[column]).sum::<f64>() / 3.0;
    assert_near(
        &[report.mean_relative_l2(), report.mean_vrmse().unwrap()],
        &[mean(0), mean(4)],
    );
}

#[test]
fn extreme_magnitudes_give_the_right_value() {
    for unit in [1e200, 4e307] {
        let report = score(
            [3.0 * unit, 4.0 * unit],
            [3.0 * unit, 3.0 * unit],
            &ScoreOptions::new(),
        )
        .unwrap();
        assert_near(
            &[
                report.relative_l2(),
                report.mae(),
                report.mean_vrmse().unwrap(),
            ],
            &[0.2, unit / 2.0, 1.0],
        );
    }
    let tiny = score([0.0], [1e-200], &ScoreOptions::new()).unwrap();
    assert_near(&[tiny.rmse(), tiny.relative_l2()], &[1e-200, 1e-188]);

    let opposite = score([f64::MAX; 3], [f64::MIN; 3], &ScoreOptions::new()).unwrap();
    assert_near(&[opposite.relative_l2()], &[2.0]);
    assert_eq!(json!(opposite)["max_abs"], "inf");
}

#[test]
fn shapes_fit_only_by_merging_last_axes() {
    let fit: [(&[usize], &[usize]); 5] = [
        (&[2, 3, 4], &[2, 12]),
        (&[2, 1, 12], &[2, 3, 4, 1]),
        (&[1, 3, 4], &[12]),
        (&[2, 3], &[6]),
        (&[], &[1]),
    ];
    for (a, b) in fit {
        assert_eq!(
            (
                relative_l2(ones(a), ones(b)).unwrap(),
                relative_l2(ones(b), ones(a)).unwrap()
            ),
            (0.0, 0.0)
        );
    }
    let misfit: [(&[usize], &[usize]); 4] = [
        (&[2, 3], &[3, 2]),
        (&[2, 3], &[1]),
        (&[2, 3, 4], &[6, 4]),
        (&[2, 3], &[3]),
    ];
    for (a, b) in misfit {
        assert_fails(relative_l2(ones(a), ones(b)), FailedCheck, "shape");
    }
}

#[test]
fn one_mask_can_serve_all_fields_and_hide_a_nan() {
    let (target, prediction) = (array![[1, 2], [3, 4]], array![[f64::NAN, 1.0], [3.0, 2.0]]);
    let masked = ScoreOptions::new().mask([7u8, 0]);
    assert!(!score(&target, &prediction, &masked).unwrap().passed());

    let report = score(&target, &prediction, &masked.invert_mask(true)).unwrap();
    assert_near(&[report.mae(), report.mean_relative_l2()], &[1.5, 0.5]);
    assert_eq!(report.mean_vrmse(), None);
}

#[test]
fn uncounted_fields_stay_out_and_zero_targets_are_listed() {
    let (target, prediction) = (array![[0.0, 0.0], [0.0, 5.0], [0.0, 0.0]], ones(&[3, 2]));
    let options = ScoreOptions::new().mask(array![[0, 0], [1, 0], [0, 1]]);
    let report = score(&target, &prediction, &options).unwrap();
    assert_eq!(
        (report.zero_targets(), report.worst_field()),
        (&[1, 2][..], 1)
    );
    assert_near(&[report.mean_relative_l2()], &[1e12]);
    let nulls =
        json!({"relative_l2": null, "rmse": null, "mae": null, "max_abs": null, "vrmse": null});
    assert_eq!(json!(report)["fields"][0], nulls);
}

#[test]
fn the_limit_decides_the_verdict() {
    let passes = |limit| {
        score(
            [3.0, 4.0],
            [3.0, 3.0],
            &ScoreOptions::new().max_relative_l2(limit),
        )
        .map(|r| r.passed())
    };
    assert!(passes(0.21).unwrap() && !passes(0.19).unwrap());
    assert_fails(passes(f64::NAN), InvalidArgument, "NaN");
}

#[test]
fn the_mean_and_the_worst_field_have_limits_of_their_own() {
    // The relative errors are 0 and 1, and 0.001 pooled.
    let passes = |options: ScoreOptions| {
        let report = score(
            array![[1000], [1]],
            array![[1000], [0]],
            &options.max_relative_l2(0.01),
        );
        report.unwrap().passed()
    };
    let new = ScoreOptions::new;
    assert!(passes(new().max_mean_relative_l2(0.51)) && !passes(new().max_mean_relative_l2(0.49)));
    assert!(passes(new().max_worst_relative_l2(1.0)) && !passes(new().max_worst_relative_l2(0.99)));
}

#[test]
#[allow(deprecated)]
fn the_free_functions_refuse_a_diverged_prediction() {
    assert_fails(
        field_data::relative_l2([1.0, 2.0], [1.0, f64::NAN]),
        FailedCheck,
        "prediction is not finite at point 1 of field 0",
    );
}

#[test]
fn nothing_to_score_is_never_a_pass() {
    let with = |options: ScoreOptions| score([1.0, 2.0], [1.0, 2.0], &options);
    assert_fails(
        relative_l2(ones(&[0, 3]), ones(&[0, 3])),
        FailedCheck,
        "no point",
    );
    assert_fails(
        with(ScoreOptions::new().mask([0, 0])),
        FailedCheck,
        "no point",
    );
    assert_fails(
        with(ScoreOptions::new().mask([1, 1, 1])),
        FailedCheck,
        "mask's shape",
    );
    assert_fails(
        with(ScoreOptions::new().mask([1.0, f64::NAN])),
        FailedCheck,
        "mask is not finite",
    );
    assert_fails(
        with(ScoreOptions::new().invert_mask(true)),
        InvalidArgument,
        "no mask",
    );
}

#[test]
fn imaginary_parts_are_not_dropped() {
    let complex = ArrayPath::new(fixture("splits/unconvertible/f.npz"))
        .name("u")
        .read()
        .unwrap();
    assert_fails(
        relative_l2(ones(&[POINTS]), complex),
        InvalidArgument,
        "prediction: the dtype complex64",
    );
}

#[test]
fn arrays_are_found_by_name() {
    let file = fixture("splits/foreign/small.npz");
    let locate = |suffix: &str| ArrayPath::locate(format!("{}{suffix}", file.display()));
    assert_eq!(locate(":v").read().unwrap().shape(), [1, POINTS]);
    assert_eq!(locate(":a:b"), ArrayPath::new(&file).name("a:b"));
    assert_fails(locate("").read(), InvalidArgument, "the file holds u, v");
    assert_fails(locate(":w").read(), NotFound, "the file holds u, v");
}
