//! Allocations whose size comes from outside, and which therefore must not abort.

use core_tensor::ndarray::Array2;
use core_tensor::support::reserve;
use core_tensor::{Error, Result};

/// `len` zeros. Pages that are never written cost no memory.
pub(crate) fn zeros<T: bytemuck::Zeroable>(len: usize, what: &str) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(len)
        .map_err(|()| Error::limit_exceeded(format_args!("{len} {what} do not fit in memory")))
}

/// `len` copies of `value`.
pub(crate) fn filled<T: Clone>(value: T, len: usize, what: &str) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, len, what)?;
    items.resize(len, value);
    Ok(items)
}

/// A row-major table of zeros, filled by `fill`.
pub(crate) fn table(
    rows: usize,
    columns: usize,
    fill: impl FnOnce(&mut [f32]),
) -> Result<Array2<f32>> {
    let mut values = zeros(rows.saturating_mul(columns), "values")?;
    fill(&mut values);
    into_table(rows, columns, values)
}

pub(crate) fn into_table(rows: usize, columns: usize, values: Vec<f32>) -> Result<Array2<f32>> {
    Array2::from_shape_vec((rows, columns), values).map_err(Error::invalid_argument)
}
