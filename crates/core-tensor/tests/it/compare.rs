//! The rules of comparison, on tensors in memory.

use core_tensor::{Comparison, DType, Scalar, Tensor, ToTensor, Tolerance, compare};
use proptest::prelude::*;
use serde_json::json;

const INF: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

fn under(tolerance: Tolerance, actual: impl ToTensor, expected: impl ToTensor) -> Comparison {
    compare(&actual.to_tensor(), &expected.to_tensor(), &tolerance).unwrap()
}

fn by_default(actual: impl ToTensor, expected: impl ToTensor) -> Comparison {
    under(Tolerance::new(), actual, expected)
}

fn complex(real: f32, imaginary: f32) -> Tensor {
    Tensor::from_bytes(
        DType::C64,
        [1],
        [real, imaginary].map(f32::to_le_bytes).concat(),
    )
    .unwrap()
}

#[test]
fn rtol_scales_with_the_expected_value_and_the_bound_itself_passes() {
    let tolerance = Tolerance::exact().rtol(0.5);
    assert!(under(tolerance, 1.0, 2.0).passed());
    assert!(!under(tolerance, 2.0, 1.0).passed());
}

#[test]
fn integers_never_go_through_floats() {
    let big = 1_i64 << 60;
    let comparison = under(
        Tolerance::new().atol(10.0),
        [big, big + 1, 0],
        [0, 0, 0_i64],
    );
    assert_eq!(comparison.worst().unwrap().index(), [1]);
    assert!(!under(Tolerance::new().atol(10.0), big + 1, big).passed());
    assert!(!under(Tolerance::numpy(), u64::MAX, -1_i64).passed());
    assert!(under(Tolerance::numpy(), -1_i8, -1_i64).passed());
    assert_eq!(comparison.least_atol(), None);
}

#[test]
fn equal_non_finite_values_are_exact() {
    let comparison = by_default([NAN, INF, -INF], [NAN, INF, -INF]);
    assert!(comparison.passed() && comparison.is_exact());
    assert_eq!(
        (comparison.max_abs(), comparison.mean_abs()),
        (Some(0.0), Some(0.0))
    );
    assert!(!under(Tolerance::torch(), NAN, NAN).passed());
}

#[test]
fn no_tolerance_covers_a_non_finite_difference() {
    let endless = Tolerance::new().atol(INF).rtol(INF);
    let comparison = under(
        endless,
        [9.0, INF, NAN, -INF, 1.0],
        [0.0, 1.0, 1.0, INF, 2.0],
    );
    assert_eq!(comparison.mismatches(), Some(3));
    assert_eq!(
        (
            comparison.nan_mismatches(),
            comparison.infinity_mismatches()
        ),
        (1, 2)
    );
    assert_eq!(comparison.worst().unwrap().index(), [1]);
    assert_eq!(
        (comparison.max_abs(), comparison.mean_abs()),
        (Some(9.0), Some(5.0))
    );
    assert_eq!(comparison.finite_pattern_match(), Some(false));
    assert_eq!(comparison.least_atol(), None);
    assert!(under(Tolerance::exact().rtol(INF), [0.0, 5.0], [0.0, 1.0]).passed());
}

#[test]
fn complex_numbers_get_a_tolerance_only_on_request() {
    let (actual, expected) = (complex(3.0, 4.0), complex(0.0, 0.0));
    let tolerance = Tolerance::new().atol(5.0);
    assert!(!under(tolerance, &actual, &expected).passed());
    assert!(under(tolerance.exact_complex(false), &actual, &expected).passed());
    assert!(!under(tolerance.exact_complex(false).atol(4.9), &actual, &expected).passed());
}

#[test]
fn text_compares_whatever_its_width() {
    let text = |dtype, bytes: &[u8]| Tensor::from_bytes(dtype, [1], bytes.to_vec()).unwrap();
    let short = text(DType::Bytes(1), b"a");
    assert!(by_default(&short, text(DType::Bytes(4), b"a\0\0\0")).passed());
    assert!(!by_default(&short, text(DType::Bytes(3), b"a\0b")).passed());
    assert!(!by_default(&short, text(DType::Unicode(1), b"a\0\0\0")).dtype_match());
    assert!(!under(Tolerance::numpy(), &short, [b'a']).passed());
}

