//! A graph under examination, with whatever several checks need worked out once.
//!
//! Here and in the checks, `None` means that the graph is too broken to tell.

use std::borrow::Cow;
use std::cell::OnceCell;

use core_tensor::Tensor;

use super::edge_geometry::Geometry;
use super::edges::Edges;
use super::field::Extent;
use super::points::Points;
use super::{Dim, Field};
use crate::Graph;

pub(super) struct Subject<'a> {
    pub(super) graph: &'a Graph,
    pub(super) fields: &'a [Field],
    pub(super) nodes: usize,
    pub(super) cutoff: f64,
    pub(super) atol: f64,
    edges: OnceCell<Option<Edges<'a>>>,
    points: OnceCell<Option<Points<'a>>>,
    geometry: OnceCell<Option<Geometry>>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(graph: &'a Graph, fields: &'a [Field], cutoff: f64, atol: f64) -> Self {
        Self {
            graph,
            fields,
            nodes: graph.num_nodes(),
            cutoff,
            atol,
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
            Dim::Edges if self.has_no_edge_index() => Some(0),
            Dim::Edges => match self.graph.tensor("edge_index")?.shape()[..] {
                [2, count] => Some(count),
                _ => None,
            },
        }
    }

    /// Whether a tensor has the shape or the rows that its field states.
    pub(super) fn fits(&self, tensor: &Tensor, field: &Field) -> Option<bool> {
        let (shape, dims) = (tensor.shape(), field.dims());
        let has_rank = match field.extent {
            Extent::Shape(_) => shape.len() == dims.len(),
            _ => shape.len() >= dims.len(),
        };
        let axes = || {
            shape
                .iter()
                .zip(dims)
                .map(|(&length, &dim)| Some(self.length_of(dim)? == length))
        };
        if !has_rank || axes().any(|fits| fits == Some(false)) {
            return Some(false);
        }
        axes().all(|fits| fits.is_some()).then_some(true)
    }

    /// A tensor that is as its field states, if the schema has one for it.
    pub(super) fn tensor(&self, name: &str) -> Option<&'a Tensor> {
        let tensor = self.graph.tensor(name)?;
        let mut fields = self.fields.iter().filter(|field| field.name == name);
        let fits = fields.all(|field| self.fits(tensor, field) == Some(true));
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

    /// Whether the graph rightly does without edges.
    fn has_no_edge_index(&self) -> bool {
        let is_required = |field: &Field| field.name == "edge_index" && !field.is_optional;
        self.graph.get("edge_index").is_none() && !self.fields.iter().any(is_required)
    }

    fn find_edges(&self) -> Option<Edges<'a>> {
        if self.length_of(Dim::Edges)? == 0 {
            return Some(Edges::none());
        }
        Edges::of(self.graph.tensor("edge_index")?, self.nodes)
    }
}
