//! Changing a tensor's axes, dtype and owner, and printing it.

use core_tensor::half::{bf16, f16};
use core_tensor::{DType, ErrorKind, Tensor};

fn counting(shape: &[usize]) -> Tensor {
    let count = shape.iter().product::<usize>() as i32;
    Tensor::from_vec(shape, (0..count).collect()).unwrap()
}

#[test]
fn permute_moves_each_axis_to_its_place() {
    let permuted = counting(&[2, 1, 3]).permute([2, 0, 1]).unwrap();
    assert_eq!(permuted.shape(), [3, 2, 1]);
    assert_eq!(*permuted.values::<i32>().unwrap(), [0, 3, 1, 4, 2, 5]);
    for order in [&[0, 1][..], &[0, 1, 1], &[0, 1, 3]] {
        assert!(permuted.permute(order).is_err());
    }
}

#[test]
fn floats_round_to_the_nearest_and_ties_to_even() {
    let tensor = Tensor::from(vec![257.0_f32, 259.0, 2049.0, 1e6]);
    let as_bf16: Vec<bf16> = tensor.to_dtype(DType::BF16).unwrap().into_vec().unwrap();
    assert_eq!(
        as_bf16,
        [256.0, 260.0, 2048.0, 999_424.0].map(bf16::from_f32)
    );
    let as_f16: Vec<f16> = tensor.to_dtype(DType::F16).unwrap().into_vec().unwrap();
    assert_eq!(
        as_f16,
        [257.0, 259.0, 2048.0, f32::INFINITY].map(f16::from_f32)
    );
}

#[test]
fn integers_are_never_truncated_or_wrapped() {
    let refusal = |tensor: Tensor, dtype| tensor.to_dtype(dtype).unwrap_err().to_string();
    assert_eq!(
        refusal(vec![1.0, 2.5].into(), DType::I32),
        "element 1 is 2.5, which int32 cannot hold"
    );
    assert!(refusal(vec![-1_i8].into(), DType::U64).contains("is -1"));
    assert!(refusal(vec![f32::INFINITY].into(), DType::I64).contains("is inf"));

    let large = Tensor::from(vec![i64::MAX]).to_dtype(DType::U64).unwrap();
    assert_eq!(*large.values::<u64>().unwrap(), [(1 << 63) - 1]);
    let truths = Tensor::from(vec![0.0, -2.0]).to_dtype(DType::Bool).unwrap();
    assert_eq!(*truths.values::<bool>().unwrap(), [false, true]);
    assert_eq!(
        truths.to_dtype(DType::F8E4M3).unwrap_err().kind(),
        ErrorKind::UnsupportedDType
    );
}

#[test]
fn a_large_view_is_converted_in_row_major_order() {
    let view = counting(&[601, 500]).transpose();
    let expected: Vec<f32> = (0..500)
        .flat_map(|column| (0..601).map(move |row| (row * 500 + column) as f32))
        .collect();
    assert!(*view.to_f32().unwrap() == expected);
    let floats = counting(&[601, 500]).to_dtype(DType::F32).unwrap();
    assert!(*floats.transpose().to_f32().unwrap() == expected);
}

#[test]
fn into_vec_copies_only_what_is_shared_or_partial() {
    let values = vec![1_u16, 2, 3, 4];
    let address = values.as_ptr();
    let tensor = Tensor::from_vec([2, 2], values).unwrap();
    let copy: Vec<u16> = tensor.clone().into_vec().unwrap();
    assert_ne!(copy.as_ptr(), address);
    assert!(tensor.clone().into_vec::<i16>().is_err());
    let taken: Vec<u16> = tensor.into_vec().unwrap();
    assert_eq!((taken.as_ptr(), taken), (address, copy));

    let tail = counting(&[4]).narrow(0, 2..4).unwrap();
    assert_eq!(tail.into_vec::<i32>().unwrap(), [2, 3]);
    let transposed = counting(&[2, 2]).transpose();
    assert_eq!(transposed.into_vec::<i32>().unwrap(), [0, 2, 1, 3]);
}

#[test]
fn a_long_tensor_prints_its_ends() {
    assert_eq!(
        counting(&[2, 1000]).to_string(),
        "[[0, 1, 2, ..., 997, 998, 999],\n [1000, 1001, 1002, ..., 1997, 1998, 1999]] int32 [2, 1000]"
    );
    assert_eq!(format!("{:.2}", Tensor::scalar(0.126)), "0.13 float64 []");
    assert_eq!(counting(&[3, 0]).to_string(), "[] int32 [3, 0]");
}
