//! Another crate's tensor, borrowed.

use std::fmt;

use super::Layout;
use super::buffer::Buffer;
use crate::{DType, Element, Error, Result, Shape, Tensor};

/// A shape with a borrowed slice of elements in row-major order.
///
/// It lets the tensors of candle, burn or any other crate be compared without a copy, through
/// [`assert_close!`](crate::assert_close) or [`compare_values`](crate::compare_values).
///
/// ```
/// use core_tensor::{Tensor, TensorView, assert_close};
///
/// let (dims, data) = ([2, 2], [1.0_f32, 2.0, 3.0, 4.0]);
/// let expected = Tensor::from_vec([2, 2], vec![1.0_f32, 2.0, 3.0, 4.000_001])?;
/// assert_close!(TensorView::new(dims, &data)?, expected);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone)]
pub struct TensorView<'a> {
    pub(crate) dtype: DType,
    pub(crate) layout: Layout,
    pub(crate) bytes: &'a [u8],
}

impl<'a> TensorView<'a> {
    /// Borrows `values`, in row-major order, as a tensor of the given shape.
    ///
    /// # Errors
    /// The number of values does not fit the shape.
    pub fn new<T: Element>(shape: impl AsRef<[usize]>, values: &'a [T]) -> Result<Self> {
        let shape = Shape::new(shape)?;
        if shape.element_count() != values.len() {
            return Err(Error::invalid_argument(format_args!(
                "{} elements do not fit the shape {shape}",
                values.len()
            )));
        }
        Ok(Self {
            dtype: T::DTYPE,
            layout: Layout::row_major(shape),
            bytes: T::slice_as_bytes(values),
        })
    }

    pub(super) fn copied(&self) -> Tensor {
        let buffer = Buffer::from_bytes(self.bytes.to_vec());
        Tensor::packed(self.dtype, self.layout.shape().clone(), buffer)
    }
}

impl fmt::Debug for TensorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TensorView")
            .field("dtype", &self.dtype)
            .field("shape", self.layout.shape())
            .finish_non_exhaustive()
    }
}
