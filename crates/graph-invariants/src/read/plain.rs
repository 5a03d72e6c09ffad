//! From pickled values to plain ones.

use core_tensor::torch::{Value as Pickled, ValueKind};
use core_tensor::{Error, Result};

use super::collection::Collection;
use crate::model::MAX_VALUE_DEPTH;
use crate::{Attribute, Value};

/// A pickle can repeat a reference, so a small file can describe a vast value.
const MAX_BYTES: usize = 64 << 20;

/// Copies the plain values of one graph, within one allowance of memory.
pub(super) struct PlainReader {
    bytes_left: usize,
}

enum Refusal {
    NotPlain(String),
    TooLarge,
}

impl PlainReader {
    pub(super) fn new() -> Self {
        Self {
            bytes_left: MAX_BYTES,
        }
    }

    /// The value, or a description of what keeps it from being plain.
    pub(super) fn attribute(&mut self, pickled: Pickled<'_>) -> Result<Attribute> {
        into_attribute(self.value(pickled, 0))
    }

    /// One graph's share of a dict that PyG collated key by key.
    pub(super) fn collated_dict(&mut self, dict: Pickled<'_>, index: usize) -> Result<Attribute> {
        into_attribute(self.share(dict, index, 0))
    }

    fn share(&mut self, joined: Pickled<'_>, index: usize, depth: usize) -> Result<Value, Refusal> {
        if joined.kind() != ValueKind::Dict {
            let own = joined.item(index).ok_or_else(|| not_plain(joined, depth))?;
            return self.value(own, depth);
        }
        let depth = deeper(depth)?;
        let entries = joined.entries().into_iter().flatten();
        entries
            .map(|(key, inner)| Ok((self.value(key, depth)?, self.share(inner, index, depth)?)))
            .collect::<Result<_, _>>()
            .map(Value::Dict)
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
        self.bytes_left = self
            .bytes_left
            .checked_sub(bytes)
            .ok_or(Refusal::TooLarge)?;
        Ok(())
    }
}

fn into_attribute(copied: Result<Value, Refusal>) -> Result<Attribute> {
    match copied {
        Ok(value) => Ok(Attribute::Value(value)),
        Err(Refusal::NotPlain(description)) => Ok(Attribute::Opaque(description)),
        Err(Refusal::TooLarge) => Err(Error::limit_exceeded(format_args!(
            "the plain values are larger than the limit of {} MiB for one graph",
            MAX_BYTES >> 20
        ))),
    }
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
