//! From a pickled graph to a graph. Every tensor is found and measured before any is read.

use std::sync::Arc;

use core_tensor::torch::Value;
use core_tensor::{Error, Result, Tensor};

use super::collection::{Collection, in_attribute, is_set};
use super::plain::{Entry, PlainReader};
use super::pyg::PygGraph;
use super::source::Reading;
use crate::model::{NodeCount, Tree, check_graph_size};
use crate::{Attribute, Graph};

pub(super) fn read_graph(
    pickled: &PygGraph<'_>,
    split: Option<&str>,
    reading: Reading<'_>,
) -> Result<Graph> {
    let (mut outline, found) = pickled.attributes(split)?;
    let mut plain = PlainReader::new();
    let mut entries = Vec::with_capacity(found.len());
    for (key, found) in outline.keys.iter().zip(found) {
        let entry = if found.store > 0 && found.own_name == "num_nodes" {
            stated_count(found.value).map(|count| Entry::Ready(count_attribute(count)))
        } else {
            plain.entry(found.value)
        };
        entries.push(entry.map_err(in_attribute(&key.name))?);
    }
    check_graph_size(entries.iter().map(Entry::bytes))?;

    let mut attributes = Vec::with_capacity(entries.len());
    for (key, entry) in outline.keys.iter_mut().zip(entries) {
        let hint = reading.hint.and_then(|hint| hint.tensor(&key.name));
        let (attribute, is_numpy) =
            read_entry(entry, reading, hint).map_err(in_attribute(&key.name))?;
        key.is_numpy = is_numpy;
        attributes.push(attribute);
    }
    let own = &pickled.stores[0];
    // With one graph, PyG 1 still collates its node count into a list.
    let stated = own
        .collated_num_nodes()
        .map_or(own.num_nodes(), |counts| counts.item(0));
    let stated = stated.filter(is_set).map(stated_count).transpose()?;
    let graph = Graph::from_parts(Arc::new(outline), attributes, stated);
    match own.edge_index_size() {
        Some(size) if !matches!(graph.node_count(), NodeCount::Known(_)) => {
            Ok(graph.with_num_nodes(stated_count(size)?))
        }
        _ => Ok(graph),
    }
}

/// The attribute, and whether it is a numeric NumPy array.
pub(super) fn read_entry(
    entry: Entry,
    reading: Reading<'_>,
    hint: Option<&Tensor>,
) -> Result<(Attribute, bool)> {
    match entry {
        Entry::Ready(attribute) => Ok((attribute, false)),
        Entry::Tensors(tree) => Ok(match tree.try_map(&mut |leaf| leaf.read(reading, hint))? {
            Tree::Numpy(array) if !array.dtype().is_text() => (array.into(), true),
            tree => (Attribute::from_tree(tree), false),
        }),
    }
}

pub(super) fn count_attribute(count: usize) -> Attribute {
    crate::Value::Int(count as i128).into()
}

/// Users also set the count from a tensor, as in `edge_index.max() + 1`.
pub(super) fn stated_count(value: Value<'_>) -> Result<usize> {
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
