//! A tensor that is still in its file.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Decoding, Elements, Source, Storage};
use crate::model::{Layout, StridedCopy, zeroed};
use crate::{DType, Element, Error, Result, Shape, Tensor};

/// More than any `.npy` header.
const MAX_HEADER_LEN: u64 = 1 << 20;

/// A tensor in a file, of which only the dtype and shape have been read.
/// [`TensorFile::get`](crate::TensorFile::get) returns one.
///
/// It is cheap to clone, keeps the file open, and can be read from many threads at once.
///
/// ```
/// let file = core_tensor::TensorFile::open("tests/fixtures/files/model.safetensors")?;
/// let weight = file.get("0.weight")?;
/// assert_eq!(weight.shape(), [2, 3]);
///
/// let last_column = weight.narrow(1, 2..3)?.read()?;
/// assert_eq!(*last_column.values::<f32>()?, [2.0, 5.0]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone)]
pub struct StoredTensor {
    name: Option<Arc<str>>,
    dtype: DType,
    layout: Layout,
    data: Data,
}

#[derive(Clone)]
enum Data {
    Stored(Stored),
    /// With the file that errors name.
    Assembled(Arc<dyn Elements>, Arc<Source>),
}

#[derive(Clone)]
struct Stored {
    storage: Arc<Storage>,
    /// The bytes of the storage before element 0.
    start: u64,
    decoding: Decoding,
}

impl StoredTensor {
    /// The caller has checked that the layout stays inside the storage.
    pub(crate) fn new(
        dtype: DType,
        layout: Layout,
        storage: Arc<Storage>,
        start: u64,
        decoding: Decoding,
    ) -> Self {
        Self {
            name: None,
            dtype,
            layout,
            data: Data::Stored(Stored {
                storage,
                start,
                decoding,
            }),
        }
    }

    pub(super) fn assembled(
        dtype: DType,
        layout: Layout,
        file: Arc<Source>,
        elements: impl Elements + 'static,
    ) -> Self {
        Self {
            name: None,
            dtype,
            layout,
            data: Data::Assembled(Arc::new(elements), file),
        }
    }

    pub(super) fn named_like(mut self, other: &Self) -> Self {
        self.name.clone_from(&other.name);
        self
    }

    pub(super) fn named(mut self, name: &str) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Returns the type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// Returns the lengths of the axes.
    pub fn shape(&self) -> &Shape {
        self.layout.shape()
    }

    /// Selects the elements in `range` along `axis`, without reading them. Reading the result reads
    /// only that part of the file, as far as its layout and compression allow.
    ///
    /// # Errors
    /// The axis or the range lies outside the shape.
    pub fn narrow(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        let layout = self
            .layout
            .narrow(axis, range)
            .map_err(|error| self.locate(error))?;
        Ok(self.with_layout(layout))
    }

    /// Reads the elements into a contiguous tensor.
    ///
    /// If the file has a checksum for exactly these elements, it is checked. For a part of a larger
    /// storage, call [`verify`](Self::verify).
    ///
    /// # Errors
    /// The data is damaged or cannot be read, or there is not enough memory.
    pub fn read(&self) -> Result<Tensor> {
        let read = || {
            let len = self.shape().byte_len(self.dtype)?;
            let mut bytes;
            if let Some(stored) = self.as_all_of_a_storage() {
                bytes = stored.storage.end(len)?;
                stored.decoding.apply(self.dtype, &mut bytes);
            } else {
                bytes = zeroed(len)?;
                self.read_checked(&mut bytes)?;
            }
            Tensor::from_bytes(self.dtype, self.shape(), bytes)
        };
        read().map_err(|error| self.locate(error))
    }

    /// Reads the elements into `out`, in row-major order, so that one buffer can serve many reads.
    /// Checksums are checked as by [`read`](Self::read).
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/model.safetensors")?;
    /// let mut row = [0.0_f32; 3];
    /// file.get("0.weight")?.narrow(0, 1..2)?.read_into(&mut row)?;
    /// assert_eq!(row, [3.0, 4.0, 5.0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data is damaged or cannot be read, the dtype is not that of `T`, or `out` does not have
    /// exactly one place for each element.
    pub fn read_into<T: Element>(&self, out: &mut [T]) -> Result<()> {
        let mut read = || {
            if self.dtype != T::DTYPE {
                return Err(self.dtype.is_not(T::DTYPE));
            }
            if out.len() != self.shape().element_count() {
                return Err(Error::invalid_argument(format_args!(
                    "the shape {} does not fit a buffer of {} elements",
                    self.shape(),
                    out.len()
                )));
            }
            if let Some(bytes) = T::slice_as_bytes_mut(out) {
                return self.read_checked(bytes);
            }
            let mut bytes = zeroed(size_of_val(out))?;
            self.read_checked(&mut bytes)?;
            out.copy_from_slice(&Tensor::from_bytes(self.dtype, self.shape(), bytes)?.values()?);
            Ok(())
        };
        read().map_err(|error| self.locate(error))
    }

