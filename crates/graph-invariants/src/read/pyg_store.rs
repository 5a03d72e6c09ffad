//! One store of a pickled graph: its only one, or that of one type of a `HeteroData`.

use core_tensor::torch::{Value, ValueKind};
use core_tensor::{Error, Result};

use super::collection::{Collection, is_sequence, is_set};
use crate::model::Store;

/// Where PyG 2 and PyG 1 keep a stated node count.
const COUNT_KEYS: [&str; 2] = ["num_nodes", "__num_nodes__"];
/// Where they keep the node counts of collated graphs.
const COUNT_LIST_KEYS: [&str; 2] = ["_num_nodes", "__num_nodes__"];
/// What PyG itself keeps beside the attributes of a store or a graph.
const INTERNAL_KEYS: [&str; 11] = [
    "_mapping",
    "_parent",
    "_key",
    "_cached_attr",
    "_num_nodes",
    "_store",
    "_global_store",
    "_node_store_dict",
    "_edge_store_dict",
    "_tensor_attr_cls",
    "_edge_attr_cls",
];

pub(super) struct PygStore<'a> {
    pub(super) store: Option<Store>,
    /// The dict of attributes.
    pub(super) mapping: Value<'a>,
    /// The dict that holds `mapping` in PyG 2, and any attributes that begin with `_`.
    pub(super) state: Option<Value<'a>>,
}

impl<'a> PygStore<'a> {
    /// The stated node count.
    pub(super) fn num_nodes(&self) -> Option<Value<'a>> {
        COUNT_KEYS
            .iter()
            .find_map(|key| self.mapping.get(key).filter(is_set))
    }

    /// The stated node count of each graph that was collated into this one.
    pub(super) fn collated_num_nodes(&self) -> Option<Value<'a>> {
        let mut stated = COUNT_LIST_KEYS.iter().filter_map(|key| self.find(key));
        stated.find(|&counts| is_sequence(counts))
    }

    /// The node count that an `EdgeIndex` of PyG knows.
    pub(super) fn edge_index_size(&self) -> Option<Value<'a>> {
        let state = self.mapping.get("edge_index")?.arguments()?.item(3)?;
        state.get("_sparse_size")?.items()?.find(is_set)
    }

    pub(super) fn pickled(store: Value<'a>) -> Option<Self> {
        let state = store.state()?;
        let mapping = state
            .get("_mapping")
            .filter(|own| own.kind() == ValueKind::Dict)?;
        Some(Self {
            store: None,
            mapping,
            state: Some(state),
        })
    }

    pub(super) fn attributes(&self) -> Result<Vec<(&'a str, Value<'a>)>> {
        let is_count =
            |name| name == "_num_nodes" || (self.store.is_none() && COUNT_KEYS.contains(&name));
        let mut attributes = Vec::new();
        for (key, value) in self.mapping.entries().into_iter().flatten() {
            let name = key.as_str().ok_or_else(|| {
                Error::malformed(format_args!(
                    "an attribute is named by {} instead of text",
                    key.describe()
                ))
            })?;
            if is_set(&value) && !is_count(name) {
                attributes.push((name, value));
            }
        }
        attributes.extend(self.state.into_iter().flat_map(private_attributes));
        Ok(attributes)
    }

    pub(super) fn find(&self, key: &str) -> Option<Value<'a>> {
        self.mapping.get(key).or_else(|| self.state?.get(key))
    }
}

/// What users kept beside PyG's own state, such as `_fold`.
pub(super) fn private_attributes<'a>(
    state: Value<'a>,
) -> impl Iterator<Item = (&'a str, Value<'a>)> {
    let entries = state.entries().into_iter().flatten();
    let named = entries.filter_map(|(key, value)| Some((key.as_str()?, value)));
    named.filter(|(name, value)| is_set(value) && !INTERNAL_KEYS.contains(name))
}

/// The type that a key of a `HeteroData` stands for.
pub(super) fn store_of(key: Value<'_>) -> Result<Store> {
    let text = |part: Value<'_>| part.as_str().map(str::to_owned);
    let triple = || {
        let parts: Vec<_> = key.items()?.take(4).map(text).collect::<Option<_>>()?;
        parts.try_into().ok().map(Store::Edges)
    };
    text(key).map(Store::Nodes).or_else(triple).ok_or_else(|| {
        Error::malformed(format_args!(
            "a type of a HeteroData is named by {} instead of text",
            key.describe()
        ))
    })
}
