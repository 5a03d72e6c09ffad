//! How large one graph may be. Readers and the writer share these, so what is written can be read.

use core_tensor::{DType, Error, Result};

/// Lists, tuples and dicts within one plain value.
pub(crate) const MAX_VALUE_DEPTH: usize = 32;
const MAX_ATTRIBUTES: usize = 4096;
const MAX_TENSOR_BYTES: u64 = 16 << 30;

/// The size of a tensor that a file declares, or `u64::MAX` if that overflows.
pub(crate) fn tensor_bytes(dtype: DType, shape: &[usize]) -> u64 {
    let lengths = shape.iter().map(|&length| length as u64);
    lengths.fold(dtype.size() as u64, u64::saturating_mul)
}

/// Refuses a graph before it is read, from the size of each attribute (0 if it is no tensor).
pub(crate) fn check_graph_size(sizes: impl ExactSizeIterator<Item = u64>) -> Result<()> {
    if sizes.len() > MAX_ATTRIBUTES {
        return Err(Error::limit_exceeded(format_args!(
            "{} attributes are more than the limit of {MAX_ATTRIBUTES}",
            sizes.len()
        )));
    }
    check_total_bytes(sizes)
}

/// Refuses tensors that are too large to be those of one graph.
pub(crate) fn check_total_bytes(sizes: impl Iterator<Item = u64>) -> Result<()> {
    if sizes.fold(0, u64::saturating_add) > MAX_TENSOR_BYTES {
        return Err(Error::limit_exceeded(format_args!(
            "the tensors are larger than the limit of {} GiB for one graph",
            MAX_TENSOR_BYTES >> 30
        )));
    }
    Ok(())
}
