//! Finds a graph's attributes in what PyG pickles.
//!
//! Users subclass `Data`, so a graph is known by its state and not by the name of its class.

use core_tensor::torch::{Value, ValueKind};
use core_tensor::{Error, Result};

use super::collection::Collection;
use crate::model::check_graph_size;

/// One of these marks a dict, or an object of PyG 1, as a graph.
const TELLTALE_KEYS: [&str; 3] = ["x", "pos", "edge_index"];
/// Where PyG 2 and PyG 1 keep a stated node count.
const COUNT_KEYS: [&str; 2] = ["num_nodes", "__num_nodes__"];
/// Where they keep the node counts of collated graphs.
const COUNT_LIST_KEYS: [&str; 2] = ["_num_nodes", "__num_nodes__"];

/// A pickled graph, of which nothing has been read yet.
#[derive(Clone, Copy)]
pub(super) struct PygGraph<'a> {
    /// The dict of attributes.
    mapping: Value<'a>,
    /// The dict that holds `mapping` in PyG 2.
    store: Option<Value<'a>>,
}

impl<'a> PygGraph<'a> {
    /// A graph among others: there, any dict counts as one.
    pub(super) fn new(value: Value<'a>) -> Result<Self> {
        let graph = match value.kind() {
            ValueKind::Dict => Self::flat(value),
            _ => Self::from_object(value)?,
        };
        if graph.has_any(&["_slice_dict", "__slices__"]) {
            return Err(Error::unsupported(
                "found a PyG Batch instead of a graph; save batch.to_data_list()",
            ));
        }
        let entries = graph.mapping.len().unwrap_or(0);
        check_graph_size(std::iter::repeat_n(0, entries))?;
        Ok(graph)
    }

    /// A graph that is all its file holds: there, a dict is more often a checkpoint.
    pub(super) fn lone(value: Value<'a>) -> Result<Self> {
        let is_telltale = |key: &&str| value.get(key).is_some();
        if value.kind() == ValueKind::Dict && !TELLTALE_KEYS.iter().any(is_telltale) {
            return Err(not_a_graph(value));
        }
        Self::new(value)
    }

    /// The attributes that are set, in order, without the node count.
    pub(super) fn attributes(&self) -> Result<Vec<(&'a str, Value<'a>)>> {
        let mut attributes = Vec::new();
        for (key, value) in self.mapping.entries().into_iter().flatten() {
            let name = key.as_str().ok_or_else(|| {
                Error::malformed(format_args!(
                    "an attribute is named by {} instead of text",
                    key.describe()
                ))
            })?;
            if is_set(&value) && !COUNT_KEYS.contains(&name) {
                attributes.push((name, value));
            }
        }
        Ok(attributes)
    }

    /// The stated node count.
    pub(super) fn num_nodes(&self) -> Option<Value<'a>> {
        let stated = |key: &&str| self.mapping.get(key).filter(is_set);
        COUNT_KEYS.iter().find_map(stated)
    }

    /// The stated node count of each graph that was collated into this one.
    pub(super) fn collated_num_nodes(&self) -> Option<Value<'a>> {
        let mut stated = COUNT_LIST_KEYS.iter().filter_map(|key| self.find(key));
        stated.find(|counts| matches!(counts.kind(), ValueKind::List | ValueKind::Tuple))
    }

    fn flat(mapping: Value<'a>) -> Self {
        Self {
            mapping,
            store: None,
        }
    }

    fn from_object(object: Value<'a>) -> Result<Self> {
        let state = object.state().ok_or_else(|| not_a_graph(object))?;
        if state.get("_node_store_dict").is_some() {
            return Err(Error::unsupported(
                "found a PyG HeteroData instead of a graph; save data.to_homogeneous()",
            ));
        }
        let store = state.get("_store").and_then(|store| store.state());
        let mapping = store.and_then(|store| store.get("_mapping"));
        match mapping {
            Some(mapping) if mapping.kind() == ValueKind::Dict => Ok(Self { mapping, store }),
            _ if Self::flat(state).has_any(&TELLTALE_KEYS) => Ok(Self::flat(state)),
            _ => Err(not_a_graph(object)),
        }
    }

    fn find(&self, key: &str) -> Option<Value<'a>> {
        self.mapping.get(key).or_else(|| self.store?.get(key))
    }

    fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.find(key).is_some())
    }
}

/// To PyG, an attribute that is `None` is absent.
pub(super) fn is_set(value: &Value<'_>) -> bool {
    value.kind() != ValueKind::None
}

fn not_a_graph(found: Value<'_>) -> Error {
    let keys = found.entries().into_iter().flatten();
    let keys: Vec<_> = keys.take(3).filter_map(|(key, _)| key.as_str()).collect();
    let found = found.describe();
    Error::malformed(match keys[..] {
        [] => format!("expected graphs, found {found}"),
        _ => format!("expected graphs, found {found} that begins with the keys {keys:?}"),
    })
}
