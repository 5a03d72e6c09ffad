//! Grids, steps and channels; masks on them; and arrays that are read in blocks.

use field_data::ErrorKind::{FailedCheck, InvalidArgument};
use field_data::ndarray::{Array3, Array4, Axis, array};
use field_data::{ArrayPath, Prediction, ScoreOptions, ScoreReport, Target};

use super::{assert_near, ones, score};
use crate::support::*;

fn errors(report: &ScoreReport) -> Vec<Option<f64>> {
    report
        .fields()
        .iter()
        .map(|field| field.max_abs())
        .collect()
}

#[test]
fn the_other_axes_count_fields_in_row_major_order() {
    let prediction = Array4::from_shape_fn((2, 5, 3, 7), |(a, _, b, _)| (1 + 3 * a + b) as f32);
    let options = ScoreOptions::new().grid_axes([-1, 1]);
    let report = score(ones(&[2, 5, 3, 7]), prediction, &options).unwrap();
    assert_eq!(errors(&report), [0.0, 1.0, 2.0, 3.0, 4.0, 5.0].map(Some));
    assert_eq!(
        (report.grid(), report.multi_index(5)),
        (vec![5, 7], vec![1, 2])
    );
}

#[test]
fn a_column_can_be_one_field() {
    let options = ScoreOptions::new().grid_axes([0]);
    let report = score(array![[3.0], [4.0]], [3.0, 3.0], &options).unwrap();
    assert_near(&[report.mean_relative_l2()], &[0.2]);
}

#[test]
fn impossible_axes_are_named() {
    let new = ScoreOptions::new;
    for (options, words) in [
        (new().grid_axes([3]), "no axis 3"),
        (new().step_axis(-4), "no axis -4"),
        (new().grid_axes([]), "at least one"),
        (
            new().grid_axes([2, -1]),
            "axis 2 of the shape [2, 3, 4] is named twice",
        ),
        (new().grid_axes([1, 2]).channel_axis(1), "named twice"),
        (new().step_axis(1).channel_axis(1), "named twice"),
    ] {
        assert_fails(
            score(ones(&[2, 3, 4]), ones(&[2, 12]), &options),
            InvalidArgument,
            words,
        );
    }
}

#[test]
fn a_mask_repeats_along_the_axes_that_it_lacks() {
    // Two samples of three steps, whose error is the point's number.
    let prediction = Array3::from_shape_fn((2, 3, 4), |(_, _, x)| 1.0 + x as f64);
    let options = ScoreOptions::new().step_axis(1);
    let with = |mask| score(ones(&[2, 3, 4]), &prediction, &options.clone().mask(mask));
    let only = |shape: &[usize], points: &[usize]| {
        let mask = points
            .iter()
            .flat_map(|&point| (0..4).map(move |x| x == point));
        field_data::Tensor::from_vec(shape, mask.collect()).unwrap()
    };
    for (mask, points) in [
        (only(&[4], &[2]), [2, 2, 2, 2, 2, 2]),
        (only(&[3, 4], &[1, 2, 3]), [1, 2, 3, 1, 2, 3]),
        (only(&[2, 4], &[1, 3]), [1, 1, 1, 3, 3, 3]),
        (only(&[2, 1, 4], &[1, 3]), [1, 1, 1, 3, 3, 3]),
    ] {
        assert_eq!(
            errors(&with(mask).unwrap()),
            points.map(|point| Some(f64::from(point)))
        );
    }
    let unclear = options.mask(ones(&[2, 4]));
    assert_fails(
        score(ones(&[2, 2, 4]), ones(&[2, 2, 4]), &unclear),
        InvalidArgument,
        "may mean",
    );
}

