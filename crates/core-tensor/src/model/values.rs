//! The ways to get a tensor's elements out.

use std::borrow::Cow;

use super::{Layout, StridedCopy, widen, zeroed};
use crate::{DType, Element, Error, Result, Scalar, Tensor};

/// The most that is gathered at a time from a tensor that is not contiguous.
const BLOCK_BYTES: usize = 1 << 20;

/// Every method here gives the elements in row-major order, and borrows them where it can.
impl Tensor {
    /// Borrows the elements as a slice. It returns `None` if the dtype is not that of `T`, or the
    /// elements are not [contiguous](Self::contiguous).
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([2, 2], vec![1_u8, 2, 3, 4])?;
    /// assert_eq!(tensor.as_slice::<u8>(), Some(&[1, 2, 3, 4][..]));
    /// assert_eq!(tensor.transpose().as_slice::<u8>(), None);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        let bytes = self.contiguous_bytes(&self.layout)?;
        (self.dtype() == T::DTYPE).then(|| T::bytes_as_slice(bytes))?
    }

    /// Returns the elements in their own type. They are copied only if they are not contiguous.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([2, 2], vec![1_u8, 2, 3, 4])?;
    /// assert_eq!(*tensor.transpose().values::<u8>()?, [1, 3, 2, 4]);
    /// assert!(tensor.values::<f32>().is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is not that of `T`.
    pub fn values<T: Element>(&self) -> Result<Cow<'_, [T]>> {
        if let Some(values) = self.as_slice() {
            return Ok(Cow::Borrowed(values));
        }
        let packed = (self.dtype() == T::DTYPE).then(|| self.contiguous());
        match packed.as_ref().and_then(Self::as_slice) {
            Some(values) => Ok(Cow::Owned(values.to_vec())),
            None => Err(self.dtype().is_not(T::DTYPE)),
        }
    }

    /// Turns the tensor into a vector of its elements.
    ///
    /// If the tensor was made from a vector, still spans all of it and has no clone or view left,
    /// that vector is returned without a copy.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([2, 2], vec![1_u8, 2, 3, 4])?;
    /// assert_eq!(tensor.transpose().into_vec::<u8>()?, [1, 3, 2, 4]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is not that of `T`.
    pub fn into_vec<T: Element>(mut self) -> Result<Vec<T>> {
        let len = self.len();
        if self.as_slice::<T>().is_some()
            && let Some(values) = self.buffer.take(len)
        {
            return Ok(values);
        }
        Ok(self.values()?.into_owned())
    }

    /// Converts the elements of any real dtype to `f64`. Only integers beyond 2^53 are rounded.
    ///
    /// ```
    /// let mask = core_tensor::Tensor::from(vec![true, false]);
    /// assert_eq!(*mask.to_f64()?, [1.0, 0.0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is complex or text.
    pub fn to_f64(&self) -> Result<Cow<'_, [f64]>> {
        if self.dtype() == DType::F64 {
            return self.values();
        }
        self.require_real()?;
        let mut values = zeroed(self.len())?;
        widen::floats(self.dtype(), &self.bytes(), &mut values);
        Ok(Cow::Owned(values))
    }

    /// Converts the elements of any real dtype to `f32`, rounding each once to the nearest.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from(vec![0.1_f64, 2.0]);
    /// assert_eq!(*tensor.to_f32()?, [0.1_f32, 2.0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is complex or text.
    pub fn to_f32(&self) -> Result<Cow<'_, [f32]>> {
        if let Some(values) = self.as_slice() {
            return Ok(Cow::Borrowed(values));
        }
        self.require_real()?;
        let values = match self.dtype() {
            // Widening would change the bits of a signalling NaN.
            DType::F32 => self.gathered()?,
            _ => self.map_f32(|value| value)?,
        };
        Ok(Cow::Owned(values))
    }

    /// Converts the elements of any real dtype to `i64`, without rounding.
    ///
    /// ```
    /// use core_tensor::Tensor;
    ///
    /// assert_eq!(*Tensor::from(vec![3.0_f32, -1.0]).to_i64()?, [3, -1]);
    /// assert!(Tensor::from(vec![0.5_f32]).to_i64().is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is complex or text, or an element is not a whole number that fits `i64`.
    pub fn to_i64(&self) -> Result<Cow<'_, [i64]>> {
        let fits = i64::MIN as f64..-(i64::MIN as f64);
        let whole = |&x: &f64| (x.fract() == 0.0 && fits.contains(&x)).then_some(x as i64);
        match self.dtype() {
            DType::I64 => self.values(),
            DType::U64 => all_exact(&self.values::<u64>()?, |&x| x.try_into().ok()),
            _ => all_exact(&self.to_f64()?, whole),
        }
    }

    /// Converts the elements of a text dtype to strings, without their padding. `Bytes` are read as
    /// UTF-8.
    ///
    /// ```
    /// use core_tensor::{DType, Tensor};
    ///
    /// let names = Tensor::from_bytes(DType::Bytes(3), [2], b"abcd\0\0".to_vec())?;
    /// assert_eq!(names.to_strings()?, ["abc", "d"]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is not text, or an element is not valid Unicode.
    pub fn to_strings(&self) -> Result<Vec<String>> {
        let dtype = self.dtype();
        if !dtype.is_text() {
            return Err(dtype.is_not("text"));
        }
        let decode = |(position, element)| {
            widen::text(dtype, element).map_err(|_| {
                Error::malformed(format_args!("element {position} is not valid Unicode"))
            })
        };
        self.bytes()
            .chunks_exact(dtype.size())
            .enumerate()
            .map(decode)
            .collect()
    }

    /// Returns the elements as little-endian bytes.
    ///
    /// ```
    /// assert_eq!(*core_tensor::Tensor::from(vec![1_u16, 256]).bytes(), [1, 0, 0, 1]);
    /// ```
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if let Some(bytes) = self.contiguous_bytes(&self.layout) {
            return Cow::Borrowed(bytes);
        }
        let mut bytes = Vec::new();
        self.gather(&self.layout, &mut bytes);
        Cow::Owned(bytes)
    }

    /// Returns the element at `index`, which has one number for each axis, or `None` if it lies
    /// outside the shape.
    ///
    /// ```
    /// use core_tensor::{Scalar, Tensor};
    ///
    /// let tensor = Tensor::from_vec([2, 2], vec![1_i32, 2, 3, 4])?;
    /// assert_eq!(tensor.get(&[1, 0]), Some(Scalar::Int(3)));
    /// assert_eq!(tensor.get(&[2, 0]), None);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub fn get(&self, index: &[usize]) -> Option<Scalar> {
        let is_inside = index.len() == self.shape().len()
            && index
                .iter()
                .zip(self.shape().iter())
                .all(|(i, len)| i < len);
        let element = is_inside.then(|| self.layout.part(index, 0..1))?;
        Some(Scalar::from_bytes(
            self.dtype(),
            self.contiguous_bytes(&element)?,
        ))
    }

    /// The bytes of a part of this tensor, if they need no gathering.
    pub(crate) fn contiguous_bytes(&self, part: &Layout) -> Option<&[u8]> {
        let range = part.contiguous_range()?;
        let size = self.dtype().size();
        Some(&self.buffer.bytes()[range.start * size..range.end * size])
    }

    pub(crate) fn gather(&self, part: &Layout, bytes: &mut Vec<u8>) {
        let size = self.dtype().size();
        bytes.resize(part.shape().element_count() * size, 0);
        StridedCopy::new(part, size).apply(self.buffer.bytes(), bytes);
    }

    /// Hands out the elements' bytes in row-major order, without a copy of them all.
    pub(crate) fn for_each_block(&self, visit: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let is_whole = self.layout.contiguous_range().is_some()
            || self.len() <= BLOCK_BYTES / self.dtype().size();
        let outermost = self.shape().iter().position(|&len| len > 1);
        let Some(axis) = outermost.filter(|_| !is_whole) else {
            return visit(&self.bytes());
        };
        let len = self.shape()[axis];
        self.narrow(axis, 0..len / 2)?.for_each_block(visit)?;
        self.narrow(axis, len / 2..len)?.for_each_block(visit)
    }

    fn gathered(&self) -> Result<Vec<f32>> {
        let mut values = zeroed(self.len())?;
        StridedCopy::new(&self.layout, size_of::<f32>())
            .apply(self.buffer.bytes(), bytemuck::cast_slice_mut(&mut values));
        Ok(values)
    }

    pub(super) fn require_real(&self) -> Result<()> {
        if self.dtype().is_real() {
            Ok(())
        } else {
            Err(self.dtype().is_not("a real number"))
        }
    }
}

fn all_exact<T: std::fmt::Debug>(
    values: &[T],
    convert: impl Fn(&T) -> Option<i64>,
) -> Result<Cow<'static, [i64]>> {
    let exact = |(position, value)| {
        convert(value).ok_or_else(|| {
            Error::invalid_argument(format_args!(
                "element {position} is {value:?}, which int64 cannot hold"
            ))
        })
    };
    values.iter().enumerate().map(exact).collect()
}
