//! Where in its storage each element of a tensor lies.

use std::ops::Range;

use crate::{Error, Result, Shape};

/// A shape with strides and an offset, all counted in elements.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    shape: Shape,
    strides: Vec<usize>,
    offset: usize,
}

impl Layout {
    pub(crate) fn row_major(shape: Shape) -> Self {
        let mut strides = packed_strides(shape.iter().rev());
        strides.reverse();
        Self {
            shape,
            strides,
            offset: 0,
        }
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(crate) fn strides(&self) -> &[usize] {
        &self.strides
    }

    pub(crate) fn offset(&self) -> usize {
        self.offset
    }

    /// The elements of the storage, if the tensor is exactly those, in order.
    pub(crate) fn contiguous_range(&self) -> Option<Range<usize>> {
        let count = self.shape.element_count();
        if count == 0 {
            return Some(0..0);
        }
        let mut packed_stride = 1;
        for (&len, &stride) in self.shape.iter().zip(&self.strides).rev() {
            if len != 1 && stride != packed_stride {
                return None;
            }
            packed_stride *= len;
        }
        Some(self.offset..self.offset + count)
    }

    pub(crate) fn narrow(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        let len = self.shape.get(axis);
        if !len.is_some_and(|&len| range.start <= range.end && range.end <= len) {
            return Err(Error::invalid_argument(format_args!(
                "the shape {} has no range {range:?} on axis {axis}",
                self.shape
            )));
        }
        let mut lengths = self.shape.to_vec();
        lengths[axis] = range.len();
        let shape = Shape::of_existing(lengths);
        if shape.element_count() == 0 {
            return Ok(Self::row_major(shape));
        }
        Ok(Self {
            shape,
            strides: self.strides.clone(),
            offset: self.offset + range.start * self.strides[axis],
        })
    }

    /// The part that has `index` on the first axes, and `rows` on the next. Both lie in the shape.
    pub(crate) fn part(&self, index: &[usize], rows: Range<usize>) -> Self {
        let first = index.iter().chain([&rows.start]);
        let skipped: usize = first.zip(&self.strides).map(|(i, stride)| i * stride).sum();
        let mut lengths = self.shape[index.len()..].to_vec();
        if let Some(len) = lengths.first_mut() {
            *len = rows.len();
        }
        Self {
            shape: Shape::of_existing(lengths),
            strides: self.strides[index.len()..].to_vec(),
            offset: self.offset + skipped,
        }
    }

    pub(super) fn row_major_at(shape: Shape, offset: usize) -> Self {
        Self {
            offset,
            ..Self::row_major(shape)
        }
    }

    /// The layout whose axis `i` is this one's axis `order[i]`, if that is a permutation.
    pub(crate) fn permuted(&self, order: &[usize]) -> Option<Self> {
        let axes = self.shape.len();
        let is_permutation = order.len() == axes && (0..axes).all(|axis| order.contains(&axis));
        is_permutation.then(|| Self {
            shape: Shape::of_existing(order.iter().map(|&axis| self.shape[axis]).collect()),
            strides: order.iter().map(|&axis| self.strides[axis]).collect(),
            offset: self.offset,
        })
    }

    pub(super) fn transposed(&self) -> Self {
        Self {
            shape: Shape::of_existing(self.shape.iter().rev().copied().collect()),
            strides: self.strides.iter().rev().copied().collect(),
            offset: self.offset,
        }
    }
}

#[cfg(feature = "files")]
impl Layout {
    pub(crate) fn packed(shape: Shape, is_column_major: bool) -> Self {
        if !is_column_major {
            return Self::row_major(shape);
        }
        Self {
            strides: packed_strides(shape.iter()),
            shape,
            offset: 0,
        }
    }

    /// Without the axes of length 1.
    pub(crate) fn squeezed(&self) -> Self {
        let axes = self.shape.iter().zip(&self.strides);
        let (lengths, strides) = axes.filter(|&(&len, _)| len != 1).unzip();
        Self {
            shape: Shape::of_existing(lengths),
            strides,
            offset: self.offset,
        }
    }

    /// A view of a storage of `capacity` elements, which it must not leave.
    pub(crate) fn view(
        shape: Shape,
        strides: Vec<usize>,
        offset: usize,
        capacity: usize,
    ) -> Result<Self> {
        if strides.len() != shape.len() {
            return Err(Error::malformed(format_args!(
                "the shape {shape} has {} strides",
                strides.len()
            )));
        }
        if shape.element_count() == 0 {
            return Ok(Self::row_major(shape));
        }
        let mut axes = shape.iter().zip(&strides);
        let last = axes.try_fold(offset, |at, (len, &stride)| {
            at.checked_add((len - 1).checked_mul(stride)?)
        });
        if last.is_none_or(|last| last >= capacity) {
            return Err(Error::malformed(format_args!(
                "the view of shape {shape}, strides {strides:?} and offset {offset} \
                 leaves its storage of {capacity} elements"
            )));
        }
        Ok(Self {
            shape,
            strides,
            offset,
        })
    }
}

/// The strides of a packed tensor, given its lengths from the fastest axis to the slowest.
fn packed_strides<'a>(lengths: impl Iterator<Item = &'a usize>) -> Vec<usize> {
    lengths
        .scan(1, |stride, len| {
            Some(std::mem::replace(stride, *stride * len))
        })
        .collect()
}
