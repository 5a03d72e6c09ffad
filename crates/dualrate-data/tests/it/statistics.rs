//! Fitting, the statistics file, and the normaliser with its inverse.

use std::f32::consts::{PI, TAU};

use dualrate_data::{ErrorKind, FitOptions, Statistics, fit};
use serde_json::json;

use crate::support::{
    assert_fails, dataset, empty_scene, fixture_json, fixture_text, in_memory, on_threads,
    statistics,
};

fn assert_close(actual: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, e): (&f64, &f64)| (a - e).abs() <= tolerance * e.abs().max(1.0);
    let are_close = actual.iter().zip(expected).all(is_close);
    assert!(are_close, "{actual:?} is not {expected:?}");
}

#[test]
fn fit_agrees_with_numpy_and_is_the_same_on_any_number_of_threads() {
    let expected = fixture_json("expected.json")["fit"].to_string();
    let expected = Statistics::from_reader(expected.as_bytes()).unwrap();
    let [fitted, on_two, on_eight] = [1, 2, 8]
        .map(|threads| on_threads(threads, || fit(&dataset(), &FitOptions::new())).unwrap());
    assert_eq!((&fitted, &fitted), (&on_two, &on_eight));

    assert_eq!(fitted.count(), expected.count());
    assert_close(&fitted.state_mean(), &expected.state_mean(), 1e-12);
    assert_close(&fitted.state_std(), &expected.state_std(), 1e-12);
    assert_close(&fitted.delta_mean(), &expected.delta_mean(), 1e-12);
    assert_close(&fitted.delta_std(), &expected.delta_std(), 1e-12);
}

#[test]
fn a_constant_column_is_left_unscaled_however_large() {
    let mut scene = empty_scene("", &[0]);
    for y in [1e7, 1e7 + 4.0, 1e7] {
        scene.push_frame(&[[1e30, y, 0.1, 0., 0., 0.]]).unwrap();
    }
    let fitted = fit(&in_memory(vec![scene; 3]), &FitOptions::new()).unwrap();
    assert_eq!(fitted.state_std(), [1., 2., 1., 1., 1., 1.]);
    assert_eq!(fitted.delta_std(), [1., 4., 1., 1., 1., 1.]);
}

#[test]
fn angles_wrap_into_half_a_turn_either_way() {
    let unit = Statistics::new([0.0; 6], [1.0; 6], [0.0; 6], [1.0; 6]).unwrap();
    let turned = |angle| [0., 0., 0., 0., angle, 0.];
    let wrapped = [PI, -PI, TAU, 4.0, -4.0].map(|a| unit.normalize_state(turned(a))[4]);
    let expected = [-PI, -PI, 0.0, 4.0 - TAU, TAU - 4.0];
    assert_close(&wrapped.map(f64::from), &expected.map(f64::from), 1e-6);
    let step = unit.normalize_delta(turned(3.0), turned(-3.0))[4];
    assert_close(&[step.into()], &[(TAU - 6.0).into()], 1e-6);
}

#[test]
fn the_inverse_gives_states_back() {
    let statistics = statistics();
    let now = [120.5, 310.25, -40.0, 7.5, 2.5, -9.0];
    let next = [119.8, 310.1, -41.0, -8.8, 2.35, -9.5];
    let state = statistics.denormalize_state(statistics.normalize_state(now));
    assert_close(&state.map(f64::from), &now.map(f64::from), 1e-6);
    let predicted = statistics.next_state(now, statistics.normalize_delta(now, next));
    assert_close(&predicted.map(f64::from), &next.map(f64::from), 1e-6);
}

#[test]
fn numbers_that_cannot_scale_are_refused() {
    for (from, to, words) in [
        ("0.07", "0", "delta_std[4]"),
        ("0.07", "-1", "delta_std[4]"),
        ("0.07", "1e-60", "delta_std[4]"),
        ("210.3", "Infinity", "state_std[0]"),
        ("300.0", "NaN", "state_mean[1]"),
        ("-1.1", "1e39", "delta_mean[3]"),
    ] {
        let text = fixture_text("stats.json").replace(from, to);
        let read = Statistics::from_reader(text.as_bytes());
        assert_fails(read, ErrorKind::InvalidArgument, words);
    }
}

#[test]
fn the_file_needs_four_lists_of_six_and_may_hold_more() {
    let read = |key: &str, value| {
        let mut document = fixture_json("stats.json");
        document[key] = value;
        Statistics::from_reader(document.to_string().as_bytes())
    };
    assert_eq!(read("count", json!("many")).unwrap(), statistics());
    assert_eq!(read("notes", json!({})).unwrap(), statistics());
    let short = read("state_std", json!([1, 1]));
    assert_fails(short, ErrorKind::Malformed, "state_std has 2");
    assert_fails(
        read("version", json!(2)),
        ErrorKind::Unsupported,
        "version 2",
    );
    let empty = Statistics::from_reader(&b"{}"[..]);
    assert_fails(empty, ErrorKind::Malformed, "`state_mean`");
}
