//! One graph: named attributes, as in PyG's `Data`.

use core_tensor::{Error, Tensor};

use super::Value;

/// The attributes from whose rows PyG takes the node count.
const NODE_ATTRIBUTES: [&str; 6] = ["x", "feat", "pos", "batch", "node_type", "n_id"];

/// A graph of any schema, sound or broken: attributes in order, and perhaps a node count.
///
/// Clones share their tensors' data.
///
/// ```
/// use graph_invariants::{Graph, Tensor};
///
/// let graph = Graph::new()
///     .with("edge_index", Tensor::from_vec([2, 2], vec![0_i64, 2, 2, 0])?)
///     .with("name", "ozone");
/// assert_eq!((graph.num_nodes(), graph.num_edges()), (3, 2));
/// # Ok::<(), graph_invariants::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Graph {
    attributes: Vec<(String, Attribute)>,
    num_nodes: Option<usize>,
}

/// What a [`Graph`] holds under one name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Attribute {
    /// A tensor, or a numeric NumPy array.
    Tensor(Tensor),
    /// Text, a number, or a collection of such.
    Value(Value),
    /// A description of any other Python object. It can be neither stored nor compared.
    Opaque(String),
    /// Why a tensor, such as a sparse one, was not decoded. Work that needs it ends in an error.
    Undecoded(String),
}

impl Graph {
    /// A graph without attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Like [`insert`](Self::insert), for building a graph in one expression.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, attribute: impl Into<Attribute>) -> Self {
        self.insert(name, attribute);
        self
    }

    /// States the node count, which is otherwise inferred.
    #[must_use]
    pub fn with_num_nodes(mut self, count: usize) -> Self {
        self.num_nodes = Some(count);
        self
    }

    /// Sets an attribute. One that is there already keeps its place in the order.
    pub fn insert(&mut self, name: impl Into<String>, attribute: impl Into<Attribute>) {
        let name = name.into();
        match self.position(&name) {
            Some(index) => self.attributes[index].1 = attribute.into(),
            None => self.attributes.push((name, attribute.into())),
        }
    }

    /// Takes an attribute out.
    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        Some(self.attributes.remove(self.position(name)?).1)
    }

    /// The attribute of that name.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        Some(&self.attributes[self.position(name)?].1)
    }

    /// The attribute of that name, if it is a tensor.
    pub fn tensor(&self, name: &str) -> Option<&Tensor> {
        self.get(name)?.as_tensor()
    }

    /// The attribute of that name, if it is a plain value.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.get(name)?.as_value()
    }

    /// Every attribute with its name, in order.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &Attribute)> {
        let attributes = self.attributes.iter();
        attributes.map(|(name, attribute)| (name.as_str(), attribute))
    }

    /// The attributes that are tensors, in order.
    pub fn tensors(&self) -> impl Iterator<Item = (&str, &Tensor)> {
        self.attributes()
            .filter_map(|(name, attribute)| Some((name, attribute.as_tensor()?)))
    }

    /// The node count, if it was stated.
    pub fn explicit_num_nodes(&self) -> Option<usize> {
        self.num_nodes
    }

    /// The node count, as PyG finds it.
    ///
    /// It is the first of these that exists: the stated count; the rows of the earliest of `x`,
    /// `feat`, `pos`, `batch`, `node_type` and `n_id`; the rows of the earliest tensor with `node`
    /// in its name; one more than the largest entry of `edge_index`; 0.
    pub fn num_nodes(&self) -> usize {
        self.num_nodes
            .or_else(|| self.first_rows(|name| NODE_ATTRIBUTES.contains(&name)))
            .or_else(|| self.first_rows(|name| name.contains("node")))
            .or_else(|| self.nodes_reached_by_edges())
            .unwrap_or(0)
    }

    /// The columns of `edge_index`, or 0 unless that is a tensor of two rows.
    pub fn num_edges(&self) -> usize {
        match self.tensor("edge_index").map(|edges| &edges.shape()[..]) {
            Some(&[2, count]) => count,
            _ => 0,
        }
    }

    /// The size of the tensors' data.
    pub(crate) fn tensor_bytes(&self) -> usize {
        self.tensors()
            .map(|(_, tensor)| tensor.len() * tensor.dtype().size())
            .sum()
    }

    /// Fails if a tensor that `is_needed` could not be decoded.
    pub(crate) fn expect_decoded(
        &self,
        is_needed: impl Fn(&str) -> bool,
    ) -> core_tensor::Result<()> {
        self.attributes().try_for_each(|entry| match entry {
            (name, Attribute::Undecoded(cause)) if is_needed(name) => {
                Err(Error::unsupported(cause).context(format_args!("attribute `{name}`")))
            }
            _ => Ok(()),
        })
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.attributes.iter().position(|(own, _)| own == name)
    }

    fn first_rows(&self, is_per_node: impl Fn(&str) -> bool) -> Option<usize> {
        self.tensors()
            .filter(|(name, _)| is_per_node(name))
            .find_map(|(_, tensor)| tensor.shape().first().copied())
    }

    fn nodes_reached_by_edges(&self) -> Option<usize> {
        let ends = self.tensor("edge_index")?.to_i64().ok()?;
        let largest = usize::try_from(*ends.iter().max()?).ok()?;
        largest.checked_add(1)
    }
}

impl Attribute {
    /// The tensor, if this is one.
    pub fn as_tensor(&self) -> Option<&Tensor> {
        match self {
            Self::Tensor(tensor) => Some(tensor),
            _ => None,
        }
    }

    /// The plain value, if this is one.
    pub fn as_value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) => Some(value),
            _ => None,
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