#[test]
fn each_situation_has_its_json_keys() {
    let as_json = |comparison| serde_json::to_value::<Comparison>(comparison).unwrap();
    assert_eq!(
        as_json(by_default(1_u8, [1_u8])),
        json!({
            "actual_shape": [], "expected_shape": [1],
            "actual_dtype": "torch.uint8", "expected_dtype": "torch.uint8",
            "passed": false, "reason": "shape_mismatch",
        })
    );
    assert_eq!(
        as_json(by_default([0_i32; 0], [0.0_f32; 0])),
        json!({
            "actual_shape": [0], "expected_shape": [0],
            "actual_dtype": "torch.int32", "expected_dtype": "torch.float32",
            "passed": false, "dtype_match": false, "exact": true,
            "max_abs": 0.0, "mean_abs": 0.0, "mismatches": 0,
        })
    );
    let infinite = as_json(by_default([-INF], [1.0]));
    assert_eq!(
        (&infinite["max_abs"], &infinite["worst"]["actual"]),
        (&json!("inf"), &json!("-inf"))
    );
}

#[test]
fn a_comparison_survives_json() {
    for comparison in [
        by_default([1.0, INF], [2.0, 0.0]),
        by_default([u64::MAX], [1_u64]),
        by_default(complex(1.0, 2.0), complex(1.0, 3.0)),
        by_default([true], [true]),
        by_default(1, [1]),
    ] {
        let text = serde_json::to_string(&comparison).unwrap();
        assert_eq!(
            serde_json::from_str::<Comparison>(&text).unwrap(),
            comparison
        );
    }
}

#[test]
fn a_mismatch_is_located_across_blocks_and_layouts() {
    let shape = [3, 5, 70_001];
    let mut values = vec![1.0_f32; 15 * 70_001];
    let expected = Tensor::from_vec(shape, values.clone()).unwrap();
    values[70_000] = 2.0;
    values[15 * 70_001 - 1] = 3.0;
    let actual = Tensor::from_vec(shape, values).unwrap();

    let comparison = by_default(&actual, &expected);
    let places: Vec<_> = comparison
        .first_mismatches()
        .iter()
        .map(|mismatch| mismatch.index())
        .collect();
    assert_eq!(places, [[0, 0, 70_000], [2, 4, 70_000]]);
    assert_eq!(comparison.mean_abs(), Some(3.0 / (15.0 * 70_001.0)));

    let (count, squares) = (15.0 * 70_001.0_f64, 15.0 * 70_001.0 + 11.0);
    core_tensor::assert_close!(
        comparison.relative_l2().unwrap(),
        (5.0 / count).sqrt(),
        atol = 0.0
    );
    let cosine = (count + 3.0) / (count * squares).sqrt();
    core_tensor::assert_close!(
        comparison.cosine().unwrap(),
        cosine,
        atol = 1e-12,
        rtol = 0.0
    );

    let transposed = by_default(actual.transpose(), expected.transpose());
    assert_eq!(transposed.worst().unwrap().index(), [70_000, 4, 2]);
    assert_eq!(transposed.worst().unwrap().actual(), &Scalar::Float(3.0));
}

fn any_value() -> impl Strategy<Value = f32> {
    prop_oneof![
        30 => (-3..3).prop_map(|step| 1.0 + step as f32 * 1e-6),
        1 => prop::num::f32::ANY,
        1 => prop::sample::select(vec![f32::NAN, f32::INFINITY, -0.0]),
    ]
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn the_count_follows_the_rule(pairs in prop::collection::vec((any_value(), any_value()), 0..24)) {
        let passes = |&(a, e): &(f32, f32)| {
            let (a, e) = (f64::from(a), f64::from(e));
            let is_within = e.is_finite() && (a - e).abs() <= 2e-6 + 2e-6 * e.abs();
            a == e || (a.is_nan() && e.is_nan()) || is_within
        };
        let failing = pairs.iter().filter(|pair| !passes(pair)).count() as u64;
        let (actual, expected): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let tolerance = Tolerance::new().atol(2e-6).rtol(2e-6);
        let comparison = under(tolerance, &actual, &expected);

        prop_assert_eq!((comparison.passed(), comparison.mismatches()), (failing == 0, Some(failing)));
        if let Some(least) = comparison.least_atol() {
            prop_assert!(under(tolerance.atol(least), &actual, &expected).passed());
            prop_assert!(!under(tolerance.atol(least * (1.0 - 1e-9)), &actual, &expected).passed());
        }
    }
}
