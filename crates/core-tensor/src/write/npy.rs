//! Writes `.npy` files.

use std::io::Write;
use std::path::Path;

use ndarray_npy::npy::header::{Header, Layout};

use super::save::save;
use crate::{DType, Error, Result, Tensor};

/// These need the feature `numpy-writer`.
impl Tensor {
    /// Writes a `.npy` file [atomically](crate::io::AtomicFile), as `np.save` does.
    ///
    /// ```
    /// use core_tensor::{Tensor, TensorFile};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("logits.npy");
    /// Tensor::from(vec![0.5_f32, -0.5]).save_npy(&path)?;
    /// assert_eq!(TensorFile::open(&path)?.read("array")?.shape(), [2]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// NumPy lacks the dtype (bfloat16 and the 8-bit floats), or writing fails. What was at `path`
    /// is then untouched.
    pub fn save_npy(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |file| self.write_npy_to(file))
    }

    /// Writes the bytes of a `.npy` file to any destination, in row-major order.
    ///
    /// ```
    /// use core_tensor::{Tensor, TensorFile};
    ///
    /// let tensor = Tensor::from_vec([2, 2], vec![1_i32, 2, 3, 4])?;
    /// let mut bytes = Vec::new();
    /// tensor.write_npy_to(&mut bytes)?;
    /// assert!(TensorFile::from_bytes(bytes)?.read("array")?.is_identical(&tensor));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// NumPy lacks the dtype (bfloat16 and the 8-bit floats), or writing fails.
    pub fn write_npy_to(&self, mut writer: impl Write) -> Result<()> {
        writer.write_all(&header(self)?)?;
        self.for_each_block(&mut |bytes| Ok(writer.write_all(bytes)?))
    }
}

/// ndarray-npy has no element type for text or float16, so it writes only the header.
pub(super) fn header(tensor: &Tensor) -> Result<Vec<u8>> {
    let quoted = format!("'{}'", descr(tensor.dtype())?);
    let header = Header {
        type_descriptor: quoted.parse().map_err(Error::unsupported)?,
        layout: Layout::Standard,
        shape: tensor.shape().to_vec(),
    };
    header.to_bytes().map_err(Error::unsupported)
}

fn descr(dtype: DType) -> Result<String> {
    let kind = match dtype {
        DType::Bytes(width) => return Ok(format!("|S{width}")),
        DType::Unicode(width) => return Ok(format!("<U{width}")),
        DType::Bool => 'b',
        DType::U8 | DType::U16 | DType::U32 | DType::U64 => 'u',
        DType::I8 | DType::I16 | DType::I32 | DType::I64 => 'i',
        DType::F16 | DType::F32 | DType::F64 => 'f',
        DType::C64 | DType::C128 => 'c',
        _ => {
            return Err(Error::unsupported_dtype(format_args!(
                "NumPy has no dtype {dtype}; convert the tensor with `to_dtype`"
            )));
        }
    };
    let byte_order = if dtype.size() == 1 { '|' } else { '<' };
    Ok(format!("{byte_order}{kind}{}", dtype.size()))
}
