//! The ways to get a tensor's elements out.

use std::borrow::Cow;

use super::{Layout, StridedCopy, widen, zeroed};
use crate::{DType, Element, Error, Result, Scalar, Tensor};

/// The most that is gathered at a time from a tensor that is not contiguous.
const BLOCK_BYTES: usize = 1 << 20;

/// Every method here gives the elements in row-major order, and borrows them where it can.
impl Tensor {
    /// The elements, if the dtype is `T`'s and they are [contiguous](Self::contiguous).
    pub fn as_slice<T: Element>(&self) -> Option<&[T]> {
        let bytes = self.contiguous_bytes(&self.layout)?;
        (self.dtype() == T::DTYPE).then(|| T::bytes_as_slice(bytes))?
    }

    /// The elements as they are.
    ///
    /// # Errors
    /// The dtype is not `T`'s.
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

    /// The elements as a vector. It is the one that the tensor was made from, without a copy, if
    /// the tensor is still all of it and no clone or view is left.
    ///
    /// ```
    /// let tensor = core_tensor::Tensor::from_vec([2, 2], vec![1_u8, 2, 3, 4])?;
    /// assert_eq!(tensor.transpose().into_vec::<u8>()?, [1, 3, 2, 4]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The dtype is not `T`'s.
    pub fn into_vec<T: Element>(mut self) -> Result<Vec<T>> {
        let len = self.len();
        if self.as_slice::<T>().is_some()
            && let Some(values) = self.buffer.take(len)
        {
            return Ok(values);
        }
        Ok(self.values()?.into_owned())
    }

    /// The elements of any real dtype as `f64`. Only integers beyond 2^53 are rounded.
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

    /// The elements of any real dtype, each rounded once to the nearest `f32`.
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

    /// The elements of any real dtype as `i64`, without rounding.
    ///
    /// # Errors
    /// The dtype is complex or text, or an element is no whole number that fits.
    pub fn to_i64(&self) -> Result<Cow<'_, [i64]>> {
        let fits = i64::MIN as f64..-(i64::MIN as f64);
        let whole = |&x: &f64| (x.fract() == 0.0 && fits.contains(&x)).then_some(x as i64);
        match self.dtype() {
            DType::I64 => self.values(),
            DType::U64 => all_exact(&self.values::<u64>()?, |&x| x.try_into().ok()),
            _ => all_exact(&self.to_f64()?, whole),
        }
    }

    /// The elements of a text dtype, without their padding. `Bytes` are read as UTF-8.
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

    /// The elements as little-endian bytes.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        if let Some(bytes) = self.contiguous_bytes(&self.layout) {
            return Cow::Borrowed(bytes);
        }
        let mut bytes = Vec::new();
        self.gather(&self.layout, &mut bytes);
        Cow::Owned(bytes)
    }

    /// The element at `index`, if the shape has one there.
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
