//! One graph: named attributes, as in PyG's `Data`.

use std::sync::Arc;

use core_tensor::{Error, Tensor};

use super::{Attribute, Key, Outline, Value};

/// A graph as PyG's `Data` holds it: named attributes in order, and perhaps a node count. It may
/// have any attributes, and need not pass any check.
///
/// The attributes of a `HeteroData` have their [type](Self::with_node_type) in their names, as in
/// `author.x` and `author__writes__paper.edge_index`. Clones share their tensors' data.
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
    outline: Arc<Outline>,
    /// One for each key of the outline.
    attributes: Vec<Attribute>,
    num_nodes: Option<usize>,
    source: Option<String>,
}

impl Graph {
    /// Creates a graph without attributes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an attribute as [`insert`](Self::insert) does, and returns the graph, so that calls can
    /// be chained.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, attribute: impl Into<Attribute>) -> Self {
        self.insert(name, attribute);
        self
    }

    /// Sets the number of nodes. By default it is [inferred](Self::num_nodes) from the attributes.
    #[must_use]
    pub fn with_num_nodes(mut self, count: usize) -> Self {
        self.num_nodes = Some(count);
        self
    }

    /// Sets an attribute. If the graph has one of that name, it is replaced and keeps its place in
    /// the order.
    ///
    /// ```
    /// use graph_invariants::{Graph, Value};
    ///
    /// let mut graph = Graph::new().with("name", "ozone");
    /// graph.insert("name", "trioxygen");
    /// assert_eq!(graph.value("name").and_then(Value::as_str), Some("trioxygen"));
    /// assert!(graph.remove("name").is_some());
    /// ```
    pub fn insert(&mut self, name: impl Into<String>, attribute: impl Into<Attribute>) {
        self.insert_key(Key::new(name), attribute.into());
    }

    /// Removes an attribute and returns it, if the graph has one of that name.
    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        let place = self.position(name)?;
        self.outline_mut().keys.remove(place);
        Some(self.attributes.remove(place))
    }

    /// Returns the attribute of that name.
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        Some(&self.attributes[self.position(name)?])
    }

    /// Returns the attribute of that name, if it is a tensor.
    pub fn tensor(&self, name: &str) -> Option<&Tensor> {
        self.get(name)?.as_tensor()
    }

    /// Returns the attribute of that name, if it is a plain value.
    pub fn value(&self, name: &str) -> Option<&Value> {
        self.get(name)?.as_value()
    }

    /// Returns every attribute with its name, in order.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&str, &Attribute)> {
        let names = self.outline.keys.iter().map(|key| key.name.as_str());
        names.zip(&self.attributes)
    }

    /// Returns the attributes that are tensors, in order.
    pub fn tensors(&self) -> impl Iterator<Item = (&str, &Tensor)> {
        self.attributes()
            .filter_map(|(name, attribute)| Some((name, attribute.as_tensor()?)))
    }

    /// Returns every tensor with its name, in order. Unlike [`tensors`](Self::tensors), it includes
    /// those within [`Nested`](crate::Nested) attributes, under names such as `adj_t.values`.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// let graph = Dataset::open("tests/fixtures/everyday/nested.pt")?.get(0)?;
    /// assert!(graph.all_tensors().any(|(name, _)| name == "conformers.1"));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn all_tensors(&self) -> impl Iterator<Item = (String, &Tensor)> {
        self.attributes().flat_map(|(name, attribute)| {
            let within = match attribute {
                Attribute::Tensor(tensor) => vec![(String::new(), tensor)],
                Attribute::Nested(nested) => nested.tensors(),
                _ => Vec::new(),
            };
            within
                .into_iter()
                .map(move |(path, tensor)| (format!("{name}{path}"), tensor))
        })
    }

    /// Returns the node count, if it was stated.
    pub fn explicit_num_nodes(&self) -> Option<usize> {
        self.num_nodes
    }

    /// Returns the Python class that the graph was saved as, with its module, unless that is PyG's
    /// `Data` or `HeteroData`, or a dict. A subclass may have rules of its own for batching.
    pub fn class(&self) -> Option<&str> {
        self.outline.class.as_deref()
    }

    /// Returns the split that the graph was saved in, such as the key `train` of a dict of lists.
    pub fn split(&self) -> Option<&str> {
        self.outline.split.as_deref()
    }

    /// Returns the name of the file that held only this graph, or its key in a dict of graphs.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// There is an attribute for each key of the outline.
    pub(crate) fn from_parts(
        outline: Arc<Outline>,
        attributes: Vec<Attribute>,
        num_nodes: Option<usize>,
    ) -> Self {
        debug_assert_eq!(outline.keys.len(), attributes.len());
        Self {
            outline,
            attributes,
            num_nodes,
            source: None,
        }
    }

    pub(crate) fn with_source(mut self, source: Option<String>) -> Self {
        self.source = source;
        self
    }

    pub(crate) fn outline(&self) -> &Arc<Outline> {
        &self.outline
    }

    /// The number of keys must stay as it is.
    pub(super) fn outline_mut(&mut self) -> &mut Outline {
        Arc::make_mut(&mut self.outline)
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (&Key, &Attribute)> {
        self.outline.keys.iter().zip(&self.attributes)
    }

    pub(crate) fn entry(&self, name: &str) -> Option<(&Key, &Attribute)> {
        self.entries().find(|(key, _)| key.name == name)
    }

    pub(crate) fn insert_key(&mut self, key: Key, attribute: Attribute) {
        match self.position(&key.name) {
            Some(place) => {
                if self.outline.keys[place] != key {
                    self.outline_mut().keys[place] = key;
                }
                self.attributes[place] = attribute;
            }
            None => {
                self.outline_mut().keys.push(key);
                self.attributes.push(attribute);
            }
        }
    }

    /// A copy whose tensors keep no memory alive but their own.
    pub(crate) fn detached(mut self) -> core_tensor::Result<Self> {
        let mut copy = |view: &Tensor| {
            Tensor::from_bytes(view.dtype(), view.shape(), view.bytes().into_owned())
        };
        for attribute in &mut self.attributes {
            match attribute {
                Attribute::Tensor(tensor) => *tensor = copy(tensor)?,
                Attribute::Nested(nested) => *nested.0 = nested.0.try_map(&mut copy)?,
                _ => {}
            }
        }
        Ok(self)
    }

    /// The size of the tensors' data.
    pub(crate) fn tensor_bytes(&self) -> usize {
        self.attributes.iter().map(Attribute::tensor_bytes).sum()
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
        self.outline.keys.iter().position(|key| key.name == name)
    }
}
