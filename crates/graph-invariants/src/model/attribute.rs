//! What a graph holds under one name.

use core_tensor::Tensor;

use super::{Nested, Sparse, Tree, Value};

/// What a [`Graph`](crate::Graph) holds under one name.
///
/// ```
/// use graph_invariants::{Attribute, Dataset, Value};
///
/// let graph = Dataset::open("tests/fixtures/everyday/nested.pt")?.get(0)?;
/// assert!(matches!(graph.get("x"), Some(Attribute::Tensor(_))));
/// assert!(matches!(graph.get("name"), Some(Attribute::Value(Value::Text(_)))));
/// assert!(matches!(graph.get("conformers"), Some(Attribute::Nested(_))));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Attribute {
    /// A tensor, or a numeric NumPy array.
    Tensor(Tensor),
    /// Text, a number, or a collection of such.
    Value(Value),
    /// A description of any other Python object. It can be neither stored nor compared.
    Opaque(String),
    /// Why a tensor, such as a quantized one, was not decoded. Work that needs it ends in an error.
    Undecoded(String),
    /// A sparse tensor, a NumPy array of text, or a collection that holds tensors.
    Nested(Nested),
}

impl Attribute {
    /// Returns the tensor, if this is one.
    pub fn as_tensor(&self) -> Option<&Tensor> {
        match self {
            Self::Tensor(tensor) => Some(tensor),
            _ => None,
        }
    }

    /// Returns the plain value, if this is one.
    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn from_tree(tree: Tree<Tensor>) -> Self {
        match (tree.to_plain(), tree) {
            (Some(plain), _) => Self::Value(plain.to_value()),
            (None, Tree::Tensor(tensor)) => Self::Tensor(tensor),
            (None, tree) => Self::Nested(Nested(Box::new(tree))),
        }
    }

    pub(crate) fn as_tree(&self) -> Option<&Tree<Tensor>> {
        match self {
            Self::Nested(nested) => Some(&nested.0),
            _ => None,
        }
    }

    pub(crate) fn as_sparse(&self) -> Option<&Sparse<Tensor>> {
        match self.as_tree()? {
            Tree::Sparse(sparse) => Some(sparse),
            _ => None,
        }
    }

    /// The shape of a tensor or an array of any kind.
    pub(crate) fn shape(&self) -> Option<&[usize]> {
        match self.as_sparse() {
            Some(sparse) => Some(&sparse.shape),
            None => self.elements().map(|tensor| &tensor.shape()[..]),
        }
    }

    /// The stored elements of a tensor or an array of any kind.
    pub(crate) fn elements(&self) -> Option<&Tensor> {
        match self.as_tree() {
            Some(Tree::Numpy(array)) => Some(array),
            Some(Tree::Sparse(sparse)) => sparse.values(),
            _ => self.as_tensor(),
        }
    }

    /// What this is, in a few words.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Tensor(tensor) => format!("{} {}", tensor.dtype(), tensor.shape()),
            Self::Value(_) => "a plain value".to_owned(),
            Self::Nested(nested) => nested.to_string(),
            Self::Opaque(what) | Self::Undecoded(what) => what.clone(),
        }
    }

    pub(crate) fn tensor_bytes(&self) -> usize {
        let size = |tensor: &Tensor| tensor.len() * tensor.dtype().size();
        match self {
            Self::Tensor(tensor) => size(tensor),
            Self::Nested(nested) => nested.0.leaves().into_iter().map(size).sum(),
            _ => 0,
        }
    }
}

impl From<Tensor> for Attribute {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl<T: Into<Value>> From<T> for Attribute {
    fn from(value: T) -> Self {
        Self::Value(value.into())
    }
}
