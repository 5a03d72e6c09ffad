//! The tensor: how it is made, and its views.

use std::fmt;
use std::ops::Range;

use super::Layout;
use super::buffer::Buffer;
use crate::{DType, Element, Error, Result, Shape};

/// An immutable n-dimensional array whose element type is known at run time.
///
/// Clones and views share their memory, so both are cheap.
///
/// ```
/// use core_tensor::Tensor;
///
/// let tensor = Tensor::from_vec([2, 3], vec![1_i32, 2, 3, 4, 5, 6])?;
/// let last_columns = tensor.narrow(1, 1..3)?;
/// assert_eq!(last_columns.shape(), [2, 2]);
/// assert_eq!(*last_columns.values::<i32>()?, [2, 3, 5, 6]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone)]
pub struct Tensor {
    dtype: DType,
    pub(super) layout: Layout,
    pub(super) buffer: Buffer,
}

impl Tensor {
    /// Creates a tensor of the given shape from `values` in row-major order, without copying them.
    ///
    /// ```
    /// use core_tensor::{DType, Tensor};
    ///
    /// let tensor = Tensor::from_vec([2, 3], vec![0.0_f32; 6])?;
    /// assert_eq!((tensor.dtype(), tensor.len()), (DType::F32, 6));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The number of values does not fit the shape.
    pub fn from_vec<T: Element>(shape: impl AsRef<[usize]>, values: Vec<T>) -> Result<Self> {
        Self::from(values).reshape(shape)
    }

    /// Creates a tensor from the bytes of little-endian elements in row-major order. For `Bool`,
    /// any byte that is not zero is true.
    ///
    /// ```
    /// use core_tensor::{DType, Tensor};
    ///
    /// let tensor = Tensor::from_bytes(DType::U16, [2], vec![1, 0, 0, 1])?;
    /// assert_eq!(*tensor.values::<u16>()?, [1, 256]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The number of bytes does not fit the dtype and shape.
    pub fn from_bytes(
        dtype: DType,
        shape: impl AsRef<[usize]>,
        mut bytes: Vec<u8>,
    ) -> Result<Self> {
        let shape = Shape::new(shape)?;
        let needed = shape.byte_len(dtype)?;
        if bytes.len() != needed {
            return Err(Error::invalid_argument(format_args!(
                "{dtype} of shape {shape} takes {needed} bytes, not {}",
                bytes.len()
            )));
        }
        if dtype == DType::Bool {
            bytes.iter_mut().for_each(|byte| *byte = (*byte).min(1));
        }
        Ok(Self::packed(dtype, shape, Buffer::from_bytes(bytes)))
    }

    /// Creates a tensor with no axes and one element.
    ///
    /// ```
    /// let loss = core_tensor::Tensor::scalar(0.25_f32);
    /// assert_eq!((loss.shape().len(), loss.len()), (0, 1));
    /// ```
    pub fn scalar<T: Element>(value: T) -> Self {
        Self::packed(T::DTYPE, Shape::default(), Buffer::from_vec(vec![value]))
    }

    pub(super) fn packed(dtype: DType, shape: Shape, buffer: Buffer) -> Self {
        Self {
            dtype,
            layout: Layout::row_major(shape),
            buffer,
        }
    }

    /// Returns the type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// Returns the lengths of the axes.
    pub fn shape(&self) -> &Shape {
        self.layout.shape()
    }

    /// Returns, for each axis, the distance in memory between neighbouring elements. It counts
    /// elements, as PyTorch does, and not bytes.
    pub fn strides(&self) -> &[usize] {
        self.layout.strides()
    }

    /// Returns the number of elements.
    pub fn len(&self) -> usize {
        self.shape().element_count()
    }

    /// Returns whether the tensor has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns a view of the elements in `range` along `axis`. Nothing is copied.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([3, 2], vec![1_u8, 2, 3, 4, 5, 6])?;
    /// assert_eq!(*tensor.narrow(0, 1..3)?.values::<u8>()?, [3, 4, 5, 6]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The axis or the range lies outside the shape.
    pub fn narrow(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        Ok(self.with_layout(self.layout.narrow(axis, range)?))
    }

    /// Returns a view with the axes in reverse order, like NumPy's `.T`.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([2, 3, 4], vec![0_u8; 24])?;
    /// assert_eq!(tensor.transpose().shape(), [4, 3, 2]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    #[must_use]
    pub fn transpose(&self) -> Self {
        self.with_layout(self.layout.transposed())
    }