#[test]
fn weights_count_only_on_request() {
    let (target, prediction) = (array![[1.0, 3.0, 9.0], [2.0, 2.0, 2.0]], ones(&[2, 3]));
    for unit in [1.0, 1e-30] {
        let options = ScoreOptions::new().mask(array![[3.0, 1.0, 0.0], [4.0, 4.0, 4.0]] * unit);
        let plain = score(&target, &prediction, &options).unwrap();
        assert!(plain.weights_ignored());
        assert_near(&[plain.mae()], &[1.0]);

        let report = score(&target, &prediction, &options.weighted(true)).unwrap();
        let first = report.fields()[0];
        assert!(!report.weights_ignored());
        assert_near(
            &[
                report.relative_l2(),
                report.mae(),
                first.rmse().unwrap(),
                first.vrmse().unwrap(),
            ],
            &[
                (16.0_f64 / 60.0).sqrt(),
                14.0 / 16.0,
                1.0,
                (1.0_f64 / (1.5 + 1e-7)).sqrt(),
            ],
        );
    }
    let weighted = |mask: [f64; 2]| ScoreOptions::new().mask(mask).weighted(true);
    assert_fails(
        score([1, 1], [1, 1], &weighted([1.0, -1.0])),
        FailedCheck,
        "no weight",
    );
    assert_fails(
        score([1, 1], [1, 1], &weighted([1.0, f64::INFINITY])),
        FailedCheck,
        "not finite",
    );
    assert_fails(
        score([1, 1], [1, 1], &weighted([1.0; 2]).invert_mask(true)),
        InvalidArgument,
        "inverted",
    );
}

#[test]
fn a_diverged_field_is_named_and_the_rest_is_scored() {
    let mut prediction = Array3::from_elem((2, 2, 3), 1.5);
    prediction[[1, 1, 2]] = f64::NEG_INFINITY;
    let options = ScoreOptions::new().step_axis(1).max_mean_relative_l2(1.0);
    let report = score(ones(&[2, 2, 3]), &prediction, &options).unwrap();
    assert!(!report.passed() && report.gates()[0].passed());
    let [divergence] = report.diverged() else {
        panic!("{report}");
    };
    assert_eq!(
        (divergence.field(), divergence.point(), report.worst_field()),
        (3, 2, 3)
    );
    assert_eq!(errors(&report), [Some(0.5), Some(0.5), Some(0.5), None]);
    let last = report.steps()[1];
    assert_eq!(
        (last.scored_fields(), last.diverged_fields(), last.mae()),
        (1, 1, Some(0.5))
    );

    let none_left = score(ones(&[2, 2, 3]), &prediction * f64::NAN, &options).unwrap();
    assert!(none_left.mean_relative_l2().is_nan() && !none_left.gates()[0].passed());
    assert_fails(
        score(&prediction, ones(&[2, 2, 3]), &options),
        FailedCheck,
        "target is not finite",
    );
}

#[test]
fn files_are_scored_in_blocks_whatever_their_shapes() {
    // Five samples of two channels, in three blocks. Each field's last point has its own error.
    let target = Array3::<f32>::ones((5, 12_000, 2));
    let mut prediction = target.clone();
    prediction
        .index_axis_mut(Axis(1), 11_999)
        .iter_mut()
        .zip(1_u8..)
        .for_each(|(value, error)| *value += f32::from(error));
    let mut mask = target.clone();
    mask[[4, 11_999, 0]] = 0.0;

    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, array: &Array3<f32>, shape: &[usize]| {
        let path = folder.path().join(name);
        ndarray_npy::write_npy(&path, &array.to_shape(shape).unwrap()).unwrap();
        ArrayPath::new(path)
    };
    let target = Target::open(&save("target.npy", &target, target.shape())).unwrap();
    let options =
        ScoreOptions::new()
            .channel_axis(2)
            .mask_file(save("mask.npy", &mask, &[5, 24_000]));
    let prediction = Prediction::open(&save("prediction.npy", &prediction, &[120_000])).unwrap();
    let report = on_any_threads(|| target.score(&prediction, &options).unwrap());
    assert_eq!(
        errors(&report),
        [1, 2, 3, 4, 5, 6, 7, 8, 0, 10].map(|error| Some(f64::from(error)))
    );
}
