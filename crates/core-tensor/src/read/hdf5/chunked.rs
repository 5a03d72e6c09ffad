//! Reads any box of a dataset that is stored as a grid of chunks.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hdf5_pure::Chunk;

use super::filters::Pipeline;
use super::library::damaged;
use crate::model::{Layout, StridedCopy, zeroed};
use crate::read::npy::Descr;
use crate::read::recent::Recent;
use crate::read::region::{Overlap, Region, array_axes, working_set};
use crate::read::rows::MAX_WORKING_SET;
use crate::read::{Decoding, Elements, Source};
use crate::support::{Limit, try_map};
use crate::{Error, Position, Result, Shape};

const CHUNKS: Limit = Limit::new(1 << 24, "chunks in an HDF5 dataset");
/// The format's own limit.
const CHUNK_BYTES: Limit = Limit::new(u32::MAX as usize, "bytes in an HDF5 chunk");
/// Elements that were never written take no room in the file.
const FREE_GAP_BYTES: u64 = 1 << 30;
const GAP_BYTES_PER_FILE_BYTE: u64 = 1000;
/// Of a larger chunk without filters, only what is wanted is read.
const MAX_READ_WHOLE: usize = 1 << 20;

pub(super) struct Chunked {
    source: Arc<Source>,
    descr: Descr,
    shape: Shape,
    /// The elements of one chunk. Those at the edges are as large as the others.
    chunk: Layout,
    chunk_len: usize,
    /// How many chunks lie along each axis.
    grid: Layout,
    pipeline: Pipeline,
    /// By number in the grid. Chunks that were never written are absent.
    places: HashMap<usize, Place>,
    /// One little-endian element, which stands for those of absent chunks.
    fill: Vec<u8>,
    /// The chunks of which a part was read, since the rest is likely to be next.
    begun: Recent<usize, Arc<OnceLock<Result<Vec<u8>>>>>,
}

struct Place {
    stored: Range<u64>,
    /// A bit for each filter that was not applied to this chunk.
    skipped_filters: u32,
}

impl Chunked {
    pub(super) fn new(
        source: Arc<Source>,
        descr: Descr,
        shape: Shape,
        chunk: Shape,
        pipeline: Pipeline,
    ) -> Result<Self> {
        if chunk.len() != shape.len() || chunk.element_count() == 0 {
            return Err(damaged("chunk shape"));
        }
        let counts = shape.iter().zip(&*chunk).map(|(len, &by)| len.div_ceil(by));
        let grid = Shape::try_from(Vec::from_iter(counts))?;
        CHUNKS.check(grid.element_count())?;
        Ok(Self {
            begun: Recent::new(cache_len(&shape, &chunk, descr.dtype.size())),
            chunk_len: chunk.byte_len(descr.dtype)?,
            chunk: Layout::row_major(chunk),
            grid: Layout::row_major(grid),
            places: HashMap::new(),
            fill: Vec::new(),
            source,
            descr,
            shape,
            pipeline,
        })
    }

    pub(super) fn place(&mut self, chunks: &[Chunk]) -> Result<()> {
        CHUNK_BYTES.check(self.chunk_len)?;
        let mut total = 0_u64;
        for chunk in chunks {
            let place = Place {
                stored: self.source.range(chunk.address, chunk.storage_size)?,
                skipped_filters: chunk.filter_mask,
            };
            // Chunks that overlap would multiply the data.
            total += chunk.storage_size;
            let is_repeated = match self.number_at(&chunk.offset)? {
                Some(number) => self.places.insert(number, place).is_some(),
                None => false,
            };
            if is_repeated || total > self.source.len() {
                return Err(damaged("index of chunks"));
            }
        }
        Ok(())
    }

    pub(super) fn has_gaps(&self) -> bool {
        self.places.len() < self.grid.shape().element_count()
    }

    /// Sets the value of the elements that were never written. `None` means zeros.
    pub(super) fn fill_gaps(&mut self, value: Option<Vec<u8>>) -> Result<()> {
        let written = self.places.len().saturating_mul(self.chunk_len);
        let gaps = self
            .shape
            .byte_len(self.descr.dtype)?
            .saturating_sub(written);
        let allowance = self.source.len().saturating_mul(GAP_BYTES_PER_FILE_BYTE);
        let limit = allowance.saturating_add(FREE_GAP_BYTES);
        if gaps as u64 > limit {
            return Err(Error::limit_exceeded(format_args!(
                "{gaps} bytes of the dataset were never written, \
                 above the limit of {limit} for a file of this size"
            )));
        }
        self.fill = value.map_or_else(|| zeroed(self.descr.dtype.size()), Ok)?;
        Ok(())
    }

    /// The number of the chunk that begins at `origin`. `None` if the dataset has shrunk past it.
    fn number_at(&self, origin: &[u64]) -> Result<Option<usize>> {
        let mut number = 0;
        for (axis, &len) in self.chunk.shape().iter().enumerate() {
            let first = origin.get(axis).filter(|&&first| first % len as u64 == 0);
            let first = *first.ok_or_else(|| damaged("index of chunks"))?;
            if first >= self.shape[axis] as u64 {
                return Ok(None);
            }
            number += first as usize / len * self.grid.strides()[axis];
        }
        Ok(Some(number))
    }

