//! Conversion to and from ndarray.

use ndarray::{Array, ArrayBase, ArrayRef, ArrayView, Data, Dimension, IxDyn, ShapeBuilder};

use super::buffer::Buffer;
use crate::{Element, Error, Result, Shape, Tensor, ToTensor};

/// These need the feature `ndarray`.
///
/// ```
/// use core_tensor::Tensor;
/// use core_tensor::ndarray::{Array2, array};
///
/// let tensor = Tensor::from(array![[1.0_f32, 2.0], [3.0, 4.0]]);
/// let transposed: Array2<f32> = tensor.transpose().to_array()?;
/// assert_eq!(transposed, array![[1.0, 3.0], [2.0, 4.0]]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
impl Tensor {
    /// Borrows the elements as an ndarray view, without a copy.
    ///
    /// ```
    /// use core_tensor::{Tensor, ndarray::ArrayView2};
    ///
    /// let tensor = Tensor::from_vec([2, 2], vec![1_i32, 2, 3, 4])?;
    /// let view: ArrayView2<i32> = tensor.view()?;
    /// assert_eq!(view.row(1).sum(), 7);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The tensor's dtype is not that of `T`, or it does not have as many axes as `D`.
    pub fn view<T: Element, D: Dimension>(&self) -> Result<ArrayView<'_, T, D>> {
        let size = self.dtype().size();
        let bytes = &self.buffer.bytes()[self.layout.offset() * size..];
        let elements = (self.dtype() == T::DTYPE)
            .then(|| T::bytes_as_slice(bytes))
            .flatten()
            .ok_or_else(|| self.dtype().is_not(T::DTYPE))?;
        let shape = IxDyn(self.shape());
        let view = if self.is_empty() {
            ArrayView::from_shape(shape, &[])
        } else {
            ArrayView::from_shape(shape.strides(IxDyn(self.strides())), elements)
        };
        view.and_then(ArrayView::into_dimensionality).map_err(|_| {
            Error::invalid_argument(format_args!(
                "the shape {} does not have {} axes",
                self.shape(),
                D::NDIM.unwrap_or_default()
            ))
        })
    }

    /// Copies the elements into a row-major ndarray array.
    ///
    /// # Errors
    /// The tensor's dtype is not that of `T`, or it does not have as many axes as `D`.
    pub fn to_array<T: Element, D: Dimension>(&self) -> Result<Array<T, D>> {
        Ok(self.view()?.as_standard_layout().into_owned())
    }
}

/// A row-major array is taken over without a copy.
impl<T: Element, D: Dimension> From<Array<T, D>> for Tensor {
    fn from(array: Array<T, D>) -> Self {
        if !array.is_standard_layout() {
            return array.to_tensor();
        }
        let (shape, len) = (Shape::of_existing(array.shape().to_vec()), array.len());
        // An array that was sliced in place still owns what was cut off.
        let (mut values, start) = array.into_raw_vec_and_offset();
        values.drain(..start.unwrap_or(0));
        values.truncate(len);
        Self::packed(T::DTYPE, shape, Buffer::from_vec(values))
    }
}

impl<T: Element, D: Dimension> ToTensor for ArrayRef<T, D> {
    fn to_tensor(&self) -> Tensor {
        let shape = Shape::of_existing(self.shape().to_vec());
        Tensor::packed(
            T::DTYPE,
            shape,
            Buffer::from_vec(self.iter().copied().collect()),
        )
    }
}

impl<T: Element, S: Data<Elem = T>, D: Dimension> ToTensor for ArrayBase<S, D> {
    fn to_tensor(&self) -> Tensor {
        ArrayRef::to_tensor(self)
    }
}
