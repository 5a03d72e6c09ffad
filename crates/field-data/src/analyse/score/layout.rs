//! An array seen as fields: some axes form a field's grid, and the others count the fields.

use core_tensor::{DType, Element, Error, Result};
use serde::Serialize;

use crate::Tensor;

/// How many points of each field are moved at a time, so that their source stays in the cache.
const TILE: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Layout {
    shape: Vec<usize>,
    /// In rising order.
    grid_axes: Vec<usize>,
}

impl Layout {
    /// Without `grid_axes`, the grid is every axis but the first and those of `counting`. A vector
    /// is one field.
    pub(crate) fn new(
        shape: &[usize],
        grid_axes: Option<&[isize]>,
        counting: &[usize],
    ) -> Result<Self> {
        let mut grid_axes: Vec<usize> = match grid_axes {
            Some([]) => return Err(Error::invalid_argument("a grid needs at least one axis")),
            Some(axes) => axes
                .iter()
                .map(|&axis| axis_of(shape, axis))
                .collect::<Result<_>>()?,
            None => (usize::from(shape.len() > 1)..shape.len())
                .filter(|axis| !counting.contains(axis))
                .collect(),
        };
        grid_axes.sort_unstable();
        let named = [&grid_axes[..], counting].concat();
        let is_repeated = |axis: &usize| named.iter().filter(|&other| other == axis).count() > 1;
        if let Some(axis) = (0..shape.len()).find(is_repeated) {
            return Err(Error::invalid_argument(format_args!(
                "axis {axis} of the shape {shape:?} is named twice"
            )));
        }
        Ok(Self {
            shape: shape.to_vec(),
            grid_axes,
        })
    }

    /// The same axes, of which those that are not `kept` have length 1.
    pub(super) fn keeping(&self, kept: impl Fn(usize) -> bool) -> Self {
        let length = |(axis, &len)| if kept(axis) { len } else { 1 };
        Self {
            shape: self.shape.iter().enumerate().map(length).collect(),
            grid_axes: self.grid_axes.clone(),
        }
    }

    pub(crate) fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub(super) fn grid_axes(&self) -> &[usize] {
        &self.grid_axes
    }

    pub(crate) fn counting_axes(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.shape.len()).filter(|axis| !self.grid_axes.contains(axis))
    }

    /// The shape of a field, without its axes of length 1.
    pub(crate) fn grid(&self) -> Vec<usize> {
        let lengths = self.grid_axes.iter().map(|&axis| self.shape[axis]);
        lengths.filter(|&len| len != 1).collect()
    }

    pub(super) fn points(&self) -> usize {
        self.grid_axes
            .iter()
            .map(|&axis| self.shape[axis])
            .product()
    }

    pub(crate) fn count(&self) -> usize {
        self.counting_axes().map(|axis| self.shape[axis]).product()
    }

    /// By how much a field's number grows with each step along a counting axis.
    pub(super) fn stride(&self, axis: usize) -> usize {
        let later = self.counting_axes().filter(|&other| other > axis);
        later.map(|other| self.shape[other]).product()
    }

    /// Where a field lies along a counting axis.
    pub(super) fn coordinate(&self, field: usize, axis: usize) -> usize {
        field / self.stride(axis) % self.shape[axis]
    }

    /// Where a field lies along each counting axis.
    pub(crate) fn place(&self, field: usize) -> Vec<usize> {
        let coordinate = |axis| self.coordinate(field, axis);
        self.counting_axes().map(coordinate).collect()
    }

    /// The number of the field at `place`. An axis of length 1 serves for any coordinate.
    pub(crate) fn field_at(&self, place: &[usize]) -> usize {
        let lengths = self.counting_axes().map(|axis| self.shape[axis]);
        lengths
            .zip(place)
            .fold(0, |field, (len, at)| field * len + at % len)
    }

    /// The shortest run of elements that holds only whole fields. The array is a row of such slabs.
    pub(super) fn slab(&self) -> usize {
        self.shape[self.slab_axis()..].iter().product()
    }

    fn slab_axis(&self) -> usize {
        let first = self.grid_axes.iter().find(|&&axis| self.shape[axis] != 1);
        first.copied().unwrap_or(self.shape.len())
    }

    /// Turns whole slabs into a run of fields, each with its points together.
    pub(super) fn arrange(&self, slabs: &Tensor) -> Result<Fields> {
        let points = self.points();
        let values = match slabs.dtype() {
            _ if self.slab() == points => slabs.contiguous(),
            DType::F32 => self.gathered(&slabs.to_f32()?),
            _ => self.gathered(&slabs.to_f64()?),
        };
        Ok(Fields { values, points })
    }

    fn gathered<T: Element + Copy>(&self, slabs: &[T]) -> Tensor {
        let (starts, offsets) = (self.offsets(false), self.offsets(true));
        let mut fields = slabs.to_vec();
        for (slab, fields) in slabs
            .chunks(self.slab())
            .zip(fields.chunks_mut(self.slab()))
        {
            for (tile, tile_offsets) in offsets.chunks(TILE).enumerate() {
                for (field, start) in fields.chunks_mut(offsets.len()).zip(&starts) {
                    for (slot, offset) in field[tile * TILE..].iter_mut().zip(tile_offsets) {
                        *slot = slab[start + offset];
                    }
                }
            }
        }
        fields.into()
    }

    /// The offsets in a slab of all steps along the grid's axes, or along the others.
    fn offsets(&self, of_grid: bool) -> Vec<usize> {
        let mut offsets = vec![0];
        for axis in self.slab_axis()..self.shape.len() {
            if self.grid_axes.contains(&axis) == of_grid {
                let stride: usize = self.shape[axis + 1..].iter().product();
                let steps = |start| (0..self.shape[axis]).map(move |at| start + at * stride);
                offsets = offsets.into_iter().flat_map(steps).collect();
            }
        }
        offsets
    }
}

/// An axis as NumPy counts it: a negative one from the end.
pub(super) fn axis_of(shape: &[usize], axis: isize) -> Result<usize> {
    let start = if axis < 0 { shape.len() } else { 0 };
    let found = start
        .checked_add_signed(axis)
        .filter(|&at| at < shape.len());
    found.ok_or_else(|| {
        Error::invalid_argument(format_args!("the shape {shape:?} has no axis {axis}"))
    })
}

/// Consecutive fields in memory.
pub(super) struct Fields {
    values: Tensor,
    points: usize,
}

impl Fields {
    pub(super) fn values(&self, field: usize) -> Result<Vec<f64>> {
        let values = self.values.view_at(field * self.points, &[self.points])?;
        Ok(values.to_f64()?.into_owned())
    }
}
