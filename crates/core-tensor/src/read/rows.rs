//! Makes a tensor's rows cheap to read, however its file has them.

use std::io::{Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::pieces::Pieces;
use super::region::working_set;
use super::{Decoding, Source, Storage, StoredTensor};
use crate::model::{Layout, zeroed};
use crate::support::{temporary_error, temporary_file, try_map};
use crate::{Result, Shape};

/// How many bytes of chunks a reader may hold open while it goes through their rows.
pub(super) const MAX_WORKING_SET: usize = 16 << 20;
/// A block of rows is one read for each column, which is cheap for few columns.
const FEW_COLUMNS: usize = 64;
const MAX_COPY_IN_MEMORY: u64 = 32 << 20;
/// A larger copy is made in about this many tiles. More would mean more reads for each row.
const TILES: u64 = 256;
const MIN_TILE_BYTES: u64 = 4 << 20;
const MAX_TILE_BYTES: u64 = 64 << 20;

impl StoredTensor {
    /// The same tensor, ready for reading many ranges of rows, which are the indices of its first
    /// axis.
    ///
    /// For most tensors this is a clone. If each row is scattered over the file, as in a MATLAB
    /// array, a Fortran-ordered `.npy` or HDF5 chunks that span very many rows, the data is
    /// rearranged once: in memory up to 32 MiB, and beyond that in a temporary file.
    ///
    /// ```
    /// use core_tensor::TensorFile;
    ///
    /// let file = TensorFile::open("tests/fixtures/files/dtypes_big_fortran_deflated.npz")?;
    /// let stack = file.get("f4")?.for_rows()?;
    /// let mut row = [0.0_f32; 3];
    /// stack.narrow(0, 1..2)?.read_into(&mut row)?;
    /// assert_eq!(row, [3.0, 4.0, 5.0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data is damaged or cannot be read, or `TMPDIR` cannot hold the copy.
    #[doc(hidden)]
    pub fn for_rows(&self) -> Result<Self> {
        let is_scattered = match self.chunk_shape() {
            Some(chunk) => self.chunk_rows() > 1 && self.overflows_the_cache(&chunk),
            None => self.has_many_columns_apart(),
        };
        self.rearranged_if(is_scattered)
    }

    /// How many rows the file compresses together, or 1. Reading ranges of rows that begin and end
    /// at multiples of this inflates each chunk once, and keeps none in memory.
    #[doc(hidden)]
    pub fn chunk_rows(&self) -> usize {
        let rows = self.chunk_shape().and_then(|chunk| chunk.first().copied());
        rows.unwrap_or(1)
    }

    /// The same tensor, ready for being read in small row-major blocks.
    pub(crate) fn for_scanning(&self) -> Result<Self> {
        let chunk = self.chunk_shape();
        self.rearranged_if(chunk.is_some_and(|chunk| self.overflows_the_cache(&chunk)))
    }

    fn overflows_the_cache(&self, chunk: &[usize]) -> bool {
        working_set(self.shape(), chunk) > MAX_WORKING_SET / self.dtype().size()
    }

    fn has_many_columns_apart(&self) -> bool {
        let mut axes = self.shape().iter().zip(self.layout().strides());
        let Some((&rows @ 2.., &row_stride @ 1..)) = axes.next() else {
            return false;
        };
        self.shape().element_count() / rows > FEW_COLUMNS
            && axes.any(|(&len, &stride)| len > 1 && stride > row_stride)
    }

    fn rearranged_if(&self, is_needed: bool) -> Result<Self> {
        if !is_needed || self.byte_len() == 0 {
            return Ok(self.clone());
        }
        // The copy has no checksum.
        self.verify()?;
        let copy = if self.byte_len() <= MAX_COPY_IN_MEMORY {
            let source = Source::from_bytes(self.packed_bytes()?).with_path(self.source().path());
            self.packed_in(&Arc::new(source), 0)
        } else {
            self.copy_in_tiles()?
        };
        Ok(copy.named_like(self))
    }

    /// Each tile is cheap to read from the original, and is row-major in the copy.
    fn copy_in_tiles(&self) -> Result<Self> {
        let tile = self.tile_shape();
        let counts = self.shape().iter().zip(&tile);
        let grid = Shape::new(Vec::from_iter(counts.map(|(len, &by)| len.div_ceil(by))))?;
        let file = Mutex::new(temporary_file()?);
        let written = try_map(0..grid.element_count(), |number| -> Result<_> {
            let mut origin = grid.unravel(number).unwrap_or_default();
            let mut part = self.clone();
            for (axis, first) in origin.iter_mut().enumerate() {
                *first *= tile[axis];
                part = part.narrow(axis, *first..self.shape()[axis].min(*first + tile[axis]))?;
            }
            let bytes = part.packed_bytes()?;
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            let start = file.stream_position().map_err(temporary_error)?;
            file.write_all(&bytes).map_err(temporary_error)?;
            Ok((origin, part, start))
        })?;

        let file = file.into_inner().unwrap_or_else(PoisonError::into_inner);
        let source = Source::from_file(file, self.byte_len()).with_path(self.source().path());
        let source = Arc::new(source);
        let tiles = written.into_iter();
        let pieces = Pieces {
            shape: self.shape().clone(),
            pieces: Vec::from_iter(
                tiles.map(|(at, part, start)| (at, part.packed_in(&source, start))),
            ),
        };
        let layout = Layout::row_major(self.shape().clone());
        Ok(Self::assembled(self.dtype(), layout, source, pieces))
    }

    /// Whole chunks, or single elements, taken along the axes that are fastest in the file.
    fn tile_shape(&self) -> Vec<usize> {
        let bytes = (self.byte_len() / TILES).clamp(MIN_TILE_BYTES, MAX_TILE_BYTES);
        let elements = bytes as usize / self.dtype().size();
        let shape = self.shape();
        let mut tile = self.chunk_shape().unwrap_or_else(|| vec![1; shape.len()]);
        let mut axes = Vec::from_iter(0..shape.len());
        axes.sort_by_key(|&axis| self.layout().strides()[axis]);
        for axis in axes {
            let fitting = (elements / tile.iter().product::<usize>()).max(1);
            tile[axis] = shape[axis].min(tile[axis] * fitting);
        }
        tile
    }

    fn packed_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = zeroed(self.shape().byte_len(self.dtype())?)?;
        self.read_part_into(self.layout(), &mut bytes)?;
        Ok(bytes)
    }

    /// This tensor, from the copy of its packed bytes that begins at `start`.
    fn packed_in(&self, source: &Arc<Source>, start: u64) -> Self {
        let storage = Storage::plain(Arc::clone(source), start..start + self.byte_len(), None);
        let layout = Layout::row_major(self.shape().clone());
        Self::new(
            self.dtype(),
            layout,
            Arc::new(storage),
            0,
            Decoding::default(),
        )
    }
}
