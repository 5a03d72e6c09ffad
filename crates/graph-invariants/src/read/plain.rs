//! From pickled values to plain ones, and to collections that hold tensors.

use core_tensor::torch::{Value as Pickled, ValueKind};
use core_tensor::{Error, ErrorKind, Result};

use super::collection::Collection;
use super::leaf::Leaf;
use crate::model::{MAX_VALUE_DEPTH, StoredValue, Tree};
use crate::{Attribute, Value};

/// A pickle can repeat a reference, so a small file can describe a vast value.
const MAX_BYTES: usize = 64 << 20;
/// About what it takes to describe a tensor.
const TENSOR_BYTES: usize = 256;
/// Lets the arrays within collections take 4 GiB.
const ARRAY_DISCOUNT: usize = 64;

/// Copies the plain values of one graph, within one allowance of memory.
pub(super) struct PlainReader {
    bytes_left: usize,
}

enum Refusal {
    NotPlain(String),
    Failed(Error),
}

/// An attribute whose tensors have not been read yet.
#[derive(Clone, Debug)]
pub(super) enum Entry {
    Tensors(Tree<Leaf>),
    Ready(Attribute),
}

impl Entry {
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Tensors(tree) => tree
                .leaves()
                .into_iter()
                .map(Leaf::bytes)
                .fold(0, u64::saturating_add),
            Self::Ready(_) => 0,
        }
    }
}

impl PlainReader {
    pub(super) fn new() -> Self {
        Self {
            bytes_left: MAX_BYTES,
        }
    }

    /// The value, or a description of what keeps it from being read.
    pub(super) fn entry(&mut self, pickled: Pickled<'_>) -> Result<Entry> {
        let entry = match self.value(pickled, 0) {
            Err(Refusal::NotPlain(_)) => self.tree(pickled, 0).map(Entry::Tensors),
            plain => plain.map(|value| Entry::Ready(value.into())),
        };
        match entry {
            Ok(entry) => Ok(entry),
            Err(Refusal::NotPlain(description)) => Ok(Entry::Ready(Attribute::Opaque(description))),
            Err(Refusal::Failed(error)) => undecoded(error).map(Entry::Ready),
        }
    }

    fn tree(&mut self, pickled: Pickled<'_>, depth: usize) -> Result<Tree<Leaf>, Refusal> {
        if let Some(found) = Leaf::find(pickled).map_err(Refusal::Failed)? {
            // NumPy's arrays lie in the pickle, so finding one copies it.
            let copied = match &found {
                Tree::Numpy(array) if depth > 0 => array.bytes() as usize / ARRAY_DISCOUNT,
                _ => 0,
            };
            self.spend(TENSOR_BYTES + copied)?;
            return Ok(found);
        }
        let mut items = |depth| -> Result<_, Refusal> {
            self.spend(size_of::<Tree<Leaf>>())?;
            let items = pickled.items().into_iter().flatten();
            items.map(|item| self.tree(item, depth)).collect()
        };
        match pickled.kind() {
            ValueKind::List => items(deeper(depth)?).map(Tree::List),
            ValueKind::Tuple => items(deeper(depth)?).map(Tree::Tuple),
            ValueKind::Dict => {
                let depth = deeper(depth)?;
                self.spend(size_of::<Tree<Leaf>>())?;
                let entries = pickled.entries().into_iter().flatten();
                let entries = entries.map(|(key, own)| {
                    Ok((
                        StoredValue::from(&self.value(key, depth)?),
                        self.tree(own, depth)?,
                    ))
                });
                entries.collect::<Result<_, _>>().map(Tree::Dict)
            }
            _ => Ok(Tree::Value((&self.value(pickled, depth)?).into())),
        }
    }

    fn value(&mut self, pickled: Pickled<'_>, depth: usize) -> Result<Value, Refusal> {
        self.spend(size_of::<Value>() + pickled.as_str().map_or(0, str::len))?;
        let value = match pickled.kind() {
            ValueKind::None => Some(Value::None),
            ValueKind::Bool => pickled.as_bool().map(Value::Bool),
            ValueKind::Int => pickled.as_i128().map(Value::Int),
            ValueKind::Float => pickled.as_f64().map(Value::Float),
            ValueKind::Text => pickled.as_str().map(Value::from),
            ValueKind::List => Some(Value::List(self.items(pickled, deeper(depth)?)?)),
            ValueKind::Tuple => Some(Value::Tuple(self.items(pickled, deeper(depth)?)?)),
            ValueKind::Dict => Some(Value::Dict(self.entries(pickled, deeper(depth)?)?)),
            _ => None,
        };
        value.ok_or_else(|| not_plain(pickled, depth))
    }

    fn items(&mut self, list: Pickled<'_>, depth: usize) -> Result<Vec<Value>, Refusal> {
        let mut items = Vec::with_capacity(self.capacity_for(list));
        for item in list.items().into_iter().flatten() {
            items.push(self.value(item, depth)?);
        }
        Ok(items)
    }

    fn entries(&mut self, dict: Pickled<'_>, depth: usize) -> Result<Vec<(Value, Value)>, Refusal> {
        let mut entries = Vec::with_capacity(self.capacity_for(dict));
        for (key, value) in dict.entries().into_iter().flatten() {
            entries.push((self.value(key, depth)?, self.value(value, depth)?));
        }
        Ok(entries)
    }

    fn capacity_for(&self, collection: Pickled<'_>) -> usize {
        let affordable = self.bytes_left / size_of::<Value>();
        collection.len().unwrap_or(0).min(affordable)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

/// Only work that needs an attribute should fail because it is of an unknown kind.
pub(super) fn undecoded(error: Error) -> Result<Attribute> {
    match error.kind() {
        ErrorKind::Unsupported | ErrorKind::UnsupportedDType => {
            Ok(Attribute::Undecoded(error.message().to_owned()))
        }
        _ => Err(error),
    }
}

fn too_large() -> Refusal {
    Refusal::Failed(Error::limit_exceeded(format_args!(
        "the plain values are larger than the limit of {} MiB for one graph",
        MAX_BYTES >> 20
    )))
}

fn not_plain(pickled: Pickled<'_>, depth: usize) -> Refusal {
    Refusal::NotPlain(match depth {
        0 => pickled.describe(),
        _ => format!("a collection that holds {}", pickled.describe()),
    })
}

fn deeper(depth: usize) -> Result<usize, Refusal> {
    if depth < MAX_VALUE_DEPTH {
        return Ok(depth + 1);
    }
    Err(Refusal::NotPlain(format!(
        "a collection that holds itself or passes the limit of {MAX_VALUE_DEPTH} levels"
    )))
}
