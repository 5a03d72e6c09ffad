//! A graph under examination, with whatever several checks need worked out once.
//!
//! Here and in the checks, `None` means that the graph is too broken to tell.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;

use core_tensor::Tensor;

use super::edge_geometry::Geometry;
use super::edges::Edges;
use super::field::Extent;
use super::points::Points;
use super::{Dim, Field};
use crate::Graph;
use crate::model::Store;

/// What the checks need besides the graph.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub(crate) cutoff: f64,
    pub(crate) atol: f64,
    /// Attributes that the checks of all attributes pass over.
    pub(crate) ignored: &'a BTreeSet<String>,
    /// The dataset's first graph with its index, which the others must batch with.
    pub(crate) first: Option<&'a (usize, Graph)>,
}

pub(super) struct Subject<'a> {
    pub(super) graph: &'a Graph,
    pub(super) fields: &'a [Field],
    pub(super) context: Context<'a>,
    pub(super) nodes: usize,
    /// The number of nodes that edges may lead to. It differs from `nodes` between two types.
    pub(super) targets: usize,
    /// The type whose attributes `graph` has, if it is a part of a graph with types.
    pub(super) store: Option<&'a Store>,
    /// Each node type with its first node, if `graph` joins several.
    pub(super) node_types: &'a [(&'a str, usize)],
    edges: OnceCell<Option<Edges<'a>>>,
    points: OnceCell<Option<Points<'a>>>,
    geometry: OnceCell<Option<Geometry>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(graph: &'a Graph, fields: &'a [Field], context: Context<'a>) -> Self {
        let nodes = graph.num_nodes();
        Self {
            graph,
            fields,
            context,
            nodes,
            targets: nodes,
            store: None,
            node_types: &[],
            edges: OnceCell::new(),
            points: OnceCell::new(),
            geometry: OnceCell::new(),
        }
    }

    /// What an axis should measure in this graph.
    pub(super) fn length_of(&self, dim: Dim) -> Option<usize> {
        match dim {
            Dim::Fixed(length) => Some(length),
            Dim::Nodes => Some(self.nodes),
            Dim::Any => None,
            Dim::Edges => match self.graph.get("edge_index") {
                None => (!self.needs_edge_index()).then(|| self.graph.num_edges()),
                Some(edge_index) => match edge_index.as_tensor()?.shape()[..] {
                    [2, count] => Some(count),
                    _ => None,
                },
            },
        }
    }

    /// Whether a shape is the one that a field states, or has its rows.
    pub(super) fn fits(&self, shape: &[usize], field: &Field) -> Option<bool> {
        let dims = field.dims();
        let has_rank = match field.extent {
            Extent::Shape(_) => shape.len() == dims.len(),
            _ => shape.len() >= dims.len(),
        };
        let mut fits = Some(has_rank);
        for (&length, &dim) in shape.iter().zip(dims).filter(|(_, dim)| **dim != Dim::Any) {
            match self.length_of(dim) {
                Some(expected) if has_rank && expected == length => {}
                None if has_rank => fits = None,
                _ => return Some(false),
            }
        }
        fits
    }

    /// Whether the user chose to leave an attribute out, with or without its type.
    pub(super) fn ignores(&self, name: &str) -> bool {
        let ignored = self.context.ignored;
        let is_qualified = || {
            self.store
                .is_some_and(|store| ignored.contains(&store.qualify(name)))
        };
        !ignored.is_empty() && (ignored.contains(name) || is_qualified())
    }

    /// An edge for people, such as `3 → 7`, or `author 3 → paper 2`.
    pub(super) fn arrow(&self, (from, to): (i64, i64)) -> String {
        let name = |node: i64| match self.type_of(node as usize) {
            Some((node_type, own)) => format!("{node_type} {own}"),
            None => node.to_string(),
        };
        format!("{} → {}", name(from), name(to))
    }

    /// The type of a node of a joined graph, and its index among that type's.
    pub(super) fn type_of(&self, node: usize) -> Option<(&'a str, usize)> {
        let (node_type, first) = self.node_types.iter().rfind(|(_, first)| *first <= node)?;
        Some((node_type, node - first))
    }

    /// A tensor that is as its field states, if the schema has one for it.
    pub(super) fn tensor(&self, name: &str) -> Option<&'a Tensor> {
        let tensor = self.graph.tensor(name)?;
        let mut fields = self.fields.iter().filter(|field| field.name == name);
        let fits = fields.all(|field| self.fits(tensor.shape(), field) == Some(true));
        fits.then_some(tensor)
    }

    /// The values of such a tensor, whatever its dtype.
    pub(super) fn values(&self, name: &str) -> Option<Cow<'a, [f64]>> {
        self.tensor(name)?.to_f64().ok()
    }

    pub(super) fn edges(&self) -> Option<&Edges<'a>> {
        self.edges.get_or_init(|| self.find_edges()).as_ref()
    }

    /// The edges, if their ends can be compared with each other.
    pub(super) fn integer_edges(&self) -> Option<&Edges<'a>> {
        self.edges().filter(|edges| edges.are_integers)
    }

    /// The edges, if their ends can be used as indices of nodes.
    pub(super) fn bounded_edges(&self) -> Option<&Edges<'a>> {
        self.edges().filter(|edges| edges.first_outside.is_none())
    }

    pub(super) fn points(&self) -> Option<&Points<'a>> {
        let find = || Points::new(self.tensor("pos")?, self.nodes);
        self.points.get_or_init(find).as_ref()
    }

    pub(super) fn geometry(&self) -> Option<&Geometry> {
        self.geometry.get_or_init(|| Geometry::of(self)).as_ref()
    }

    pub(super) fn needs_edge_index(&self) -> bool {
        let is_required = |field: &Field| !field.is_optional && field.name == "edge_index";
        self.fields.iter().any(is_required)
    }

    fn find_edges(&self) -> Option<Edges<'a>> {
        if self.graph.get("edge_index").is_none() && self.needs_edge_index() {
            return None;
        }
        Edges::of(self.graph.edge_list()?, [self.nodes, self.targets])
    }
}
