//! Attributes that hold tensors without being one.

use std::convert::Infallible;
use std::fmt::{self, Display};

use core_tensor::Tensor;
use core_tensor::support::words;
use serde::{Deserialize, Serialize};

use super::StoredValue;

/// A sparse tensor, a NumPy array of text, or a list, tuple or dict that holds tensors.
///
/// It prints as a few words, such as `a list of 2 items`.
///
/// ```
/// use graph_invariants::{Attribute, Dataset};
///
/// let graph = Dataset::open("tests/fixtures/everyday/nested.pt")?.get(0)?;
/// let Some(Attribute::Nested(conformers)) = graph.get("conformers") else { unreachable!() };
/// let (path, second) = &conformers.tensors()[1];
/// assert_eq!((path.as_str(), &second.shape()[..]), (".1", &[3, 3][..]));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Nested(pub(crate) Box<Tree<Tensor>>);

/// A Python value with a `T` in the place of each tensor.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tree<T> {
    Tensor(T),
    Numpy(T),
    Value(StoredValue),
    List(Vec<Tree<T>>),
    Tuple(Vec<Tree<T>>),
    Dict(Vec<(StoredValue, Tree<T>)>),
    Sparse(Sparse<T>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sparse<T> {
    /// One of torch's, such as `sparse_csr`, or `torch_sparse` for that package's `SparseTensor`.
    pub(crate) layout: String,
    pub(crate) shape: Vec<usize>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) coalesced: bool,
    /// Named as the arguments of the function that makes such a tensor.
    pub(crate) parts: Vec<(String, T)>,
}

impl Nested {
    /// Returns each tensor within the attribute, in order, with its path.
    ///
    /// The path is `.0` for the first item of a list, `.key` for an entry of a dict, and `.values`
    /// or `.crow_indices` for a part of a sparse tensor.
    pub fn tensors(&self) -> Vec<(String, &Tensor)> {
        let mut found = Vec::new();
        self.0.collect_paths(String::new(), &mut found);
        found
    }
}

impl<T> Tree<T> {
    /// The same structure around other leaves, which are made in order.
    pub(crate) fn try_map<'a, U, E>(
        &'a self,
        leaf: &mut impl FnMut(&'a T) -> Result<U, E>,
    ) -> Result<Tree<U>, E> {
        let mut all = |items: &'a [Self]| -> Result<_, E> {
            items.iter().map(|item| item.try_map(leaf)).collect()
        };
        Ok(match self {
            Self::List(items) => Tree::List(all(items)?),
            Self::Tuple(items) => Tree::Tuple(all(items)?),
            Self::Tensor(own) => Tree::Tensor(leaf(own)?),
            Self::Numpy(own) => Tree::Numpy(leaf(own)?),
            Self::Value(value) => Tree::Value(value.clone()),
            Self::Dict(entries) => {
                let entries = entries.iter();
                let entries = entries.map(|(key, own)| Ok((key.clone(), own.try_map(leaf)?)));
                Tree::Dict(entries.collect::<Result<_, E>>()?)
            }
            Self::Sparse(sparse) => {
                let parts = sparse.parts.iter();
                let parts = parts.map(|(name, own)| Ok((name.clone(), leaf(own)?)));
                Tree::Sparse(Sparse {
                    layout: sparse.layout.clone(),
                    shape: sparse.shape.clone(),
                    coalesced: sparse.coalesced,
                    parts: parts.collect::<Result<_, E>>()?,
                })
            }
        })
    }

    pub(crate) fn map<'a, U>(&'a self, mut leaf: impl FnMut(&'a T) -> U) -> Tree<U> {
        let Ok(mapped) = self.try_map(&mut |own| Ok::<_, Infallible>(leaf(own)));
        mapped
    }

    /// Everything but the leaves.
    pub(crate) fn structure(&self) -> Tree<()> {
        self.map(|_| ())
    }

    pub(crate) fn leaves(&self) -> Vec<&T> {
        let mut leaves = Vec::new();
        self.map(|leaf| leaves.push(leaf));
        leaves
    }

    /// The plain value that this is, unless it holds a tensor.
    pub(crate) fn to_plain(&self) -> Option<StoredValue> {
        let all = |items: &[Self]| items.iter().map(Self::to_plain).collect::<Option<_>>();
        match self {
            Self::Value(value) => Some(value.clone()),
            Self::List(items) => all(items).map(StoredValue::List),
            Self::Tuple(items) => all(items).map(StoredValue::Tuple),
            Self::Dict(entries) => {
                let entries = entries.iter();
                let entries = entries.map(|(key, own)| Some((key.clone(), own.to_plain()?)));
                entries.collect::<Option<_>>().map(StoredValue::Dict)
            }
            Self::Tensor(_) | Self::Numpy(_) | Self::Sparse(_) => None,
        }
    }

    fn collect_paths<'a>(&'a self, path: String, found: &mut Vec<(String, &'a T)>) {
        match self {
            Self::Tensor(own) | Self::Numpy(own) => found.push((path, own)),
            Self::Value(_) => {}
            Self::List(items) | Self::Tuple(items) => {
                for (place, item) in items.iter().enumerate() {
                    item.collect_paths(format!("{path}.{place}"), found);
                }
            }
            Self::Dict(entries) => {
                for (key, own) in entries {
                    own.collect_paths(format!("{path}.{}", key.to_value().to_key()), found);
                }
            }
            Self::Sparse(sparse) => {
                let parts = sparse.parts.iter();
                found.extend(parts.map(|(name, own)| (format!("{path}.{name}"), own)));
            }
        }
    }
}

impl<T> Sparse<T> {
    pub(crate) fn part(&self, name: &str) -> Option<&T> {
        let found = self.parts.iter().find(|(own, _)| own == name);
        found.map(|(_, part)| part)
    }

    /// A `SparseTensor` may do without.
    pub(crate) fn values(&self) -> Option<&T> {
        self.part("values").or_else(|| self.part("value"))
    }
}

impl Display for Nested {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = |count: usize| words::counted(count, "item");
        match &*self.0 {
            Tree::Tensor(_) => f.write_str("a tensor"),
            Tree::Numpy(array) => write!(f, "a NumPy array of {}", array.dtype()),
            Tree::Value(_) => f.write_str("a plain value"),
            Tree::List(list) => write!(f, "a list of {}", items(list.len())),
            Tree::Tuple(tuple) => write!(f, "a tuple of {}", items(tuple.len())),
            Tree::Dict(dict) => write!(f, "a dict of {}", items(dict.len())),
            Tree::Sparse(sparse) => write!(f, "a {} tensor", sparse.layout),
        }
    }
}
