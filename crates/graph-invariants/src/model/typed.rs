//! Graphs whose nodes and edges have types, as in PyG's `HeteroData`.

use super::{Graph, Key, Store, Value};

/// The attributes of one type as a graph of their own, under their names without the type.
pub(crate) struct StoreGraph<'a> {
    /// `None` for the attributes of the whole graph.
    pub(crate) store: Option<&'a Store>,
    pub(crate) graph: Graph,
}

impl Graph {
    /// Declares a node type, which makes the graph heterogeneous.
    ///
    /// An attribute belongs to the type `author` if its name begins with `author.`. The plain value
    /// `author.num_nodes` sets that type's number of nodes.
    ///
    /// ```
    /// use graph_invariants::{Graph, Tensor};
    ///
    /// let graph = Graph::new()
    ///     .with_node_type("author")
    ///     .with_node_type("paper")
    ///     .with_edge_type(["author", "writes", "paper"])
    ///     .with("author.x", Tensor::from(vec![0.5_f32, 0.25]))
    ///     .with("paper.num_nodes", 3)
    ///     .with("author__writes__paper.edge_index", Tensor::from_vec([2, 1], vec![1_i64, 2])?);
    /// assert_eq!((graph.num_nodes(), graph.num_edges()), (5, 1));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    #[must_use]
    pub fn with_node_type(self, name: impl Into<String>) -> Self {
        self.with_type(Store::Nodes(name.into()))
    }

    /// Declares an edge type as `[source type, relation, target type]`.
    ///
    /// An attribute belongs to the type `["author", "writes", "paper"]` if its name begins with
    /// `author__writes__paper.`. [`with_node_type`](Self::with_node_type) has an example.
    #[must_use]
    pub fn with_edge_type(self, triple: [impl Into<String>; 3]) -> Self {
        self.with_type(Store::Edges(triple.map(Into::into)))
    }

    /// Returns the node types, in order. Only a `HeteroData` has any.
    pub fn node_types(&self) -> impl Iterator<Item = &str> {
        self.outline().types.iter().filter_map(|store| match store {
            Store::Nodes(name) => Some(name.as_str()),
            Store::Edges(_) => None,
        })
    }

    /// Returns the edge types, in order, each as its source's type, its relation and its target's
    /// type.
    pub fn edge_types(&self) -> impl Iterator<Item = [&str; 3]> {
        self.outline().types.iter().filter_map(|store| match store {
            Store::Edges(triple) => Some(triple.each_ref().map(String::as_str)),
            Store::Nodes(_) => None,
        })
    }

    pub(crate) fn is_typed(&self) -> bool {
        !self.outline().types.is_empty()
    }

    /// Each type in order, and last the attributes that belong to none.
    pub(crate) fn stores(&self) -> Vec<StoreGraph<'_>> {
        let outline = self.outline();
        let mut graphs = vec![Graph::new(); outline.types.len() + 1];
        for (key, attribute) in self.entries() {
            let (place, own_name) = outline.locate(&key.name);
            let graph = &mut graphs[place.unwrap_or(outline.types.len())];
            let stated = match attribute.as_value() {
                Some(&Value::Int(count)) if own_name == "num_nodes" => count.try_into().ok(),
                _ => None,
            };
            match stated {
                Some(count) => *graph = std::mem::take(graph).with_num_nodes(count),
                None => {
                    let name = own_name.to_owned();
                    graph.insert_key(Key { name, ..*key }, attribute.clone());
                }
            }
        }
        let stores = outline.types.iter().map(Some).chain([None]);
        let paired = stores.zip(graphs);
        paired
            .map(|(store, graph)| StoreGraph { store, graph })
            .collect()
    }

    pub(crate) fn with_type(mut self, store: Store) -> Self {
        if !self.outline().types.contains(&store) {
            self.outline_mut().types.push(store);
        }
        self
    }
}

impl StoreGraph<'_> {
    pub(crate) fn node_type(&self) -> Option<&str> {
        match self.store? {
            Store::Nodes(name) => Some(name),
            Store::Edges(_) => None,
        }
    }

    /// The numbers of nodes that this store's sources and targets can be. A type that is not among
    /// `stores` has none.
    pub(crate) fn extent(&self, stores: &[StoreGraph<'_>]) -> [usize; 2] {
        let Some(Store::Edges([source, _, target])) = self.store else {
            return [self.graph.num_nodes(); 2];
        };
        [source, target].map(|name| {
            let own = stores.iter().find(|other| other.node_type() == Some(name));
            own.map_or(0, |own| own.graph.num_nodes())
        })
    }

    /// The full name of this store's attribute `own_name`.
    pub(crate) fn qualify(&self, own_name: &str) -> String {
        self.store
            .map_or_else(|| own_name.to_owned(), |store| store.qualify(own_name))
    }
}
