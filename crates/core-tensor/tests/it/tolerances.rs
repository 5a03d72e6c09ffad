//! Tolerances in last places and for integers, and what a comparison says of its rules.

use core_tensor::half::{bf16, f16};
use core_tensor::{Comparison, DType, Tensor, ToTensor, Tolerance, compare_values};

fn under(tolerance: Tolerance, actual: impl ToTensor, expected: impl ToTensor) -> Comparison {
    compare_values(&actual, &expected, &tolerance).unwrap()
}

fn ulps(count: f64) -> Tolerance {
    Tolerance::torch().ulps(count).check_dtype(false)
}

#[test]
fn one_ulp_reaches_the_next_float_and_no_further() {
    for value in [0.0_f32, 1e-42, 1.0, 1.5, 3e30] {
        assert!(under(ulps(1.0), value.next_up(), value).passed());
        assert!(!under(ulps(1.0), value.next_up().next_up(), value).passed());
    }
    for value in [0.0_f64, 0.1, 1e300] {
        assert!(under(ulps(1.0), value.next_up(), value).passed());
        assert!(!under(ulps(1.0), value.next_up().next_up(), value).passed());
    }
    assert!(!under(ulps(1e9), f32::MAX, f32::INFINITY).passed());
    assert!(ulps(-1.0).validate().is_err());
}

#[test]
fn a_step_between_codes_is_one_ulp_in_every_narrow_float() {
    use DType::{F8E4M3, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0};

    for dtype in [F8E4M3, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0] {
        let codes = |first: u8| Tensor::from_bytes(dtype, [100], (first..first + 100).collect());
        let (next, codes) = (codes(1).unwrap(), codes(0).unwrap());
        assert!(under(ulps(1.0), &next, &codes).passed(), "{dtype}");
        assert_eq!(
            under(ulps(0.99), &next, &codes).mismatches(),
            Some(100),
            "{dtype}"
        );
    }
}

#[test]
fn half_an_ulp_tells_a_rounding_cast_from_a_truncating_one() {
    let original: Vec<f32> = (1..2000).map(|x| (x as f32).sin() / x as f32).collect();
    let cast = |cast: fn(f32) -> bf16| original.iter().map(|&x| cast(x)).collect::<Vec<_>>();
    let truncated = cast(|x| bf16::from_bits((x.to_bits() >> 16) as u16));
    let halves: Vec<_> = original.iter().map(|&x| f16::from_f32(x)).collect();

    assert!(under(ulps(0.5), cast(bf16::from_f32), &original).passed());
    assert!(under(ulps(0.5), halves, &original).passed());
    assert!(under(ulps(1.0), &truncated, &original).passed());
    let failure = under(ulps(0.5), &truncated, &original);
    assert_eq!(failure.ulps(), Some(0.5));
    assert!(
        failure.to_string().contains("beyond 0.5 ULP\n"),
        "{failure}"
    );
}

#[test]
fn a_tolerance_that_does_not_apply_is_said() {
    let loose = Tolerance::new().atol(2.0);
    let pixels = under(loose, [1_u8, 9], [2_u8, 9]);
    assert!(pixels.to_string().contains("integers must be equal"));
    let complex = |byte| Tensor::from_bytes(DType::C64, [1], vec![byte; 8]).unwrap();
    let message = under(loose, complex(0), complex(1)).to_string();
    assert!(message.contains("complex numbers must be equal"));
}

#[test]
fn integers_take_a_tolerance_on_request_and_booleans_never() {
    let loose = Tolerance::exact().atol(2.0).exact_integers(false);
    assert!(under(loose, [0_u8, 255], [2_u8, 253]).passed());
    assert_eq!(under(loose, [0_u8], [3_u8]).least_atol(), Some(3.0));
    assert!(!under(loose, [i64::MAX], [i64::MAX - 3]).passed());
    assert!(!under(loose, true, false).passed());
}

#[test]
fn nan_on_both_sides_passes_but_is_said() {
    let blown = under(Tolerance::new(), [f32::NAN, 1.0], [f32::NAN, 1.0]);
    assert!(blown.passed());
    assert_eq!(
        blown.to_string(),
        "the values are equal, but 1 of 2 are NaN on both sides"
    );
    let json = serde_json::to_value(&blown).unwrap();
    assert_eq!(json["nan_on_both_sides"], 1);
    assert_eq!(serde_json::from_value::<Comparison>(json).unwrap(), blown);
}
