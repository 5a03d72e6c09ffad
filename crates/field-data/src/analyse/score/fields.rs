//! A tensor seen as a stack of fields.

use core_tensor::{Error, Result};

use crate::Tensor;

pub(crate) struct Fields {
    /// One row for each field.
    rows: Tensor,
    shape: Vec<usize>,
}

impl Fields {
    /// The number of fields and the shape of one. The first axis counts them, but a vector or a
    /// scalar is one field.
    pub(crate) fn split_shape(whole: &[usize]) -> (usize, &[usize]) {
        match whole {
            [] | [_] => (1, whole),
            [count, shape @ ..] => (*count, shape),
        }
    }

    pub(crate) fn along_first_axis(tensor: &Tensor) -> Result<Self> {
        let (count, shape) = Self::split_shape(tensor.shape());
        Self::new(tensor, count, shape)
    }

    pub(super) fn new(tensor: &Tensor, count: usize, shape: &[usize]) -> Result<Self> {
        if !tensor.dtype().is_real() {
            return Err(Error::invalid_argument(format_args!(
                "the dtype {} is not a real number",
                tensor.dtype()
            )));
        }
        let rows = tensor.reshape([count, shape.iter().product()])?;
        Ok(Self {
            rows,
            shape: shape.to_vec(),
        })
    }

    pub(super) fn count(&self) -> usize {
        self.rows.shape()[0]
    }

    /// The shape of one field.
    pub(super) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(crate) fn values(&self, field: usize) -> Result<Vec<f64>> {
        Ok(self
            .rows
            .narrow(0, field..field + 1)?
            .to_f64()?
            .into_owned())
    }
}
