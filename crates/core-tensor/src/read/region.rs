//! The geometry of reading a box out of an array that is stored in boxes.

use crate::model::Layout;
use crate::{Error, Result, Shape};

/// The box of a row-major array that a layout selects. All fields go by the array's axes.
pub(super) struct Region {
    pub(super) start: Vec<usize>,
    pub(super) lengths: Vec<usize>,
    /// The strides of the layout's elements once they are packed in row-major order.
    target_strides: Vec<usize>,
}

/// What a region and a piece of the array have in common.
pub(super) struct Overlap {
    /// Its place in the piece's own storage.
    pub(super) source: Layout,
    /// Its place among the region's packed elements.
    pub(super) target: Layout,
}

impl Region {
    /// `part` has elements, and is the array's layout after narrowing it and reordering its axes.
    pub(super) fn of(part: &Layout, array: &Shape) -> Result<Self> {
        let no_box = || Error::unsupported("this view of a tensor in chunks cannot be read");
        let mut region = Self {
            start: array.unravel(part.offset()).ok_or_else(no_box)?,
            lengths: vec![1; array.len()],
            target_strides: vec![0; array.len()],
        };
        let packed = Layout::row_major(part.shape().clone());
        for (position, axis) in array_axes(part, array).into_iter().enumerate() {
            let len = part.shape()[position];
            if len > 1 {
                let fits = |&axis: &usize| region.start[axis] + len <= array[axis];
                let axis = axis.filter(fits).ok_or_else(no_box)?;
                region.lengths[axis] = len;
                region.target_strides[axis] = packed.strides()[position];
            }
        }
        Ok(region)
    }

    /// The overlap with the piece whose first element has the index `origin`, if there is any.
    pub(super) fn overlap(&self, origin: &[usize], piece: &Layout) -> Result<Option<Overlap>> {
        let mut lengths = Vec::new();
        let (mut source_offset, mut target_offset) = (piece.offset(), 0);
        for (axis, &origin) in origin.iter().enumerate() {
            let first = origin.max(self.start[axis]);
            let end = (origin + piece.shape()[axis]).min(self.start[axis] + self.lengths[axis]);
            if end <= first {
                return Ok(None);
            }
            lengths.push(end - first);
            source_offset += (first - origin) * piece.strides()[axis];
            target_offset += (first - self.start[axis]) * self.target_strides[axis];
        }
        let shape = Shape::try_from(lengths)?;
        let view = |strides: &[usize], offset| {
            Layout::view(shape.clone(), strides.to_vec(), offset, usize::MAX)
        };
        Ok(Some(Overlap {
            source: view(piece.strides(), source_offset)?,
            target: view(&self.target_strides, target_offset)?,
        }))
    }
}

/// For each axis of `part`, the axis of the row-major array along which it runs.
pub(super) fn array_axes(part: &Layout, array: &Shape) -> Vec<Option<usize>> {
    let whole = Layout::row_major(array.clone());
    let axis_of = |&stride: &usize| {
        (0..array.len()).find(|&axis| array[axis] > 1 && whole.strides()[axis] == stride)
    };
    part.strides().iter().map(axis_of).collect()
}

/// How many elements lie in the chunks that a row-major scan has begun and not yet finished.
pub(super) fn working_set(shape: &[usize], chunk: &[usize]) -> usize {
    let mut axes = shape.iter().zip(chunk).skip_while(|&(_, &len)| len == 1);
    let first = axes.next().map_or(1, |(_, &len)| len);
    axes.map(|(len, &chunk_len)| len.next_multiple_of(chunk_len))
        .fold(first, usize::saturating_mul)
}
