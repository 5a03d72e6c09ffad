//! The tensors in a pickle, of every kind: dense, sparse, and NumPy's arrays of numbers or text.

use core_tensor::torch::Value;
use core_tensor::{DType, Error, Result, StoredTensor, Tensor};

use super::collection::{Collection, is_set, sizes};
use super::source::Reading;
use crate::model::{Sparse, Tree, tensor_bytes};

/// A tensor that has been found in the file, and mostly not yet read.
#[derive(Clone, Debug)]
pub(super) enum Leaf {
    Stored(StoredTensor),
    Read(Tensor),
}

impl Leaf {
    /// What a value holds, if it is a tensor or an array of any kind.
    pub(super) fn find(value: Value<'_>) -> Result<Option<Tree<Self>>> {
        let class = value.class_name().unwrap_or_default();
        match class {
            "torch._utils._rebuild_sparse_tensor" => return torch_layout(value).map(Some),
            "torch_sparse.tensor.SparseTensor" => return torch_sparse(value).map(Some),
            _ => {}
        }
        let is_numpy = class.starts_with("numpy.");
        Ok(match value.tensor()? {
            Some(array) if is_numpy => Some(Tree::Numpy(Self::Stored(array))),
            Some(tensor) => Some(Tree::Tensor(Self::Stored(tensor))),
            None if is_numpy => text_array(value).map(Self::Read).map(Tree::Numpy),
            None => None,
        })
    }

    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Stored(tensor) => tensor_bytes(tensor.dtype(), tensor.shape()),
            Self::Read(tensor) => tensor_bytes(tensor.dtype(), tensor.shape()),
        }
    }

    /// `hint` is a tensor that this one probably equals.
    pub(super) fn read(&self, reading: Reading<'_>, hint: Option<&Tensor>) -> Result<Tensor> {
        let stored = match self {
            Self::Stored(stored) => stored,
            Self::Read(tensor) => return Ok(tensor.clone()),
        };
        let tensor = match hint {
            Some(hint) if stored.is_identical(hint)? => hint.clone(),
            _ => stored.read()?,
        };
        if reading.is_thorough {
            stored.verify()?;
        }
        Ok(tensor)
    }
}

/// torch saves the layout, and a tuple of the parts, the shape, and whether it is coalesced.
fn torch_layout(tensor: Value<'_>) -> Result<Tree<Leaf>> {
    let argument = |place| tensor.arguments()?.item(place);
    let layout = argument(0).and_then(|layout| layout.arguments()?.item(0)?.as_str());
    let layout = layout
        .and_then(|name| name.strip_prefix("torch."))
        .ok_or_else(damaged)?;
    let names: &[&str] = match layout {
        "sparse_coo" => &["indices", "values"],
        "sparse_csr" | "sparse_bsr" => &["crow_indices", "col_indices", "values"],
        "sparse_csc" | "sparse_bsc" => &["ccol_indices", "row_indices", "values"],
        _ => {
            return Err(Error::unsupported(format_args!(
                "the layout {layout} cannot be decoded"
            )));
        }
    };
    let data = argument(1).ok_or_else(damaged)?;
    let parts = names
        .iter()
        .zip(0..)
        .map(|(name, place)| part(name, data.expect_item(place)?));
    Ok(Tree::Sparse(Sparse {
        layout: layout.to_owned(),
        shape: data.item(names.len()).and_then(sizes).ok_or_else(damaged)?,
        coalesced: data.item(names.len() + 1).and_then(Value::as_bool) == Some(true),
        parts: parts.collect::<Result<_>>()?,
    }))
}

/// The rest of a `SparseTensor`'s storage is caches.
fn torch_sparse(tensor: Value<'_>) -> Result<Tree<Leaf>> {
    let storage = tensor
        .state()
        .and_then(|state| state.get("storage")?.state());
    let storage = storage.ok_or_else(damaged)?;
    let parts = ["row", "rowptr", "col", "value"]
        .into_iter()
        .filter_map(|name| {
            let value = storage.get(&format!("_{name}")).filter(is_set)?;
            Some(part(name, value))
        });
    Ok(Tree::Sparse(Sparse {
        layout: "torch_sparse".to_owned(),
        shape: storage
            .get("_sparse_sizes")
            .and_then(sizes)
            .ok_or_else(damaged)?,
        coalesced: false,
        parts: parts.collect::<Result<_>>()?,
    }))
}

fn part(name: &str, value: Value<'_>) -> Result<(String, Leaf)> {
    let tensor = value.tensor()?.ok_or_else(damaged)?;
    Ok((name.to_owned(), Leaf::Stored(tensor)))
}

fn damaged() -> Error {
    Error::unsupported("a sparse tensor is not saved in any known way")
}

/// NumPy saves an array as a state, or under protocol 5 as arguments.
fn text_array(array: Value<'_>) -> Option<Tensor> {
    let (shape, dtype, is_row_major, data) = match array.state() {
        Some(state) => (
            state.item(1)?,
            state.item(2)?,
            !state.item(3)?.as_bool()?,
            state.item(4)?,
        ),
        None => {
            let argument = |place| array.arguments()?.item(place);
            (
                argument(2)?,
                argument(1)?,
                argument(3)?.as_str()? == "C",
                argument(0)?,
            )
        }
    };
    let is_big_endian = dtype.state()?.item(1)?.as_str()? == ">";
    let dtype: DType = dtype.arguments()?.item(0)?.as_str()?.parse().ok()?;
    if !dtype.is_text() || is_big_endian {
        return None;
    }
    let (mut shape, bytes) = (sizes(shape)?, data.as_bytes()?.to_vec());
    if is_row_major {
        return Tensor::from_bytes(dtype, shape, bytes).ok();
    }
    shape.reverse();
    Some(
        Tensor::from_bytes(dtype, shape, bytes)
            .ok()?
            .transpose()
            .contiguous(),
    )
}
