//! Finds a graph's attributes in what PyG pickles.
//!
//! Users subclass `Data`, so a graph is known by its state and not by the name of its class.

use std::collections::HashSet;

use core_tensor::torch::{Value, ValueKind};
use core_tensor::{Error, Result};

use super::collection::{Collection, is_sequence};
use super::pyg_store::{PygStore, private_attributes, store_of};
use crate::model::{Key, Outline, check_graph_size};

/// One of these marks a dict, or an object of PyG 1, as a graph.
const TELLTALE_KEYS: [&str; 3] = ["x", "pos", "edge_index"];
const PLAIN_CLASSES: [&str; 2] = [
    "torch_geometric.data.data.Data",
    "torch_geometric.data.hetero_data.HeteroData",
];

/// A pickled graph, of which nothing has been read yet.
pub(super) struct PygGraph<'a> {
    class: Option<&'a str>,
    /// The attributes of the whole graph come first.
    pub(super) stores: Vec<PygStore<'a>>,
    /// Attributes that lie outside the stores.
    extras: Vec<(&'a str, Value<'a>)>,
}

/// An attribute, with its store's place in [`PygGraph::stores`] and its name there.
pub(super) struct Found<'a> {
    pub(super) store: usize,
    pub(super) own_name: &'a str,
    pub(super) value: Value<'a>,
}

impl<'a> PygGraph<'a> {
    /// A graph among others: there, any dict counts as one.
    pub(super) fn new(value: Value<'a>) -> Result<Self> {
        let graph = match value.kind() {
            ValueKind::Dict => Self::from_dict(value)?,
            _ => Self::from_object(value)?,
        };
        if ["_slice_dict", "__slices__"]
            .iter()
            .any(|key| graph.stores[0].find(key).is_some())
        {
            return Err(Error::unsupported(
                "found a PyG Batch instead of a graph; save batch.to_data_list()",
            ));
        }
        let entries = graph
            .stores
            .iter()
            .map(|store| store.mapping.len().unwrap_or(0));
        check_graph_size(std::iter::repeat_n(0, entries.sum()))?;
        Ok(graph)
    }

    /// An item of a list: a graph, or a pair of a graph and its label.
    pub(super) fn item(value: Value<'a>) -> Result<Self> {
        if !Self::is_labelled(value) {
            return Self::new(value);
        }
        let mut graph = Self::new(value.expect_item(0)?)?;
        let name = if graph.stores[0].mapping.get("label").is_none() {
            "label"
        } else {
            "pair_label"
        };
        graph.extras.push((name, value.expect_item(1)?));
        Ok(graph)
    }

