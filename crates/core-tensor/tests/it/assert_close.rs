//! The assertion and its message.

use std::panic::catch_unwind;

use core_tensor::{Tensor, TensorView, ToTensor, Tolerance, assert_close};

fn message_of(assertion: fn()) -> String {
    *catch_unwind(assertion).unwrap_err().downcast().unwrap()
}

#[test]
fn the_message_says_where_and_by_how_much() {
    let message = message_of(|| {
        let actual = Tensor::from_vec([2, 2], vec![1.0_f32, 2.0, 3.5, 4.0]).unwrap();
        let expected = Tensor::from_vec([2, 2], vec![1.0_f32, 2.0, 3.0, 4.0]).unwrap();
        assert_close!(actual, expected);
    });
    // 0.5 - 3 * 1.3e-6, 0.5 / sqrt(30), and 31.5 / sqrt(33.25 * 30).
    let lines = [
        "`actual` is not close to `expected`: 1 of 4 elements differ (25%) beyond atol 1e-5 and rtol 1.3e-6",
        "greatest absolute difference: 0.5 at [1, 0]: 3.5, expected 3.0",
        "greatest relative difference: 0.167 at [1, 0]: 3.5, expected 3.0",
        "least atol that passes: 0.4999961",
        "relative L2 error: 0.0913, cosine: 0.997364949",
    ];
    assert_eq!(message, lines.join("\n"));
}

#[test]
fn the_message_names_shapes_dtypes_and_nans() {
    assert!(
        message_of(|| assert_close!([1.0], [1.0, 2.0])).ends_with("the shape is [1], expected [2]")
    );
    assert!(
        message_of(|| assert_close!(1.0_f32, 1.0_f64))
            .contains("the dtype is float32, expected float64")
    );
    assert!(message_of(|| assert_close!(f64::NAN, f64::NAN)).contains("1 of them with NaN"));
    assert!(
        message_of(|| assert_close!(1, 2, Tolerance::new(), "step {}", 9))
            .starts_with("step 9: 1 of 1")
    );
    assert!(message_of(|| assert_close!(1.0, 1.0, atol = -1.0)).contains("atol must be 0 or more"));
}

#[test]
fn settings_change_the_verdict() {
    assert_close!(
        &[1.0, f64::NAN][..],
        vec![1.05, f64::NAN],
        rtol = 0.1,
        equal_nan = true
    );
}

#[test]
fn a_message_may_follow_the_settings() {
    let message = message_of(|| {
        let layer = 3;
        assert_close!(
            1.0,
            2.0,
            atol = 0.5,
            rtol = 0.0,
            "layer {layer}, {kind}",
            kind = "mlp"
        );
    });
    assert!(message.starts_with("layer 3, mlp: 1 of 1 elements differ (100%) beyond atol 0.5 and"));
    assert!(message_of(|| assert_close!(1.0, 2.0, "step {}", 4)).starts_with("step 4: 1 of 1"));
    assert!(
        message_of(|| assert_close!(1.0, 2.0, atol = 0.5,))
            .starts_with("`1.0` is not close to `2.0`")
    );
}

#[test]
fn rows_and_indices_are_tensors() {
    let cube = Tensor::from_vec([2, 1, 2], vec![1, 2, 3, 4]).unwrap();
    assert_close!(vec![vec![vec![1, 2]], vec![vec![3, 4]]], cube);
    assert_close!(vec![vec![1, 2], vec![3, 4]], cube.reshape([2, 2]).unwrap());
    assert_close!(vec![7_usize, 8], [7_i64, 8]);
    assert_close!(7_usize, 7_i64);
    let ragged = || assert_close!(vec![vec![1, 2, 3], vec![4]], vec![vec![1, 2], vec![3, 4]]);
    assert!(catch_unwind(ragged).is_err());
}

#[test]
fn borrowed_values_are_compared_where_they_lie() {
    struct Foreign(Vec<f32>);

    impl ToTensor for Foreign {
        fn to_tensor(&self) -> Tensor {
            panic!("the values were copied")
        }

        fn as_tensor_view(&self) -> Option<TensorView<'_>> {
            TensorView::new([300, 400], &self.0).ok()
        }
    }

    // Several blocks, so that each must be found at its own offset.
    let values: Vec<f32> = (0..120_000).map(|x| x as f32).collect();
    let expected = Tensor::from_vec([300, 400], values.clone()).unwrap();
    assert!(TensorView::new([7], &values).is_err());
    assert!(
        TensorView::new([300, 400], &values)
            .unwrap()
            .to_tensor()
            .is_identical(&expected)
    );
    assert_close!(&Foreign(values), expected, Tolerance::exact());
}

#[cfg(feature = "ndarray")]
#[test]
fn arrays_compare_by_index_whatever_their_memory_order() {
    use core_tensor::ndarray::array;

    let matrix = array![[1.0, 2.0], [3.0, 4.0]];
    assert_close!(matrix.t(), array![[1.0, 3.0], [2.0, 4.0]]);
    assert_close!(matrix.column(1), [2.0, 4.0]);
}
