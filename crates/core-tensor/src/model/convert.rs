//! Changes a tensor's dtype.

use half::{bf16, f16};

use super::{widen, zeroed};
use crate::{DType, Element, Error, Result, Tensor};

/// How many elements are widened at a time: few enough to stay in the first-level cache.
const STRETCH: usize = 512;

impl Tensor {
    /// Converts the tensor to another dtype. A tensor that has that dtype already is not copied.
    ///
    /// Floats are rounded to the nearest, and float16 and bfloat16 are reached through `f32`, as in
    /// PyTorch. For `Bool`, whatever is not zero is true. An integer dtype must hold every value
    /// exactly: nothing is truncated or wrapped.
    ///
    /// ```
    /// use core_tensor::{DType, Tensor};
    ///
    /// let tensor = Tensor::from(vec![1.0_f32, 257.0]);
    /// assert_eq!(*tensor.to_dtype(DType::BF16)?.to_f32()?, [1.0, 256.0]);
    /// assert!(tensor.to_dtype(DType::U8).is_err());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// Either dtype is complex or text, `dtype` is an 8-bit float, or it is an integer dtype that
    /// cannot hold an element.
    pub fn to_dtype(&self, dtype: DType) -> Result<Self> {
        if dtype == self.dtype() {
            return Ok(self.clone());
        }
        self.require_real()?;
        let flat = match dtype {
            DType::Bool => self.truths()?,
            DType::U8 => self.integers::<u8>()?.into(),
            DType::U16 => self.integers::<u16>()?.into(),
            DType::U32 => self.integers::<u32>()?.into(),
            DType::U64 => self.integers::<u64>()?.into(),
            DType::I8 => self.integers::<i8>()?.into(),
            DType::I16 => self.integers::<i16>()?.into(),
            DType::I32 => self.integers::<i32>()?.into(),
            DType::I64 => self.integers::<i64>()?.into(),
            DType::F16 => self.map_f32(f16::from_f32)?.into(),
            DType::BF16 => self.map_f32(bf16::from_f32)?.into(),
            DType::F32 => self.map_f32(|value| value)?.into(),
            DType::F64 => self.map_f64(|value| value)?.into(),
            _ => {
                return Err(Error::unsupported_dtype(format_args!(
                    "a tensor cannot be converted to {dtype}"
                )));
            }
        };
        flat.reshape(self.shape())
    }

    /// Maps the elements of a real dtype, each rounded once to `f32`.
    pub(super) fn map_f32<T: bytemuck::Zeroable>(&self, map: impl Fn(f32) -> T) -> Result<Vec<T>> {
        let dtype = self.dtype();
        if !matches!(dtype, DType::I64 | DType::U64) {
            return self.map_f64(|value| map(value as f32));
        }
        // Going through f64 would round these twice.
        self.fill_by_stretches(|bytes, out| {
            for (slot, &element) in out.iter_mut().zip(bytes.as_chunks().0) {
                *slot = map(match dtype {
                    DType::I64 => i64::from_le_bytes(element) as f32,
                    _ => u64::from_le_bytes(element) as f32,
                });
            }
        })
    }

    fn map_f64<T: bytemuck::Zeroable>(&self, map: impl Fn(f64) -> T) -> Result<Vec<T>> {
        let mut wide = [0.0; STRETCH];
        self.fill_by_stretches(|bytes, out| {
            widen::floats(self.dtype(), bytes, &mut wide[..out.len()]);
            for (slot, &value) in out.iter_mut().zip(&wide) {
                *slot = map(value);
            }
        })
    }

    fn truths(&self) -> Result<Self> {
        let bytes = self.map_f64(|value| u8::from(value != 0.0))?;
        Self::from_bytes(DType::Bool, [self.len()], bytes)
    }

    fn integers<T: Element + bytemuck::Zeroable + TryFrom<i128>>(&self) -> Result<Vec<T>> {
        let dtype = self.dtype();
        let whole = |element: &[u8]| {
            if !dtype.is_float() {
                return Some(widen::integer(dtype, element));
            }
            let (value, _) = widen::complex(dtype, element);
            (value.fract() == 0.0).then_some(value as i128)
        };
        let mut values = zeroed(self.len())?;
        let mut position = 0;
        self.for_each_block(&mut |bytes| {
            for element in bytes.chunks_exact(dtype.size()) {
                let fitting = whole(element).and_then(|value| value.try_into().ok());
                values[position] = fitting.ok_or_else(|| {
                    Error::invalid_argument(format_args!(
                        "element {position} is {}, which {} cannot hold",
                        crate::Scalar::from_bytes(dtype, element),
                        T::DTYPE
                    ))
                })?;
                position += 1;
            }
            Ok(())
        })?;
        Ok(values)
    }

    /// A value for each element, with no other memory than the result's.
    fn fill_by_stretches<T: bytemuck::Zeroable>(
        &self,
        mut fill: impl FnMut(&[u8], &mut [T]),
    ) -> Result<Vec<T>> {
        let size = self.dtype().size();
        let mut values = zeroed(self.len())?;
        let mut start = 0;
        self.for_each_block(&mut |block| {
            for stretch in block.chunks(STRETCH * size) {
                let end = start + stretch.len() / size;
                fill(stretch, &mut values[start..end]);
                start = end;
            }
            Ok(())
        })?;
        Ok(values)
    }
}
