//! The figures that carry another project's name, against that project's own results.
//!
//! `published.json` holds what PDEBench's `metric_func` (commit 9754b4c), The Well's metrics
//! (215f55d) and neuraloperator's `H1Loss` (93d3f063) gave in float64 for the arrays of [`arrays`].

use field_data::ErrorKind::InvalidArgument;
use field_data::ndarray::ArrayD;
use field_data::{Generator, ScoreOptions};
use serde_json::{Value, json};

use super::{assert_near, ones, score};
use crate::support::*;

/// Target and prediction, each of whose channels is a thousandth of the one before.
fn arrays(shape: &[usize]) -> (ArrayD<f64>, ArrayD<f64>) {
    let noise = |seed, offset: f64| {
        let mut generator = Generator::new(seed);
        ArrayD::from_shape_fn(shape, |at| {
            (generator.random() - offset) * 1e-3_f64.powi(at[shape.len() - 1] as i32)
        })
    };
    let target = noise(1, 0.4);
    let prediction = &target + noise(2, 0.45) / 8.0;
    (target, prediction)
}

#[track_caller]
fn assert_holds(found: &Value, expected: &Value) {
    match expected {
        Value::Object(entries) => {
            entries
                .iter()
                .for_each(|(key, value)| assert_holds(&found[key], value));
        }
        Value::Array(items) => {
            items
                .iter()
                .enumerate()
                .for_each(|(at, item)| assert_holds(&found[at], item));
        }
        Value::Null => assert_eq!(found, expected),
        _ => assert_near(&[found.as_f64().unwrap()], &[expected.as_f64().unwrap()]),
    }
}

#[test]
fn figures_equal_the_published_code_in_each_order_of_axes() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../../fixtures/scores/published.json")).unwrap();
    for case in cases {
        let shape: Vec<usize> = serde_json::from_value(case["shape"].clone()).unwrap();
        let lengths: Vec<f64> = serde_json::from_value(case["domain_size"].clone()).unwrap();
        let (target, prediction) = arrays(&shape);
        let (step, channel) = (shape.len() - 2, shape.len() - 1);
        let grid: Vec<_> = (1..step).collect();
        let pdebench = [&[0], &grid[..], &[step, channel]].concat();
        let the_well = [&[0, step], &grid[..], &[channel]].concat();
        let neuraloperator = [&[0, channel, step], &grid[..]].concat();

        for order in [pdebench, the_well, neuraloperator] {
            let moved = |axis| order.iter().position(|&at| at == axis).unwrap() as isize;
            let options = ScoreOptions::new()
                .grid_axes((1..step).map(moved))
                .step_axis(moved(step))
                .channel_axis(moved(channel))
                .domain_size(lengths.clone())
                .h1(true);
            let [target, prediction] =
                [&target, &prediction].map(|array| array.view().permuted_axes(&order[..]));

            let report = score(&target, &prediction, &options.clone().pdebench(true)).unwrap();
            assert_holds(&json!(report), &case["the_well"]);
            assert_holds(&json!(report.pdebench()), &case["pdebench"]);
            assert_holds(&json!(report.means().relative_h1()), &case["h1"]);
            let by_step: Vec<_> = report.steps().iter().map(|step| step.vrmse()).collect();
            assert_holds(&json!(by_step), &case["vrmse_by_step"]);
            let by_channel: Vec<_> = report
                .channels()
                .iter()
                .map(|means| means.nrmse())
                .collect();
            assert_holds(&json!(by_channel), &case["nrmse_by_channel"]);

            let report = score(&target, &prediction, &options.non_periodic(true)).unwrap();
            assert_holds(
                &json!(report.means().relative_h1()),
                &case["h1_non_periodic"],
            );
        }
    }
}

#[test]
fn a_figure_that_cannot_equal_the_published_one_is_not_given() {
    let with =
        |options: ScoreOptions| score(ones(&[2, 3, 3, 3, 2]), ones(&[2, 3, 3, 3, 2]), &options);
    let cube = || ScoreOptions::new().grid_axes([1, 2, 3]);
    let report = with(cube().pdebench(true)).unwrap();
    assert_eq!(report.pdebench().unwrap().boundary(), None);
    for (options, words) in [
        (ScoreOptions::new().h1(true), "axes to be named"),
        (cube().pdebench(true).mask(ones(&[27])), "no mask"),
        (cube().grid_axes(1..5).h1(true), "one to three axes"),
        (cube().h1(true).non_periodic(true), "4 points"),
        (cube().h1(true).domain_size([1.0]), "for each axis"),
        (cube().h1(true).domain_size([1.0, 0.0, 1.0]), "positive"),
    ] {
        assert_fails(with(options), InvalidArgument, words);
    }
}