    /// Returns a view whose axis `i` is this tensor's axis `order[i]`, like PyTorch's `permute`.
    ///
    /// ```
    /// let images = core_tensor::Tensor::from_vec([1, 3, 4, 2], vec![0_u8; 24])?;
    /// assert_eq!(images.permute([0, 2, 3, 1])?.shape(), [1, 4, 2, 3]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// `order` does not name each axis once.
    pub fn permute(&self, order: impl AsRef<[usize]>) -> Result<Self> {
        let order = order.as_ref();
        let layout = self.layout.permuted(order).ok_or_else(|| {
            Error::invalid_argument(format_args!(
                "{order:?} does not name each axis of the shape {} once",
                self.shape()
            ))
        })?;
        Ok(self.with_layout(layout))
    }

    /// Returns the same elements, in row-major order, under another shape. Only a tensor that is
    /// not contiguous is copied.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from(vec![1_u8, 2, 3, 4, 5, 6]);
    /// assert_eq!(tensor.reshape([2, 3])?.shape(), [2, 3]);
    /// assert!(tensor.reshape([2, 2]).is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The shape has another number of elements.
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Result<Self> {
        let shape = Shape::new(shape)?;
        if shape.element_count() != self.len() {
            return Err(Error::invalid_argument(format_args!(
                "{} elements do not fit the shape {shape}",
                self.len()
            )));
        }
        let packed = self.contiguous();
        Ok(packed.with_layout(Layout::row_major_at(shape, packed.layout.offset())))
    }

    /// Returns a row-major view of `shape` that begins at element `start` of a contiguous tensor.
    ///
    /// # Errors
    /// The tensor is not contiguous, or has too few elements.
    #[doc(hidden)]
    pub fn view_at(&self, start: usize, shape: &[usize]) -> Result<Self> {
        let shape = Shape::new(shape)?;
        let end = start.saturating_add(shape.element_count());
        match self.layout.contiguous_range() {
            Some(range) if end <= range.len() => {
                Ok(self.with_layout(Layout::row_major_at(shape, range.start + start)))
            }
            _ => Err(Error::invalid_argument(format_args!(
                "the elements {start}..{end} are no contiguous part of the shape {}",
                self.shape()
            ))),
        }
    }

    /// Returns a tensor whose elements lie in row-major order with no gaps. They are copied only if
    /// they do not lie so already.
    ///
    /// ```
    /// let columns = core_tensor::Tensor::from_vec([2, 3], vec![0_u8; 6])?.transpose();
    /// assert_eq!(columns.strides(), [1, 3]);
    /// assert_eq!(columns.contiguous().strides(), [2, 1]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    #[must_use]
    pub fn contiguous(&self) -> Self {
        if self.layout.contiguous_range().is_some() {
            return self.clone();
        }
        let buffer = Buffer::from_bytes(self.bytes().into_owned());
        Self::packed(self.dtype, self.shape().clone(), buffer)
    }

    /// Returns whether the dtype, the shape and every bit of the two tensors are the same.
    ///
    /// ```
    /// use core_tensor::Tensor;
    ///
    /// assert!(Tensor::scalar(f32::NAN).is_identical(&Tensor::scalar(f32::NAN)));
    /// assert!(!Tensor::scalar(-0.0_f32).is_identical(&Tensor::scalar(0.0_f32)));
    /// ```
    pub fn is_identical(&self, other: &Self) -> bool {
        if self.dtype != other.dtype || self.shape() != other.shape() {
            return false;
        }
        let (ours, theirs) = (self.bytes(), other.bytes());
        std::ptr::eq(&*ours, &*theirs) || ours == theirs
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(crate) fn with_layout(&self, layout: Layout) -> Self {
        Self {
            dtype: self.dtype,
            layout,
            buffer: self.buffer.clone(),
        }
    }
}

/// A tensor with one axis, without a copy.
impl<T: Element> From<Vec<T>> for Tensor {
    fn from(values: Vec<T>) -> Self {
        let shape = Shape::of_existing(vec![values.len()]);
        Self::packed(T::DTYPE, shape, Buffer::from_vec(values))
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tensor")
            .field("dtype", &self.dtype)
            .field("shape", self.shape())
            .finish_non_exhaustive()
    }
}
