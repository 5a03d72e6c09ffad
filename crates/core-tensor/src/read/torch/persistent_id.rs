//! How a pickle refers to a storage outside itself.

use super::pickle::{Node, NodeId, Pickle};
use crate::{DType, Error, Result};

pub(super) struct StorageId<'a> {
    class: &'a str,
    pub(super) key: &'a str,
    pub(super) count: usize,
    /// The first element and the number of elements, where the older form stores a part.
    pub(super) view: Option<(usize, usize)>,
}

impl<'a> StorageId<'a> {
    /// Whether the node refers to a storage, as opposed to a class with its source code.
    pub(super) fn is_at(pickle: &Pickle, id: NodeId) -> bool {
        fields(pickle, id, "storage").is_some()
    }

    pub(super) fn parse(pickle: &'a Pickle, id: NodeId) -> Result<Self> {
        let parse = || {
            let &[class, key, _device, count, ref rest @ ..] = fields(pickle, id, "storage")?
            else {
                return None;
            };
            let view = match rest.first().and_then(|&view| pickle.sequence(view)) {
                Some(&[_key, first, count]) => Some((pickle.size(first)?, pickle.size(count)?)),
                Some(_) => return None,
                None => None,
            };
            Some(Self {
                class: pickle.global(class)?,
                key: pickle.text(key)?,
                count: pickle.size(count)?,
                view,
            })
        };
        parse().ok_or_else(|| Error::malformed("the reference to a storage is damaged"))
    }

    /// The type in which `count` is counted.
    pub(super) fn dtype(&self) -> Result<DType> {
        Ok(match self.class.rsplit('.').next().unwrap_or_default() {
            "BoolStorage" => DType::Bool,
            "ByteStorage" | "UntypedStorage" | "QUInt8Storage" => DType::U8,
            "CharStorage" | "QInt8Storage" => DType::I8,
            "ShortStorage" => DType::I16,
            "IntStorage" | "QInt32Storage" => DType::I32,
            "LongStorage" => DType::I64,
            "HalfStorage" => DType::F16,
            "BFloat16Storage" => DType::BF16,
            "FloatStorage" => DType::F32,
            "DoubleStorage" => DType::F64,
            "ComplexFloatStorage" => DType::C64,
            "ComplexDoubleStorage" => DType::C128,
            _ => {
                return Err(Error::unsupported_dtype(format_args!(
                    "the storage class {} is not supported",
                    self.class
                )));
            }
        })
    }
}

/// The class that the older form stores together with its source code.
pub(super) fn class_with_source(pickle: &Pickle, id: NodeId) -> Option<&str> {
    pickle.global(*fields(pickle, id, "module")?.first()?)
}

fn fields<'a>(pickle: &'a Pickle, id: NodeId, tag: &str) -> Option<&'a [NodeId]> {
    let Node::PersistentId(tuple) = pickle.node(id) else {
        return None;
    };
    let (&first, rest) = pickle.sequence(*tuple)?.split_first()?;
    (pickle.text(first) == Some(tag)).then_some(rest)
}
