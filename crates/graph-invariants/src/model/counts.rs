//! The numbers of nodes and edges, as PyG finds them.

use std::collections::BTreeSet;

use super::{Graph, Store, Value, item_axis};

/// The attributes from whose rows PyG takes the node count.
const NODE_ATTRIBUTES: [&str; 6] = ["x", "feat", "pos", "batch", "node_type", "n_id"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeCount {
    Known(usize),
    /// From the largest index, which misses any isolated nodes at the end.
    Guessed(usize),
    Missing,
}

impl NodeCount {
    pub(crate) fn or_zero(self) -> usize {
        match self {
            Self::Known(count) | Self::Guessed(count) => count,
            Self::Missing => 0,
        }
    }
}

impl Graph {
    /// Returns the number of nodes, as PyG infers it. In a heterogeneous graph it is the sum over
    /// the node types.
    ///
    /// It is the first of these that exists:
    ///
    /// 1. the stated count;
    /// 2. the rows of the earliest of `x`, `feat`, `pos`, `batch`, `node_type` and `n_id`;
    /// 3. the length of the earliest tensor with `node` in its name, along the axis that PyG joins;
    /// 4. the rows of `adj`, or the columns of `adj_t`;
    /// 5. one more than the largest entry of `edge_index`, or of `face`;
    /// 6. 0.
    ///
    /// ```
    /// use graph_invariants::{Graph, Tensor};
    ///
    /// let graph = Graph::new().with("edge_index", Tensor::from_vec([2, 1], vec![0_i64, 4])?);
    /// assert_eq!(graph.num_nodes(), 5);
    /// assert_eq!(graph.with_num_nodes(8).num_nodes(), 8);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn num_nodes(&self) -> usize {
        if !self.is_typed() {
            return self.node_count().or_zero();
        }
        let stores = self.stores();
        let node_types = stores.iter().filter(|store| store.node_type().is_some());
        node_types.fold(0, |sum, store| sum.saturating_add(store.graph.num_nodes()))
    }

    /// Returns the number of edges. In a heterogeneous graph it is the sum over the edge types.
    ///
    /// The edges are the columns of an `edge_index` with two rows, the entries of a sparse `adj` or
    /// `adj_t`, or the events of a `TemporalData`. A graph with none of these has 0.
    pub fn num_edges(&self) -> usize {
        if self.is_typed() {
            let stores = self.stores();
            let edge_types = stores
                .iter()
                .filter(|own| own.store.is_some_and(Store::is_edges));
            return edge_types.map(|store| store.graph.num_edges()).sum();
        }
        match self.tensor("edge_index").map(|edges| &edges.shape()[..]) {
            Some(&[2, count]) => count,
            Some(_) => 0,
            None => self.num_edges_elsewhere().unwrap_or(0),
        }
    }

    /// The graph without these attributes, but with the node counts that it has with them.
    pub(crate) fn without(&self, names: &BTreeSet<String>) -> Self {
        let mut rest = self.clone();
        for name in names {
            rest.remove(name);
        }
        if !self.is_typed() {
            let count = self.node_count();
            return if rest.node_count() == count {
                rest
            } else {
                rest.with_num_nodes(count.or_zero())
            };
        }
        let mut stated = Vec::new();
        for (before, after) in self.stores().iter().zip(rest.stores()) {
            let count = before.graph.node_count();
            if before.node_type().is_some() && after.graph.node_count() != count {
                stated.push((
                    before.qualify("num_nodes"),
                    Value::Int(count.or_zero() as i128),
                ));
            }
        }
        stated
            .into_iter()
            .fold(rest, |rest, (name, count)| rest.with(name, count))
    }

    /// For a graph without types.
    pub(crate) fn node_count(&self) -> NodeCount {
        let length = |name: &str, axis: usize| self.get(name)?.shape()?.get(axis).copied();
        let known = self
            .explicit_num_nodes()
            .or_else(|| self.nodes_in_events())
            .or_else(|| self.first_length(|name| NODE_ATTRIBUTES.contains(&name)))
            .or_else(|| self.first_length(|name| name.contains("node") && !name.starts_with('_')))
            .or_else(|| length("adj", 0))
            .or_else(|| length("adj_t", 1));
        if let Some(count) = known {
            return NodeCount::Known(count);
        }
        let guessed = self
            .nodes_reached_by("edge_index")
            .or_else(|| self.nodes_reached_by("face"));
        guessed.map_or(NodeCount::Missing, NodeCount::Guessed)
    }

    fn first_length(&self, is_per_node: impl Fn(&str) -> bool) -> Option<usize> {
        let mut named = self.attributes().filter(|(name, _)| is_per_node(name));
        named.find_map(|(name, attribute)| {
            let shape = attribute.shape()?;
            shape.get(item_axis(name, shape.len())).copied()
        })
    }

    fn nodes_in_events(&self) -> Option<usize> {
        if !self.outline().is_temporal() {
            return None;
        }
        self.nodes_reached_by("src")
            .max(self.nodes_reached_by("dst"))
    }

    fn nodes_reached_by(&self, name: &str) -> Option<usize> {
        let ends = self.tensor(name)?.to_i64().ok()?;
        let largest = ends.iter().max().and_then(|&end| usize::try_from(end).ok());
        Some(largest.map_or(0, |largest| largest.saturating_add(1)))
    }
}
