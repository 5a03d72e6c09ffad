//! The calls by which a pickle describes a tensor.

use super::Checkpoint;
use super::numpy::{Array, is_masked};
use super::pickle::{Node, NodeId, Pickle};
use super::window::{Window, is_storage};
use crate::model::Layout;
use crate::read::Decoding;
use crate::{DType, Error, Result, Shape, StoredTensor};

/// A parameter of a subclass of a tensor makes three.
const MAX_WRAPPERS: usize = 16;
/// How many bytes a view may take beyond its storage, by repeating it with a stride of 0.
const MAX_REPEATED_BYTES: u64 = 1 << 30;

/// Whether the node is a tensor, be it one that cannot be decoded.
pub(super) fn is_tensor(pickle: &Pickle, id: NodeId) -> bool {
    pickle
        .call(id)
        .is_some_and(|(name, _)| rebuilder(name).is_some())
        || is_storage(pickle, id)
        || Array::at(pickle, id).is_some_and(|array| array.is_numeric())
}

/// Whether the node is a tensor, or a NumPy array of anything but Python objects.
pub(super) fn is_array(pickle: &Pickle, id: NodeId) -> bool {
    is_tensor(pickle, id)
        || is_masked(pickle, id)
        || Array::at(pickle, id).is_some_and(|array| array.objects().is_none())
}

/// The state of a parameter or of an instance of a subclass.
pub(super) fn attributes(pickle: &Pickle, id: NodeId) -> Option<NodeId> {
    let call = Call::at(pickle, id)?;
    match call.rebuilder {
        "parameter_with_state" => call.arguments.get(3).copied(),
        _ => call.state,
    }
}

pub(super) fn tensor(checkpoint: &Checkpoint, mut id: NodeId) -> Result<StoredTensor> {
    let pickle = checkpoint.pickle();
    for _ in 0..MAX_WRAPPERS {
        if is_storage(pickle, id) {
            return bare_storage(checkpoint, id);
        }
        if let Some(array) = Array::at(pickle, id) {
            return array.to_tensor(checkpoint.source());
        }
        if is_masked(pickle, id) {
            return Err(Error::unsupported_dtype(
                "a masked NumPy array is not supported",
            ));
        }
        let call = Call::at(pickle, id).ok_or_else(damaged)?;
        if call.rebuilder == "wrapper_subclass" {
            return call.graph_index(checkpoint);
        }
        match call.wrapped() {
            Some(inner) => id = inner,
            None => return call.strided_tensor(checkpoint),
        }
    }
    Err(Error::limit_exceeded(format_args!(
        "a tensor is wrapped more than {MAX_WRAPPERS} times"
    )))
}

/// What follows `_rebuild_` in the name of one of torch's functions.
fn rebuilder(global: &str) -> Option<&str> {
    global
        .strip_prefix("torch.")?
        .rsplit('.')
        .next()?
        .strip_prefix("_rebuild_")
}

fn damaged() -> Error {
    Error::malformed("the description of a tensor is damaged")
}

struct Call<'a> {
    rebuilder: &'a str,
    arguments: &'a [NodeId],
    /// The attributes of an instance of a subclass.
    state: Option<NodeId>,
}

impl<'a> Call<'a> {
    fn at(pickle: &'a Pickle, id: NodeId) -> Option<Self> {
        let (name, arguments) = pickle.call(id)?;
        Some(match (rebuilder(name)?, arguments) {
            ("from_type" | "from_type_v2", &[function, _class, arguments, state]) => Self {
                rebuilder: rebuilder(pickle.global(function)?)?,
                arguments: pickle.sequence(arguments)?,
                state: Some(state),
            },
            (rebuilder, _) => Self {
                rebuilder,
                arguments,
                state: None,
            },
        })
    }

    fn wrapped(&self) -> Option<NodeId> {
        match self.rebuilder {
            "parameter" | "parameter_with_state" | "device_tensor_from_cpu_tensor" => {
                self.arguments.first().copied()
            }
            _ => None,
        }
    }

