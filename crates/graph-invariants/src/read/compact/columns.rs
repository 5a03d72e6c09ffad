//! The columns of a block, from which the graphs take their attributes in turn.

use std::vec;

use core_tensor::{Error, Result, Tensor};

use super::unpack::unpack_column;
use crate::model::compact::block::{BLOCK_TENSORS, Column, StreamReader, TensorColumn};
use crate::model::{Attribute, StoredValue, Tree, check_total_bytes};

pub(super) struct Columns(Vec<Items>);

/// What is left of one column.
enum Items {
    Tensors(Tensors),
    Values(vec::IntoIter<StoredValue>),
    Nested(vec::IntoIter<Tree<usize>>),
}

struct Tensors {
    shapes: Shapes,
    /// The elements of all tensors, one after another.
    elements: Tensor,
    start: usize,
}

/// Gives the shape of each tensor of a column in turn.
#[derive(Clone)]
struct Shapes {
    left: usize,
    shape: Vec<usize>,
    varying_axes: Vec<usize>,
    lengths: vec::IntoIter<usize>,
}

impl Columns {
    pub(super) fn read(columns: Vec<Column>, streams: &mut StreamReader<'_>) -> Result<Self> {
        let (mut tensors, mut bytes) = (0_usize, 0_u64);
        let mut read = |column: TensorColumn| -> Result<Tensors> {
            tensors = tensors.saturating_add(column.count);
            BLOCK_TENSORS.check(tensors)?;
            let shapes = Shapes::new(&column)?;
            let sizes = shapes.clone().sizes();
            let len = sizes.iter().copied().fold(0, usize::saturating_add);
            bytes = bytes.saturating_add(len.saturating_mul(column.dtype.size()) as u64);
            check_total_bytes([bytes].into_iter())?;

            let elements = unpack_column(&column.data, column.dtype, &sizes, streams)?;
            Ok(Tensors {
                shapes,
                elements: Tensor::from_bytes(column.dtype, [len], elements)?,
                start: 0,
            })
        };
        let items = |column| match column {
            Column::Tensors(column) => read(column).map(Items::Tensors),
            Column::Values(values) => Ok(Items::Values(values.into_iter())),
            Column::Nested(trees) => Ok(Items::Nested(trees.into_iter())),
        };
        columns
            .into_iter()
            .map(items)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub(super) fn next(&mut self, column: usize) -> Result<Attribute> {
        match self.0.get_mut(column) {
            Some(Items::Values(values)) => {
                let value = values.next().ok_or_else(exhausted)?;
                Ok(value.to_value().into())
            }
            Some(Items::Nested(trees)) => {
                let tree = trees.next().ok_or_else(exhausted)?;
                let tree = tree.try_map(&mut |&column| self.next_tensor(column))?;
                Ok(Attribute::from_tree(tree))
            }
            _ => self.next_tensor(column).map(Attribute::Tensor),
        }
    }

    fn next_tensor(&mut self, column: usize) -> Result<Tensor> {
        let Some(Items::Tensors(tensors)) = self.0.get_mut(column) else {
            return Err(exhausted());
        };
        let shape = tensors.shapes.advance().ok_or_else(exhausted)?;
        let tensor = tensors.elements.view_at(tensors.start, shape)?;
        tensors.start += tensor.len();
        Ok(tensor)
    }
}

impl Shapes {
    fn new(column: &TensorColumn) -> Result<Self> {
        let axes = 0..column.shape.len();
        let varying_axes: Vec<_> = axes.filter(|&axis| column.shape[axis].is_none()).collect();
        let shape: Vec<_> = column
            .shape
            .iter()
            .map(|length| length.unwrap_or(0))
            .collect();
        core_tensor::Shape::new(&shape)?;
        if column.lengths.len() != column.count * varying_axes.len() {
            return Err(Error::malformed(
                "a column lacks the lengths of its tensors",
            ));
        }
        Ok(Self {
            left: column.count,
            shape,
            varying_axes,
            lengths: column.lengths.clone().into_iter(),
        })
    }

    fn advance(&mut self) -> Option<&[usize]> {
        self.left = self.left.checked_sub(1)?;
        for &axis in &self.varying_axes {
            self.shape[axis] = self.lengths.next()?;
        }
        Some(&self.shape)
    }

    /// The number of elements of each tensor.
    fn sizes(mut self) -> Vec<usize> {
        let size = |shape: &[usize]| shape.iter().copied().fold(1, usize::saturating_mul);
        std::iter::from_fn(|| self.advance().map(size)).collect()
    }
}

fn exhausted() -> Error {
    Error::malformed("a graph needs an item that its column does not have")
}
