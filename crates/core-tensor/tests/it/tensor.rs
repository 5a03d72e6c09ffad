//! Dtypes, shapes and tensors in memory.

use core_tensor::{DType, ErrorKind, Scalar, Shape, Tensor};

#[test]
fn a_shape_must_be_addressable_even_if_it_is_empty() {
    for lengths in [
        vec![1 << 40, 1 << 40],
        vec![0, 1 << 40, 1 << 40],
        vec![1; 65],
    ] {
        assert_eq!(
            Shape::new(lengths).unwrap_err().kind(),
            ErrorKind::LimitExceeded
        );
    }
    assert!(serde_json::from_str::<Shape>("[1099511627776, 1099511627776]").is_err());
}

#[test]
fn data_must_fit_the_shape() {
    assert!(Tensor::from_vec([2, 2], vec![0_u8; 3]).is_err());
    assert!(Tensor::from_bytes(DType::F32, [2], vec![0; 7]).is_err());
    assert!(Tensor::from_bytes(DType::Bytes(0), [1 << 50], Vec::new()).is_err());
}

#[test]
fn any_non_zero_byte_is_true() {
    let tensor = Tensor::from_bytes(DType::Bool, [3], vec![0, 1, 200]).unwrap();
    assert_eq!(tensor.as_slice(), Some(&[false, true, true][..]));
}

#[test]
fn views_share_memory_and_are_read_in_row_major_order() {
    let tensor = Tensor::from_vec([2, 3], vec![0_i16, 1, 2, 3, 4, 5]).unwrap();
    let row = tensor.narrow(0, 1..2).unwrap();
    assert!(std::ptr::eq(
        row.as_slice::<i16>().unwrap(),
        &tensor.as_slice().unwrap()[3..]
    ));

    let transposed = tensor.transpose();
    assert_eq!(transposed.as_slice::<i16>(), None);
    assert_eq!(*transposed.values::<i16>().unwrap(), [0, 3, 1, 4, 2, 5]);
    assert_eq!(
        transposed.reshape([6]).unwrap().get(&[1]),
        Some(Scalar::Int(3))
    );
    assert_eq!(transposed.get(&[2, 1]), Some(Scalar::Int(5)));
    assert_eq!(transposed.get(&[1, 2]), None);
    assert!(tensor.narrow(1, 3..3).unwrap().is_empty());
    assert!(tensor.narrow(1, 2..4).is_err());
    assert!(tensor.narrow(2, 0..0).is_err());
}

#[test]
fn a_large_integer_is_rounded_to_f32_once() {
    // Just above the midpoint of two f32 values, onto which f64 would round it.
    let tensor = Tensor::scalar((1_i64 << 60) + (1 << 36) + 1);
    assert_eq!(tensor.to_f32().unwrap()[0] as i64, (1 << 60) + (1 << 37));
}

#[test]
fn conversion_to_i64_is_exact_or_an_error() {
    assert_eq!(
        *Tensor::from(vec![-2.0_f32, 3.0]).to_i64().unwrap(),
        [-2, 3]
    );
    for tensor in [
        Tensor::scalar(0.5),
        Tensor::scalar(f64::NAN),
        Tensor::scalar(2_f64.powi(63)),
        Tensor::scalar(u64::MAX),
    ] {
        assert_eq!(
            tensor.to_i64().unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
}

#[test]
fn identity_goes_by_bits() {
    assert!(Tensor::scalar(f32::NAN).is_identical(&Tensor::scalar(f32::NAN)));
    assert!(!Tensor::scalar(0.0).is_identical(&Tensor::scalar(-0.0)));
    assert!(!Tensor::scalar(0_u8).is_identical(&Tensor::scalar(0_i8)));
}

#[test]
fn invalid_text_is_an_error() {
    let bytes = Tensor::from_bytes(DType::Bytes(2), [1], vec![0xff, 0]).unwrap();
    let surrogate = Tensor::from_bytes(DType::Unicode(1), [1], vec![0, 0xd8, 0, 0]).unwrap();
    assert_eq!(bytes.to_strings().unwrap_err().kind(), ErrorKind::Malformed);
    assert_eq!(
        surrogate.to_strings().unwrap_err().kind(),
        ErrorKind::Malformed
    );
}

#[cfg(feature = "ndarray")]
mod with_ndarray {
    use core_tensor::Tensor;
    use core_tensor::ndarray::{Array, Array2, Ix1, Ix3, s};
    use proptest::prelude::*;

    #[test]
    fn an_array_that_was_sliced_in_place_keeps_only_its_elements() {
        let array = Array::from_iter(0..10_i32).slice_move(s![3..6]);
        assert_eq!(Tensor::from(array).as_slice(), Some(&[3, 4, 5][..]));
    }

    #[test]
    fn another_dtype_or_number_of_axes_is_an_error() {
        let tensor = Tensor::from(Array2::<f32>::zeros((2, 2)));
        assert!(tensor.view::<f32, Ix1>().is_err());
        assert!(tensor.to_array::<f64, core_tensor::ndarray::Ix2>().is_err());
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn views_agree_with_those_of_ndarray(
            shape in [0..5_usize, 0..5_usize, 0..5_usize],
            axis in 0..3_usize,
            cut in [0..5_usize, 0..5_usize],
        ) {
            let array = Array::from_shape_fn(shape, |(i, j, k)| (100 * i + 10 * j + k) as u16);
            let len = shape[2 - axis];
            let range = cut[0].min(cut[1]).min(len)..cut[0].max(cut[1]).min(len);
            let tensor = Tensor::from(array.clone()).transpose().narrow(axis, range.clone())?;
            let transposed = array.t();
            let expected = transposed.slice_axis(core_tensor::ndarray::Axis(axis), range.into());

            prop_assert_eq!(tensor.view::<u16, Ix3>()?, expected);
            prop_assert_eq!(tensor.values::<u16>()?.to_vec(), expected.iter().copied().collect::<Vec<_>>());
            prop_assert!(Tensor::from(expected.to_owned()).is_identical(&tensor));
        }
    }
}

#[test]
fn a_view_at_an_element_stays_inside_a_contiguous_tensor() {
    let rows = Tensor::from_vec([4, 2], (0..8_u8).collect()).unwrap();
    let tail = rows.narrow(0, 1..4).unwrap();
    assert_eq!(*tail.view_at(2, &[2, 2]).unwrap().bytes(), [4, 5, 6, 7]);
    assert!(tail.view_at(3, &[2, 2]).is_err());
    assert!(rows.transpose().view_at(0, &[1]).is_err());
}
