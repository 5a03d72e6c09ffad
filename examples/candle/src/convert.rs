//! From Assay's tensors and arrays to candle's tensors, and back.

use anyhow::{Context, Result};
use candle_core::{DType as CandleDType, Device, Tensor};
use core_tensor::{DType, ToTensor};

const DTYPES: [(DType, CandleDType); 10] = [
    (DType::F16, CandleDType::F16),
    (DType::BF16, CandleDType::BF16),
    (DType::F32, CandleDType::F32),
    (DType::F64, CandleDType::F64),
    (DType::I16, CandleDType::I16),
    (DType::I32, CandleDType::I32),
    (DType::I64, CandleDType::I64),
    (DType::U32, CandleDType::U32),
    (DType::U8, CandleDType::U8),
    // candle has no booleans. Its masks are bytes of 0 and 1, and come back as `U8`.
    (DType::Bool, CandleDType::U8),
];

/// Copies a tensor, an ndarray array or a slice to `device`, with its shape and dtype.
pub fn to_candle(values: impl ToTensor, device: &Device) -> Result<Tensor> {
    let tensor = values.to_tensor();
    let (_, dtype) = DTYPES
        .into_iter()
        .find(|&(ours, _)| ours == tensor.dtype())
        .with_context(|| format!("cannot give {} to candle", tensor.dtype()))?;
    Ok(Tensor::from_raw_buffer(
        &tensor.bytes(),
        dtype,
        tensor.shape(),
        device,
    )?)
}

/// Copies a candle tensor into one that Assay can compare, score and save.
pub fn from_candle(tensor: &Tensor) -> Result<core_tensor::Tensor> {
    let (dtype, _) = DTYPES
        .into_iter()
        .find(|&(_, theirs)| theirs == tensor.dtype())
        .with_context(|| format!("cannot take {:?} from candle", tensor.dtype()))?;
    let mut bytes = Vec::new();
    tensor.write_bytes(&mut bytes)?;
    Ok(core_tensor::Tensor::from_bytes(
        dtype,
        tensor.dims(),
        bytes,
    )?)
}
