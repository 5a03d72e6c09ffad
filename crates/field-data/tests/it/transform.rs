//! The target transform and the coordinate features, against NumPy to the bit.

use field_data::ErrorKind::{FailedCheck, InvalidArgument};
use field_data::ndarray::{Array2, array};
use field_data::{TargetTransform, coordinate_features};

use crate::support::*;

#[derive(serde::Deserialize)]
struct Expected {
    shape: (usize, usize),
    std: f64,
    std_of_f64: f64,
    /// Of the mean, the normalised targets, and those inverted again.
    digests: [u64; 3],
}

#[test]
fn fitting_applying_and_inverting_equal_numpy() {
    for Expected {
        shape,
        std,
        std_of_f64,
        digests,
    } in expected::<Vec<_>>("transforms")
    {
        let wide = noise(shape.0, shape.0, shape.1);
        assert_eq!(
            TargetTransform::fit(&wide).unwrap().std(),
            std_of_f64,
            "{shape:?}"
        );

        let mut targets = wide.mapv(|value| value as f32);
        let transform = on_any_threads(|| TargetTransform::fit(&targets).unwrap());
        assert_eq!(
            (transform.std(), digest_f32(transform.mean())),
            (std, digests[0]),
            "{shape:?}"
        );
        transform.apply(&mut targets).unwrap();
        assert_eq!(digest_f32(&targets), digests[1], "{shape:?}");
        transform.invert(&mut targets).unwrap();
        assert_eq!(digest_f32(&targets), digests[2], "{shape:?}");
    }
}

#[test]
fn memory_order_makes_no_difference() {
    let transposed = noise(1, 30, 20).reversed_axes();
    let row_major = transposed.as_standard_layout();
    assert_eq!(
        TargetTransform::fit(&transposed).unwrap(),
        TargetTransform::fit(&row_major).unwrap()
    );
}

#[test]
fn the_mean_of_negative_zeros_is_positive_as_in_numpy() {
    let transform = TargetTransform::fit(&array![[-0.0, 1.0], [-0.0, 2.0]]).unwrap();
    assert_eq!(transform.mean()[0].to_bits(), 0);
}

#[test]
fn equal_fields_have_no_transform() {
    assert_fails(
        TargetTransform::fit(&array![[1.0, 2.0]]),
        FailedCheck,
        "deviation is 0",
    );
    // The mean of three times 0.1 is not 0.1, so NumPy finds a deviation here.
    let equal = array![[0.1, 0.7], [0.1, 0.7], [0.1, 0.7]];
    assert_fails(TargetTransform::fit(&equal), FailedCheck, "deviation is 0");
}

#[test]
fn unusable_targets_are_refused() {
    assert_fails(
        TargetTransform::fit(&Array2::<f32>::zeros((0, 4))),
        InvalidArgument,
        "fields",
    );
    assert_fails(
        TargetTransform::fit(&array![[1.0], [f64::NAN]]),
        FailedCheck,
        "NaN",
    );
    assert_fails(
        TargetTransform::fit(&array![[1e60], [2e60]]),
        FailedCheck,
        "float32",
    );
}

#[test]
fn a_transform_fits_only_its_own_points() {
    let transform = TargetTransform::new(array![1.0, 2.0], 4.0).unwrap();
    assert_fails(
        transform.apply(&mut array![1.0, 2.0, 3.0]),
        InvalidArgument,
        "2 points, not 3",
    );

    let mut values = [0.5, 0.5];
    assert_fails(
        transform.invert_at(&[0, 2], &mut values),
        InvalidArgument,
        "point 2",
    );
    assert_fails(
        transform.invert_at(&[0], &mut values),
        InvalidArgument,
        "2 values",
    );
    transform.invert_at(&[1, 0], &mut values).unwrap();
    assert_eq!(values, [4.0, 3.0]);
}

#[test]
fn features_equal_numpy() {
    for ((grid, order), digest) in expected::<Vec<((usize, usize), u64)>>("features") {
        let features = on_any_threads(|| coordinate_features(grid, order).unwrap());
        assert_eq!(features.dim(), (grid * grid, 2 + 4 * order));
        assert_eq!(digest_f32(&features), digest, "grid {grid}");
    }
    assert_fails(coordinate_features(0, 1), InvalidArgument, "grid");
}

#[test]
fn each_point_of_a_wide_field_has_its_own_mean() {
    let targets = Array2::from_shape_fn((3, 10_007), |(field, point)| (field + point) as f32);
    let transform = on_any_threads(|| TargetTransform::fit(&targets).unwrap());
    let expected = (1..=10_007_u16).map(f32::from);
    assert!(transform.mean().iter().copied().eq(expected));
}
