//! Gathering batches.

use field_data::ErrorKind::InvalidArgument;
use field_data::ndarray::{Array1, Array2};
use field_data::{BatchBuffers, BatchSource, TargetTransform, coordinate_features};

use crate::support::*;

fn transform(points: usize) -> TargetTransform {
    TargetTransform::new(Array1::range(0.0, points as f32, 1.0), 2.0).unwrap()
}

#[test]
fn fills_each_buffer_in_the_order_of_the_queries() {
    let (split, features, transform) = (
        train(),
        coordinate_features(3, 0).unwrap(),
        transform(POINTS),
    );
    let source = BatchSource::new(&split, &features, &transform).unwrap();
    let (mut coordinates, [mut inputs, mut targets, mut masks]) = ([9.0; 6], [[9.0; 3]; 3]);
    let buffers = BatchBuffers::new()
        .coordinates(&mut coordinates)
        .inputs(&mut inputs)
        .targets(&mut targets)
        .masks(&mut masks);
    source.gather(&[2, 0, 1], &[5, 8, 3], buffers).unwrap();

    assert_eq!(coordinates, [0.5, 1.0, 1.0, 1.0, 0.5, 0.0]);
    assert_eq!(inputs, [7.0, 8.0, 4.0]);
    assert_eq!(targets, [5.0, 0.0, 1.5]);
    assert_eq!(masks, [1.0, 0.0, 1.0]);
}

#[test]
fn a_bad_request_writes_nothing() {
    let (split, features, transform) = (
        train(),
        coordinate_features(3, 0).unwrap(),
        transform(POINTS),
    );
    let source = BatchSource::new(&split, &features, &transform).unwrap();
    let mut targets = [9.0; 2];
    let mut refuse = |fields: &[i64], points: &[i64], words| {
        let buffers = BatchBuffers::new().targets(&mut targets);
        assert_fails(
            source.gather(fields, points, buffers),
            InvalidArgument,
            words,
        );
    };
    refuse(&[0, 3], &[0, 0], "query 1 asks for field 3");
    refuse(&[0, 0], &[0, -1], "query 1 asks for point -1");
    refuse(&[0, 0], &[0], "2 field indices but 1");
    refuse(&[0], &[0], "buffer for targets has 2");
    assert_eq!(targets, [9.0; 2]);
}

#[test]
fn the_parts_must_agree() {
    let split = train();
    let refuse = |features: Array2<f32>, points, words| {
        assert_fails(
            BatchSource::new(&split, &features, &transform(points)),
            InvalidArgument,
            words,
        );
    };
    refuse(Array2::zeros((4, 2)), POINTS, "[4, 2]");
    refuse(Array2::zeros((POINTS, 0)), POINTS, "[9, 0]");
    refuse(Array2::zeros((POINTS, 2)), 4, "4 points");
    refuse(
        Array2::zeros((2, POINTS)).reversed_axes(),
        POINTS,
        "row-major",
    );
}
