//! One side of a comparison: a file, or tensors in memory.

use std::collections::HashMap;

use crate::analyse::compare::Operand;
use crate::model::Layout;
use crate::{DType, Error, Result, Shape, StoredTensor, Tensor, TensorFile};

#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    File(&'a TensorFile),
    Memory(&'a NamedTensors),
}

#[derive(Default)]
pub(super) struct NamedTensors {
    order: Vec<String>,
    tensors: HashMap<String, Tensor>,
}

impl NamedTensors {
    pub(super) fn insert(&mut self, name: String, tensor: Tensor) -> Result<()> {
        if self.tensors.insert(name.clone(), tensor).is_some() {
            return Err(Error::invalid_argument(format_args!(
                "two tensors are named `{name}`"
            )));
        }
        self.order.push(name);
        Ok(())
    }
}

impl<'a> Side<'a> {
    pub(super) fn names_in_order(self) -> Vec<&'a str> {
        match self {
            Self::File(file) => file.names_in_order().collect(),
            Self::Memory(named) => named.order.iter().map(String::as_str).collect(),
        }
    }

    /// Values that cannot even be listed are no reason to withhold the verdict on the tensors.
    pub(super) fn left_out(self) -> Vec<(String, String)> {
        let Self::File(file) = self else {
            return Vec::new();
        };
        file.left_out().unwrap_or_else(|error| {
            let what = format!("values that cannot be listed: {}", error.message());
            vec![("*".to_owned(), what)]
        })
    }

    pub(super) fn open(self, name: &str) -> Result<Opened> {
        match self {
            Self::File(file) => file.get(name).map(Opened::Stored),
            Self::Memory(named) => Ok(Opened::Memory(named.tensors[name].clone())),
        }
    }

    pub(super) fn locate(self, error: Error) -> Error {
        match self {
            Self::File(file) => file.locate(error),
            Self::Memory(_) => error,
        }
    }
}

/// A tensor of either kind of side.
#[derive(Clone)]
pub(super) enum Opened {
    Stored(StoredTensor),
    Memory(Tensor),
}

impl Opened {
    pub(super) fn shape(&self) -> &Shape {
        self.layout().shape()
    }

    pub(super) fn byte_len(&self) -> u64 {
        (self.shape().element_count() as u64).saturating_mul(self.dtype().size() as u64)
    }

    /// Checks the checksum, and makes reading in blocks cheap.
    pub(super) fn verified(&self) -> Result<Self> {
        match self {
            Self::Stored(tensor) => {
                tensor.verify()?;
                tensor.for_scanning().map(Self::Stored)
            }
            Self::Memory(_) => Ok(self.clone()),
        }
    }

    /// With the last two axes swapped, if there are two.
    pub(super) fn transposed(&self) -> Option<Self> {
        let axes = self.shape().len();
        let mut order: Vec<usize> = (0..axes).collect();
        order.swap(axes.checked_sub(2)?, axes - 1);
        Some(self.with_layout(self.layout().permuted(&order)?))
    }

    /// Without the axes of length 1.
    pub(super) fn squeezed(&self) -> Self {
        self.with_layout(self.layout().squeezed())
    }

    fn with_layout(&self, layout: Layout) -> Self {
        match self {
            Self::Stored(tensor) => Self::Stored(tensor.with_layout(layout)),
            Self::Memory(tensor) => Self::Memory(tensor.with_layout(layout)),
        }
    }

    fn operand(&self) -> &dyn Operand {
        match self {
            Self::Stored(tensor) => tensor,
            Self::Memory(tensor) => tensor,
        }
    }
}

impl Operand for Opened {
    fn dtype(&self) -> DType {
        self.operand().dtype()
    }

    fn layout(&self) -> &Layout {
        self.operand().layout()
    }

    fn read_part<'a>(&'a self, part: &Layout, buffer: &'a mut Vec<u8>) -> Result<&'a [u8]> {
        self.operand().read_part(part, buffer)
    }
}
