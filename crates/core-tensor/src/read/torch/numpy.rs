//! NumPy's arrays and scalars inside a pickle.

use std::sync::Arc;

use super::pickle::{Node, NodeId, Pickle};
use crate::model::Layout;
use crate::read::npy::Descr;
use crate::read::{Decoding, Source, Storage};
use crate::{DType, Error, Result, Scalar, Shape, StoredTensor};

/// The bare name of one of NumPy's pickling functions, whose modules have moved between releases.
pub(super) fn function(global: &str) -> Option<&str> {
    let (module, name) = global.rsplit_once('.')?;
    let module = module
        .strip_prefix("numpy.core.")
        .or_else(|| module.strip_prefix("numpy._core."))?;
    matches!(module, "multiarray" | "numeric").then_some(name)
}

/// `None` for a scalar that has no plain value.
pub(super) fn scalar(pickle: &Pickle, dtype: NodeId, bytes: NodeId) -> Option<Scalar> {
    let descr = descr(pickle, dtype).ok()?;
    let mut bytes = pickle.bytes(bytes)?.to_vec();
    if bytes.len() != descr.dtype.size() || matches!(descr.dtype, DType::Bytes(_)) {
        return None;
    }
    Decoding::big_endian(descr.is_big_endian).apply(descr.dtype, &mut bytes);
    Some(Scalar::from_bytes(descr.dtype, &bytes))
}

pub(super) fn is_masked(pickle: &Pickle, id: NodeId) -> bool {
    let name = pickle.call(id).map_or("", |(name, _)| name);
    name.starts_with("numpy.ma.") && name.ends_with("reconstruct")
}

pub(super) struct Array<'a> {
    pickle: &'a Pickle,
    shape: NodeId,
    dtype: NodeId,
    is_column_major: bool,
    data: NodeId,
    /// Protocol 5 can store any order of axes, as a permutation beside the order `K`.
    axis_order: Option<NodeId>,
}

impl<'a> Array<'a> {
    pub(super) fn at(pickle: &'a Pickle, id: NodeId) -> Option<Self> {
        let (name, arguments) = pickle.call(id)?;
        match (function(name)?, arguments) {
            ("_reconstruct", _) => {
                let &[_, shape, dtype, order, data] = pickle.sequence(pickle.object(id)?.state?)?
                else {
                    return None;
                };
                let is_column_major = matches!(pickle.node(order), Node::Bool(true) | Node::Int(1));
                Some(Self {
                    pickle,
                    shape,
                    dtype,
                    is_column_major,
                    data,
                    axis_order: None,
                })
            }
            ("_frombuffer", &[data, dtype, shape, order, ref rest @ ..]) => {
                let order = pickle.text(order)?;
                let axis_order = rest.first().copied().filter(|_| order == "K");
                Some(Self {
                    pickle,
                    shape,
                    dtype,
                    is_column_major: order == "F",
                    data,
                    axis_order,
                })
            }
            _ => None,
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        code(self.pickle, self.dtype)
            .is_some_and(|code| code.starts_with(['b', 'i', 'u', 'f', 'c']))
    }

    /// The elements of an object array, in row-major order.
    pub(super) fn objects(&self) -> Option<&'a [NodeId]> {
        self.pickle.sequence(self.data)
    }

    pub(super) fn to_tensor(&self, file: &Source) -> Result<StoredTensor> {
        let Descr {
            dtype,
            is_big_endian,
        } = descr(self.pickle, self.dtype)?;
        let damaged = || Error::malformed("the shape or the data of a NumPy array is damaged");
        let shape = Shape::try_from(self.pickle.sizes(self.shape).ok_or_else(damaged)?)?;
        let len = shape.byte_len(dtype)?;
        let source = match self.pickle.span(self.data) {
            Some(span) => span.open()?,
            None => {
                let bytes = self.pickle.bytes(self.data).filter(|own| own.len() == len);
                Source::from_bytes(bytes.ok_or_else(damaged)?.to_vec()).with_path(file.path())
            }
        };
        if source.len() != len as u64 {
            return Err(damaged());
        }

        let mut layout = Layout::packed(shape, self.is_column_major);
        if let Some(order) = self.axis_order {
            layout = self
                .pickle
                .sizes(order)
                .and_then(|order| layout.permuted(&order))
                .ok_or_else(damaged)?;
        }
        let storage = Arc::new(Storage::whole(Arc::new(source)));
        Ok(StoredTensor::new(
            dtype,
            layout,
            storage,
            0,
            Decoding::big_endian(is_big_endian),
        ))
    }
}

fn code(pickle: &Pickle, dtype: NodeId) -> Option<&str> {
    let (name, arguments) = pickle.call(dtype)?;
    let &first = arguments.first()?;
    // The narrow floats of ml_dtypes are given by their class, which has PyTorch's name for them.
    let class = || pickle.global(first)?.strip_prefix("ml_dtypes.");
    pickle
        .text(first)
        .or_else(class)
        .filter(|code| name == "numpy.dtype" && code.len() < 32)
}

fn descr(pickle: &Pickle, dtype: NodeId) -> Result<Descr> {
    let byte_order = || pickle.text(*pickle.sequence(pickle.object(dtype)?.state?)?.get(1)?);
    let (code, byte_order) = code(pickle, dtype)
        .zip(byte_order())
        .ok_or_else(|| Error::malformed("the dtype of a NumPy array is damaged"))?;
    Ok(Descr {
        is_big_endian: byte_order == ">",
        ..Descr::parse(code)?
    })
}