    /// PyTorch Geometric's `EdgeIndex` and `Index` are their `_data`. Other wrapper subclasses
    /// compute their values, as quantised ones do from codes and a scale.
    fn graph_index(&self, checkpoint: &Checkpoint) -> Result<StoredTensor> {
        let pickle = checkpoint.pickle();
        let &[class, dtype, shape, ..] = self.arguments else {
            return Err(damaged());
        };
        let class = pickle.global(class).unwrap_or("unknown");
        let data = self.state.and_then(|state| pickle.get(state, "_data"));
        if class.starts_with("torch_geometric.")
            && let Some(call) = data.and_then(|data| Call::at(pickle, data))
        {
            let data = call.strided_tensor(checkpoint)?;
            let declared = pickle.global(dtype).and_then(|name| name.parse().ok());
            if declared == Some(data.dtype())
                && pickle
                    .sizes(shape)
                    .is_some_and(|shape| *data.shape() == shape[..])
            {
                return Ok(data);
            }
        }
        Err(Error::unsupported(format_args!(
            "a wrapper subclass of Tensor cannot be decoded ({class}); save its plain values"
        )))
    }

    fn strided_tensor(&self, checkpoint: &Checkpoint) -> Result<StoredTensor> {
        let pickle = checkpoint.pickle();
        let (dtype, metadata) = match self.rebuilder {
            "tensor" | "tensor_v2" => (None, self.arguments.get(6)),
            "tensor_v3" => {
                let name = self
                    .arguments
                    .get(6)
                    .and_then(|&dtype| pickle.global(dtype));
                (
                    Some(numeric_dtype(name.ok_or_else(damaged)?)?),
                    self.arguments.get(7),
                )
            }
            other => return Err(undecodable(other)),
        };
        let &[storage, offset, shape, strides, ..] = self.arguments else {
            return Err(damaged());
        };
        let window = Window::open(checkpoint, storage)?;
        let dtype = dtype.unwrap_or(window.dtype);
        let layout = Layout::view(
            Shape::try_from(pickle.sizes(shape).ok_or_else(damaged)?)?,
            pickle.sizes(strides).ok_or_else(damaged)?,
            pickle.size(offset).ok_or_else(damaged)?,
            window.len / dtype.size(),
        )?;
        check_repetition(&layout, dtype, window.len)?;

        let is_set = |flag| {
            let value = metadata.and_then(|&metadata| pickle.get(metadata, flag));
            value.is_some_and(|value| matches!(pickle.node(value), Node::Bool(true)))
        };
        let decoding = Decoding {
            is_big_endian: checkpoint.is_big_endian(),
            is_negated: is_set("neg"),
            is_conjugated: is_set("conj"),
        };
        window.into_tensor(dtype, layout, decoding)
    }
}

fn check_repetition(layout: &Layout, dtype: DType, storage_len: usize) -> Result<()> {
    let shape = layout.shape();
    if shape.byte_len(dtype)?.saturating_sub(storage_len) as u64 > MAX_REPEATED_BYTES {
        return Err(Error::limit_exceeded(format_args!(
            "the shape {shape} repeats a storage of {storage_len} bytes \
             beyond the limit of {MAX_REPEATED_BYTES}"
        )));
    }
    Ok(())
}

fn numeric_dtype(name: &str) -> Result<DType> {
    let dtype: DType = name.parse()?;
    if dtype.is_text() {
        Err(damaged())
    } else {
        Ok(dtype)
    }
}

fn undecodable(rebuilder: &str) -> Error {
    let kind = match rebuilder {
        "sparse_tensor" => "a sparse tensor",
        "qtensor" => "a quantized tensor",
        "nested_tensor" | "njt" => "a nested tensor",
        "meta_tensor_no_storage" => "a meta tensor, which has no values,",
        _ => "this kind of tensor",
    };
    Error::unsupported(format_args!(
        "{kind} cannot be decoded (_rebuild_{rebuilder})"
    ))
}

fn bare_storage(checkpoint: &Checkpoint, id: NodeId) -> Result<StoredTensor> {
    let window = Window::open(checkpoint, id)?;
    let layout = Layout::row_major(Shape::new([window.len / window.dtype.size()])?);
    let decoding = Decoding::big_endian(checkpoint.is_big_endian());
    let dtype = window.dtype;
    window.into_tensor(dtype, layout, decoding)
}
