//! The conversions keep every value, and the checks fail when a model does not learn.

use anyhow::Result;
use assay_candle::{Weights, check_gradients, check_loss_fell, from_candle, to_candle};
use candle_core::{Device, Tensor, Var};
use candle_nn::{LayerNorm, RmsNorm, ops, rotary_emb};
use core_tensor::DType;
use core_tensor::ndarray::array;

const CPU: &Device = &Device::Cpu;

#[test]
fn transposed_tensors_keep_their_values_in_both_directions() -> Result<()> {
    use DType::{BF16, F16, F32, F64, I16, I32, I64, U8, U32};
    for dtype in [BF16, F16, F32, F64, I16, I32, I64, U8, U32] {
        let ours = core_tensor::Tensor::from(array![[1, 2, 3], [4, 5, 6]]).to_dtype(dtype)?;
        let theirs = to_candle(ours.transpose(), CPU)?;
        let rows = theirs.to_dtype(candle_core::DType::F32)?.to_vec2::<f32>()?;
        assert_eq!(rows, [[1.0, 4.0], [2.0, 5.0], [3.0, 6.0]], "{dtype}");
        assert!(from_candle(&theirs.t()?)?.is_identical(&ours), "{dtype}");
    }
    Ok(())
}

#[test]
fn booleans_become_bytes_and_a_dtype_that_candle_lacks_is_named() -> Result<()> {
    assert_eq!(to_candle([true, false], CPU)?.to_vec1::<u8>()?, [1, 0]);
    let error = to_candle([1_u64], CPU).unwrap_err();
    assert_eq!(error.to_string(), "cannot give uint64 to candle");
    Ok(())
}

/// What `check_gradients` says of a weight that reaches the loss only through `operation`.
fn fault(operation: impl Fn(&Tensor) -> candle_core::Result<Tensor>) -> Option<String> {
    let weight = Var::new(&[[[[1.0_f32, 3.0]]]], CPU).unwrap();
    let loss = operation(&weight)
        .unwrap()
        .sqr()
        .unwrap()
        .sum_all()
        .unwrap();
    let weights = Weights::from([("w".to_owned(), weight)]);
    let verdict = check_gradients(&weights, &loss.backward().unwrap());
    verdict.err().map(|error| error.to_string())
}

#[test]
fn operations_without_a_backward_pass_are_found_and_their_stand_ins_pass() -> Result<()> {
    let scale = Tensor::new(&[1.0_f32, 2.0], CPU)?;
    let (cos, sin) = (
        Tensor::new(&[[0.6_f32]], CPU)?,
        Tensor::new(&[[0.8_f32]], CPU)?,
    );
    let layer_norm = LayerNorm::new(scale.clone(), scale.clone(), 0.1);
    let rms_norm = RmsNorm::new(scale.clone(), 0.1);

    let missing = Some("`w` has no gradient".to_owned());
    assert_eq!(fault(ops::softmax_last_dim), missing);
    assert_eq!(fault(|x| x.apply(&layer_norm)), missing);
    assert_eq!(fault(|x| x.apply(&rms_norm)), missing);
    assert_eq!(fault(|x| rotary_emb::rope(x, &cos, &sin)), missing);

    assert_eq!(fault(|x| ops::softmax(x, 3)), None);
    assert_eq!(
        fault(|x| ops::layer_norm_slow(x, &scale, &scale, 0.1)),
        None
    );
    assert_eq!(fault(|x| ops::rms_norm_slow(x, &scale, 0.1)), None);
    assert_eq!(fault(|x| rotary_emb::rope_slow(x, &cos, &sin)), None);
    Ok(())
}

#[test]
fn a_gradient_of_zero_or_nan_is_found() {
    assert_eq!(
        fault(|x| x.neg()?.relu()).unwrap(),
        "`w` has a gradient of 0"
    );
    assert_eq!(
        fault(|x| x.neg()?.sqrt()).unwrap(),
        "`w` has a gradient of NaN"
    );
}

#[test]
fn a_loss_that_falls_too_little_or_is_nan_fails() {
    assert!(check_loss_fell("loss", 2.0, 0.9, 0.5).is_ok());
    assert!(check_loss_fell("loss", 2.0, 1.1, 0.5).is_err());
    assert!(check_loss_fell("loss", 2.0, f32::NAN, 0.5).is_err());
}