    /// Returns whether the stored tensor has the dtype, the shape and every bit of `other`. Plainly
    /// stored data is compared as it is read, and takes no memory.
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/model.safetensors")?;
    /// assert!(file.get("0.bias")?.is_identical(&vec![0.0_f32, 1.0].into())?);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data is damaged or cannot be read. Damage may also show as a result of `false`.
    pub fn is_identical(&self, other: &Tensor) -> Result<bool> {
        if self.dtype != other.dtype() || self.shape() != other.shape() {
            return Ok(false);
        }
        match self.as_all_of_a_storage() {
            Some(stored) if !stored.decoding.changes(self.dtype) => {
                let is_identical = stored.storage.ends_with(&other.bytes());
                is_identical.map_err(|error| self.locate(error))
            }
            _ => Ok(self.read()?.is_identical(other)),
        }
    }

    /// Checks the checksum of the whole storage in which the tensor lies, if the file has one.
    /// The work is done in little memory, and once for all clones and parts. The chunks of an HDF5
    /// dataset are checked when they are read, and not here.
    ///
    /// ```
    /// // Reading a part does not check the archive's CRC, so check it once beforehand.
    /// let stored = core_tensor::TensorFile::open("tests/fixtures/files/dtypes.npz")?.get("i4")?;
    /// stored.verify()?;
    /// assert_eq!(*stored.narrow(0, 0..1)?.read()?.values::<i32>()?, [0, 1, 2]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data is damaged or cannot be read.
    pub fn verify(&self) -> Result<()> {
        let verdict = match &self.data {
            Data::Stored(stored) => stored.storage.verify(),
            Data::Assembled(elements, _) => elements.verify(),
        };
        verdict.map_err(|error| self.locate(error))
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// A view, whose layout must select from this tensor's elements.
    pub(crate) fn with_layout(&self, layout: Layout) -> Self {
        Self {
            name: self.name.clone(),
            dtype: self.dtype,
            layout,
            data: self.data.clone(),
        }
    }

    /// Reads a part of the layout in row-major order, without checking the whole storage.
    pub(crate) fn read_part_into(&self, part: &Layout, out: &mut [u8]) -> Result<()> {
        self.gather(part, out).map_err(|error| self.locate(error))
    }

    pub(crate) fn byte_len(&self) -> u64 {
        (self.shape().element_count() as u64).saturating_mul(self.dtype.size() as u64)
    }

    pub(super) fn source(&self) -> &Source {
        match &self.data {
            Data::Stored(stored) => stored.storage.source(),
            Data::Assembled(_, source) => source,
        }
    }

    /// The shape of the chunks that can only be read whole, if there are such.
    pub(super) fn chunk_shape(&self) -> Option<Vec<usize>> {
        match &self.data {
            Data::Stored(_) => None,
            Data::Assembled(elements, _) => elements.chunk_shape(&self.layout),
        }
    }

    pub(super) fn read_checked(&self, out: &mut [u8]) -> Result<()> {
        if let Some(stored) = self.as_all_of_a_storage() {
            stored.storage.read_end(out)?;
            stored.decoding.apply(self.dtype, out);
            return Ok(());
        }
        if let Data::Stored(stored) = &self.data
            && self.fills(stored)
        {
            stored.storage.verify()?;
        }
        self.gather(&self.layout, out)
    }

    fn fills(&self, stored: &Stored) -> bool {
        self.byte_len() >= stored.storage.len() - stored.start && stored.start <= MAX_HEADER_LEN
    }

    /// The storage, if the tensor is all of it, in order.
    fn as_all_of_a_storage(&self) -> Option<&Stored> {
        let Data::Stored(stored) = &self.data else {
            return None;
        };
        (self.fills(stored) && self.layout.contiguous_range().is_some()).then_some(stored)
    }

    fn gather(&self, part: &Layout, out: &mut [u8]) -> Result<()> {
        let stored = match &self.data {
            Data::Stored(stored) => stored,
            Data::Assembled(..) if out.is_empty() => return Ok(()),
            Data::Assembled(elements, _) => return elements.gather(part, out),
        };
        let read_at = |at, out: &mut [u8]| stored.storage.read_at(stored.start + at as u64, out);
        let copy = StridedCopy::new(part, self.dtype.size());
        copy.apply_in_windows(&read_at, out, &mut Vec::new())?;
        stored.decoding.apply(self.dtype, out);
        Ok(())
    }

    fn locate(&self, error: Error) -> Error {
        let error = self.source().locate(error);
        match &self.name {
            Some(name) => error.context(format_args!("tensor `{name}`")),
            None => error,
        }
    }
}

impl fmt::Debug for StoredTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredTensor")
            .field("dtype", &self.dtype)
            .field("shape", self.shape())
            .finish_non_exhaustive()
    }
}