    fn is_read_whole(&self) -> bool {
        !self.pipeline.is_empty() || self.chunk_len <= MAX_READ_WHOLE
    }

    /// Copies what the chunk at `index` of the grid has of the region.
    fn copy_chunk(&self, index: &[usize], region: &Region, out: &Mutex<&mut [u8]>) -> Result<()> {
        let origin = Vec::from_iter(
            index
                .iter()
                .zip(&**self.chunk.shape())
                .map(|(i, by)| i * by),
        );
        let Some(Overlap { source, target }) = region.overlap(&origin, &self.chunk)? else {
            return Ok(());
        };
        let paste = |bytes: &[u8], from: &Layout| {
            let copy = StridedCopy::between(from, &target, self.descr.dtype.size());
            copy.apply(
                bytes,
                &mut out.lock().unwrap_or_else(PoisonError::into_inner),
            );
        };
        let number = index
            .iter()
            .zip(self.grid.strides())
            .map(|(i, by)| i * by)
            .sum();
        let wanted = source.shape().clone();
        let Some(place) = self.places.get(&number) else {
            paste(
                &self.fill,
                &Layout::view(wanted, vec![0; index.len()], 0, 1)?,
            );
            return Ok(());
        };
        let is_all_wanted = (0..index.len()).all(|axis| {
            wanted[axis] == self.chunk.shape()[axis].min(self.shape[axis] - origin[axis])
        });
        if !self.is_read_whole() {
            paste(&self.read_part(place, &source)?, &Layout::row_major(wanted));
        } else if is_all_wanted {
            paste(&self.read_whole(place)?, &source);
        } else {
            let cell = self
                .begun
                .share(number, Arc::default(), self.chunk_len as u64);
            let bytes = cell.get_or_init(|| self.read_whole(place));
            paste(bytes.as_ref().map_err(Error::clone)?, &source);
        }
        Ok(())
    }

    fn read_whole(&self, place: &Place) -> Result<Vec<u8>> {
        let Range { start, end } = place.stored;
        let stored = self.source.bytes(start, end - start)?.into_owned();
        let bytes = self
            .pipeline
            .undo(stored, place.skipped_filters, self.chunk_len);
        let bytes = bytes.map_err(|error| error.with_position(Position::Byte(start)))?;
        Ok(self.decoded(bytes))
    }

    fn read_part(&self, place: &Place, part: &Layout) -> Result<Vec<u8>> {
        let Range { start, end } = place.stored;
        if end - start != self.chunk_len as u64 {
            return Err(damaged("chunk").with_position(Position::Byte(start)));
        }
        let mut bytes = zeroed(part.shape().byte_len(self.descr.dtype)?)?;
        let read_at = |at: usize, out: &mut [u8]| self.source.read_at(start + at as u64, out);
        let copy = StridedCopy::new(part, self.descr.dtype.size());
        copy.apply_in_windows(&read_at, &mut bytes, &mut Vec::new())?;
        Ok(self.decoded(bytes))
    }

    fn decoded(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        Decoding::big_endian(self.descr.is_big_endian).apply(self.descr.dtype, &mut bytes);
        bytes
    }
}

impl Elements for Chunked {
    fn gather(&self, part: &Layout, out: &mut [u8]) -> Result<()> {
        let region = Region::of(part, &self.shape)?;
        let (mut first, mut counts) = (Vec::new(), Vec::new());
        for (axis, &len) in self.chunk.shape().iter().enumerate() {
            let (start, end) = (
                region.start[axis],
                region.start[axis] + region.lengths[axis],
            );
            first.push(start / len);
            counts.push(end.div_ceil(len) - start / len);
        }
        let touched = Shape::try_from(counts)?;
        let out = Mutex::new(out);
        let copy = |position| {
            let mut index = touched.unravel(position).unwrap_or_default();
            index
                .iter_mut()
                .zip(&first)
                .for_each(|(i, first)| *i += first);
            self.copy_chunk(&index, &region, &out)
        };
        match touched.element_count() {
            1 => copy(0),
            count => try_map(0..count, copy).map(drop),
        }
    }

    fn verify(&self) -> Result<()> {
        Ok(())
    }

    fn chunk_shape(&self, part: &Layout) -> Option<Vec<usize>> {
        let axes = array_axes(part, &self.shape)
            .into_iter()
            .zip(&**part.shape());
        let chunk_len = |(axis, &len): (Option<usize>, &usize)| {
            axis.map_or(1, |axis| self.chunk.shape()[axis].min(len.max(1)))
        };
        self.is_read_whole().then(|| axes.map(chunk_len).collect())
    }
}

/// Room for each thread to scan the dataset, in its own order of axes or in MATLAB's.
fn cache_len(shape: &[usize], chunk: &[usize], element_size: usize) -> u64 {
    let reversed = |lengths: &[usize]| Vec::from_iter(lengths.iter().rev().copied());
    let by_rows = working_set(shape, chunk).saturating_mul(element_size);
    let by_columns = working_set(&reversed(shape), &reversed(chunk)).saturating_mul(element_size);
    let mut for_one = by_rows.min(4 * MAX_WORKING_SET);
    if by_columns <= MAX_WORKING_SET {
        for_one = for_one.max(by_columns);
    }
    for_one as u64 * (rayon::current_num_threads() as u64 + 1)
}
