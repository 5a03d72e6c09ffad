//! A graph whose tensors have been found in the file, but not yet read.

use core_tensor::torch::Value;
use core_tensor::{Error, ErrorKind, Result, StoredTensor, Tensor};

use super::Reading;
use super::plain::PlainReader;
use super::pyg::{PygGraph, is_set};
use crate::model::{check_graph_size, tensor_bytes};
use crate::{Attribute, Graph};

#[derive(Default)]
pub(super) struct Draft<'a> {
    entries: Vec<(&'a str, Entry)>,
    num_nodes: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Entry {
    Stored(StoredTensor),
    Ready(Attribute),
}

impl<'a> Draft<'a> {
    pub(super) fn of(graph: &PygGraph<'a>) -> Result<Self> {
        Self::new(graph.attributes()?, graph.num_nodes())
    }

    pub(super) fn new(
        attributes: Vec<(&'a str, Value<'_>)>,
        num_nodes: Option<Value<'_>>,
    ) -> Result<Self> {
        let mut draft = Self::default();
        let mut plain = PlainReader::new();
        for (name, value) in attributes {
            draft.push(name, Entry::of(value, &mut plain))?;
        }
        draft.state_num_nodes(num_nodes)?;
        Ok(draft)
    }

    /// Adds an attribute, or names it in the error that finding it gave.
    pub(super) fn push(&mut self, name: &'a str, entry: Result<Entry>) -> Result<()> {
        let entry = entry.map_err(in_attribute(name))?;
        self.entries.push((name, entry));
        Ok(())
    }

    pub(super) fn state_num_nodes(&mut self, count: Option<Value<'_>>) -> Result<()> {
        self.num_nodes = count.filter(is_set).map(node_count).transpose()?;
        Ok(())
    }

    pub(super) fn read(self, reading: Reading<'_>) -> Result<Graph> {
        check_graph_size(self.entries.iter().map(|(_, entry)| entry.stored_bytes()))?;
        let mut graph = Graph::new();
        for (name, entry) in self.entries {
            let hint = reading.hint.and_then(|hint| hint.tensor(name));
            graph.insert(
                name,
                entry
                    .read(reading.is_thorough, hint)
                    .map_err(in_attribute(name))?,
            );
        }
        Ok(match self.num_nodes {
            Some(count) => graph.with_num_nodes(count),
            None => graph,
        })
    }
}

impl Entry {
    pub(super) fn of(value: Value<'_>, plain: &mut PlainReader) -> Result<Self> {
        match Self::tensor(value)? {
            Some(entry) => Ok(entry),
            None => plain.attribute(value).map(Self::Ready),
        }
    }

    /// The entry for a value that is a tensor or an array of any kind.
    pub(super) fn tensor(value: Value<'_>) -> Result<Option<Self>> {
        match value.tensor() {
            Ok(Some(tensor)) if tensor.dtype().is_text() => {
                let description = "a NumPy array of text".to_owned();
                Ok(Some(Self::Ready(Attribute::Opaque(description))))
            }
            Ok(tensor) => Ok(tensor.map(Self::Stored)),
            // Only work that needs this attribute should fail for it.
            Err(error)
                if matches!(
                    error.kind(),
                    ErrorKind::Unsupported | ErrorKind::UnsupportedDType
                ) =>
            {
                let cause = error.message().to_owned();
                Ok(Some(Self::Ready(Attribute::Undecoded(cause))))
            }
            Err(error) => Err(error),
        }
    }

    fn stored_bytes(&self) -> u64 {
        match self {
            Self::Stored(tensor) => tensor_bytes(tensor.dtype(), tensor.shape()),
            Self::Ready(_) => 0,
        }
    }

    fn read(self, is_thorough: bool, hint: Option<&Tensor>) -> Result<Attribute> {
        let stored = match self {
            Self::Stored(stored) => stored,
            Self::Ready(attribute) => return Ok(attribute),
        };
        let tensor = match hint {
            Some(hint) if stored.is_identical(hint)? => hint.clone(),
            _ => stored.read()?,
        };
        if is_thorough {
            stored.verify()?;
        }
        Ok(tensor.into())
    }
}

pub(super) fn in_attribute(name: &str) -> impl Fn(Error) -> Error {
    move |error| error.context(format_args!("attribute `{name}`"))
}

/// Users also set the count from a tensor, as in `edge_index.max() + 1`.
fn node_count(value: Value<'_>) -> Result<usize> {
    let count = match value.tensor()? {
        Some(tensor) if tensor.shape().iter().all(|&length| length == 1) => {
            tensor.read()?.to_i64().ok().map(|count| count[0].into())
        }
        _ => value.as_i128(),
    };
    count
        .and_then(|count| usize::try_from(count).ok())
        .ok_or_else(|| {
            Error::malformed(format_args!(
                "`num_nodes` must be a count from 0 up, found {}",
                count.map_or_else(|| value.describe(), |count| count.to_string())
            ))
        })
}