    /// Whether a value is a pair of a graph and a number, a text, a tensor, or a list of those.
    pub(super) fn is_labelled(value: Value<'_>) -> bool {
        let is_simple = |label: Value<'_>| {
            use ValueKind::{Bool, Float, Int, Tensor, Text};
            matches!(label.kind(), Bool | Int | Float | Text | Tensor)
        };
        let is_label = |label: Value<'_>| {
            let is_list = is_sequence(label) && label.item(0).is_some_and(is_simple);
            is_simple(label) || is_list
        };
        is_sequence(value)
            && value.len() == Some(2)
            && value.item(0).is_some_and(is_graph)
            && value.item(1).is_some_and(is_label)
    }

    /// The attributes that are set, in order, and their outline. The node count of a type is an
    /// attribute, and that of a graph without types is none.
    pub(super) fn attributes(&self, split: Option<&str>) -> Result<(Outline, Vec<Found<'a>>)> {
        let mut outline = Outline {
            class: self
                .class
                .filter(|class| !PLAIN_CLASSES.contains(class))
                .map(str::to_owned),
            split: split.map(str::to_owned),
            types: self
                .stores
                .iter()
                .filter_map(|own| own.store.clone())
                .collect(),
            keys: Vec::new(),
        };
        let mut found = Vec::new();
        for (store, own) in self.stores.iter().enumerate() {
            let extras = if store == 0 { &self.extras[..] } else { &[] };
            for (own_name, value) in own.attributes()?.into_iter().chain(extras.iter().copied()) {
                let name = own
                    .store
                    .as_ref()
                    .map_or_else(|| own_name.to_owned(), |store| store.qualify(own_name));
                if outline.locate(&name).0 != store.checked_sub(1) {
                    return Err(ambiguous(&name));
                }
                outline.keys.push(Key::new(name));
                found.push(Found {
                    store,
                    own_name,
                    value,
                });
            }
            check_graph_size(std::iter::repeat_n(0, found.len()))?;
        }
        let mut names = HashSet::with_capacity(found.len());
        if let Some(repeated) = outline.keys.iter().find(|key| !names.insert(&key.name)) {
            return Err(ambiguous(&repeated.name));
        }
        Ok((outline, found))
    }

    /// A dict of attributes, or what `InMemoryDataset.save` makes of a `HeteroData`.
    fn from_dict(dict: Value<'a>) -> Result<Self> {
        let global = dict.get("_global_store");
        let mut stores = vec![PygStore {
            store: None,
            mapping: global.unwrap_or(dict),
            state: None,
        }];
        if global.is_some() {
            check_graph_size(std::iter::repeat_n(0, dict.len().unwrap_or(0)))?;
            let entries = dict.entries().into_iter().flatten();
            for (key, mapping) in entries.filter(|(key, _)| key.as_str() != Some("_global_store")) {
                stores.push(PygStore {
                    store: Some(store_of(key)?),
                    mapping,
                    state: None,
                });
            }
        }
        Ok(Self {
            class: None,
            stores,
            extras: Vec::new(),
        })
    }

    fn from_object(object: Value<'a>) -> Result<Self> {
        let state = object.state().filter(|_| is_graph_object(object));
        let state = state.ok_or_else(|| not_a_graph(object))?;
        let class = object.class_name();
        let Some(own) = state
            .get("_store")
            .or_else(|| state.get("_global_store"))
            .and_then(PygStore::pickled)
        else {
            return Ok(Self {
                class,
                ..Self::from_dict(state)?
            });
        };
        let mut stores = vec![own];
        let typed = ["_node_store_dict", "_edge_store_dict"].map(|key| state.get(key));
        for (key, store) in typed
            .into_iter()
            .flatten()
            .filter_map(Value::entries)
            .flatten()
        {
            let own = PygStore::pickled(store).ok_or_else(|| not_a_graph(store))?;
            stores.push(PygStore {
                store: Some(store_of(key)?),
                ..own
            });
            check_graph_size(std::iter::repeat_n(0, stores.len()))?;
        }
        Ok(Self {
            class,
            stores,
            extras: private_attributes(state).collect(),
        })
    }

    /// A collated dict comes with its class beside it.
    pub(super) fn or_class(self, class: Option<&'a str>) -> Self {
        Self {
            class: self.class.or(class),
            ..self
        }
    }
}

/// Whether a value is a graph on its own evidence: a lone dict is more often a checkpoint.
pub(super) fn is_graph(value: Value<'_>) -> bool {
    match value.kind() {
        ValueKind::Dict => value.get("_global_store").is_some() || has_telltale(value),
        _ => is_graph_object(value),
    }
}

pub(super) fn is_graph_object(value: Value<'_>) -> bool {
    value.state().is_some_and(|state| {
        let store = state.get("_store").or_else(|| state.get("_global_store"));
        let is_pyg_1 = || TELLTALE_KEYS.iter().any(|key| state.get(key).is_some());
        store.and_then(PygStore::pickled).is_some() || (is_pyg_1() && state.get("slices").is_none())
    })
}

/// The key `pos` may also hold the positive examples of a dataset.
fn has_telltale(dict: Value<'_>) -> bool {
    let holds_graphs = |own: Value<'_>| is_graph_object(own.item(0).unwrap_or(own));
    TELLTALE_KEYS
        .iter()
        .filter_map(|key| dict.get(key))
        .any(|own| !holds_graphs(own))
}

fn ambiguous(name: &str) -> Error {
    Error::unsupported(format_args!("the name `{name}` stands for two attributes"))
}

pub(super) fn not_a_graph(found: Value<'_>) -> Error {
    let keys = found.entries().into_iter().flatten();
    let keys: Vec<_> = keys.take(3).filter_map(|(key, _)| key.as_str()).collect();
    let found = found.describe();
    Error::malformed(match keys[..] {
        [] => format!("expected graphs, found {found}"),
        _ => format!("expected graphs, found {found} that begins with the keys {keys:?}"),
    })
}
