//! What the graphs of a dataset mostly have in common: their class, types and attribute names.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

/// Graphs share one of these, so that a small graph costs no names of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// The Python class, unless it is PyG's `Data` or `HeteroData`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) split: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) types: Vec<Store>,
    pub(crate) keys: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Key {
    pub(crate) name: String,
    /// PyG joins tensors in a batch, but lists NumPy arrays.
    #[serde(default, rename = "numpy", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_numpy: bool,
}

/// A node type or an edge type. It prints as the prefix of its attributes' names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Store {
    Nodes(String),
    /// The source's type, the relation and the target's type.
    Edges([String; 3]),
}

impl Outline {
    /// The place in `types` of the type that an attribute belongs to, and its name there.
    pub(crate) fn locate<'a>(&self, name: &'a str) -> (Option<usize>, &'a str) {
        let types = self.types.iter().enumerate();
        let owners = types.filter_map(|(place, store)| Some((Some(place), store.strip(name)?)));
        let closest = owners.min_by_key(|(_, own_name)| own_name.len());
        closest.unwrap_or((None, name))
    }

    /// Whether PyG takes an attribute for indices of nodes, which a batch renumbers.
    pub(crate) fn holds_indices(&self, name: &str) -> bool {
        match self.locate(name) {
            _ if self.types.is_empty() => is_index(name),
            (Some(place), own_name) => self.types[place].is_edges() && own_name.contains("index"),
            (None, _) => false,
        }
    }

    /// The axis along which PyG joins this attribute of several graphs.
    pub(crate) fn join_axis(&self, name: &str, rank: usize) -> usize {
        if self.holds_indices(name) {
            rank.saturating_sub(1)
        } else {
            0
        }
    }

    /// Whether this is PyG's `TemporalData`, whose edges are the events in `src` and `dst`.
    pub(crate) fn is_temporal(&self) -> bool {
        self.class.as_deref() == Some("torch_geometric.data.temporal.TemporalData")
    }
}

impl Key {
    pub(crate) fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            is_numpy: false,
        }
    }
}

impl Store {
    pub(crate) fn is_edges(&self) -> bool {
        matches!(self, Self::Edges(_))
    }

    /// The full name of this type's attribute `own_name`.
    pub(crate) fn qualify(&self, own_name: &str) -> String {
        format!("{self}.{own_name}")
    }

    fn strip<'a>(&self, name: &'a str) -> Option<&'a str> {
        match self {
            Self::Nodes(kind) => name.strip_prefix(kind)?.strip_prefix('.'),
            Self::Edges([source, relation, target]) => [source, "__", relation, "__", target, "."]
                .into_iter()
                .try_fold(name, |rest, part| rest.strip_prefix(part)),
        }
    }
}

impl Display for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nodes(kind) => f.write_str(kind),
            Self::Edges(triple) => f.write_str(&triple.join("__")),
        }
    }
}

/// Whether PyG takes this attribute of a graph without types for indices of nodes.
pub(crate) fn is_index(name: &str) -> bool {
    name.contains("index") || name == "face"
}

/// The axis along which PyG joins the tensors called `name` of several graphs without types.
pub(crate) fn item_axis(name: &str, rank: usize) -> usize {
    if is_index(name) {
        rank.saturating_sub(1)
    } else {
        0
    }
}
