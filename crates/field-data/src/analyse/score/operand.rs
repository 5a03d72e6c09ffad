//! An array in memory or in a file, read a few fields at a time.

use std::ops::Range;

use core_tensor::{Error, Result, Shape};

use super::layout::{Fields, Layout};
use crate::model::shapes_fit;
use crate::read::StoredArray;
use crate::{ArrayPath, Tensor};

#[derive(Clone, Debug)]
pub(crate) enum Operand {
    Memory(Tensor),
    Stored(StoredArray),
}

impl Operand {
    pub(super) fn open(array: &ArrayPath) -> Result<Self> {
        let stored = array.open()?;
        stored.verify()?;
        Ok(Self::Stored(stored))
    }

    pub(crate) fn shape(&self) -> &[usize] {
        match self {
            Self::Memory(tensor) => tensor.shape(),
            Self::Stored(array) => array.shape(),
        }
    }

    pub(crate) fn stored(&self) -> Option<&StoredArray> {
        match self {
            Self::Memory(_) => None,
            Self::Stored(array) => Some(array),
        }
    }

    /// `name` says what this operand is.
    pub(crate) fn require_real(&self, name: &str) -> Result<()> {
        let dtype = match self {
            Self::Memory(tensor) => tensor.dtype(),
            Self::Stored(array) => array.dtype(),
        };
        if !dtype.is_real() {
            return Err(Error::invalid_argument(format_args!(
                "{name}: the dtype {dtype} is not a real number"
            )));
        }
        Ok(())
    }

    pub(crate) fn require_fit(&self, name: &str, target: &[usize]) -> Result<()> {
        if !shapes_fit(self.shape(), target) {
            return Err(Error::failed_check(format_args!(
                "the {name}'s shape {} does not fit the target's shape {}",
                Shape::new(self.shape())?,
                Shape::new(target)?
            )));
        }
        self.require_real(name)
    }

    /// The same array, ready for many calls of [`fields`](Self::fields).
    pub(super) fn for_blocks(&self) -> Result<Self> {
        Ok(match self {
            Self::Memory(tensor) => Self::Memory(tensor.contiguous()),
            Self::Stored(array) => Self::Stored(array.for_rows()?),
        })
    }

    /// The fields in a range of the elements, which holds whole slabs of a layout that fits.
    pub(super) fn fields(&self, layout: &Layout, elements: Range<usize>) -> Result<Fields> {
        layout.arrange(&self.elements(0, elements)?)
    }

    /// One field, read with as little else as the shape allows.
    #[cfg(feature = "plot")]
    pub(crate) fn field(&self, layout: &Layout, field: usize) -> Result<Vec<f64>> {
        if self.shape() != layout.shape() {
            let (slab, in_slab) = (layout.slab(), layout.slab() / layout.points());
            let first = field / in_slab * slab;
            return self
                .fields(layout, first..first + slab)?
                .values(field % in_slab);
        }
        let mut part = self.clone();
        for (axis, at) in layout.counting_axes().zip(layout.place(field)) {
            part = part.narrow(axis, at..at + 1)?;
        }
        Ok(part.read()?.to_f64()?.into_owned())
    }

    /// A range of the elements in row-major order. The axes before `axis` have length 1.
    fn elements(&self, axis: usize, range: Range<usize>) -> Result<Tensor> {
        let Some(later) = self.shape().get(axis + 1..) else {
            return self.read();
        };
        let row: usize = later.iter().product();
        let rows = range.start / row..range.end.div_ceil(row);
        let (part, start) = (self.narrow(axis, rows.clone())?, range.start % row);
        if rows.len() == 1 && range.len() < row {
            return part.elements(axis + 1, start..start + range.len());
        }
        part.read()?.view_at(start, &[range.len()])
    }

    fn narrow(&self, axis: usize, range: Range<usize>) -> Result<Self> {
        Ok(match self {
            Self::Memory(tensor) => Self::Memory(tensor.narrow(axis, range)?),
            Self::Stored(array) => Self::Stored(array.narrow(axis, range)?),
        })
    }

    fn read(&self) -> Result<Tensor> {
        Ok(match self {
            Self::Memory(tensor) => tensor.contiguous(),
            Self::Stored(array) => array.read()?.contiguous(),
        })
    }
}
