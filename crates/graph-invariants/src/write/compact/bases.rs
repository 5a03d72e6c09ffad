//! Chooses the earlier graph that each graph is compared with.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::{Graph, Tensor};

/// Bounds the memory for a dataset in which no two graphs are alike.
const MAX_FAMILIES: usize = 1 << 20;
/// Four atoms identify a protein, whatever ligand follows it.
const LEADING_ATOM_BYTES: usize = 4 * 3 * size_of::<f32>();

/// A digest that graphs with much in common agree in. A wrong guess costs only space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Family(usize, u32);

impl Family {
    pub(super) fn of(graph: &Graph) -> Option<Self> {
        let digest = |bytes: &[u8]| Self(bytes.len(), crc32fast::hash(bytes));
        if let Some(true_pose) = graph.tensor("y_grt") {
            let bytes = true_pose.bytes();
            return Some(digest(&bytes[..bytes.len().min(LEADING_ATOM_BYTES)]));
        }
        Some(digest(&Self::tensor(graph)?.bytes()))
    }

    /// The tensor that tells the family of a graph that is no pose.
    pub(super) fn tensor(graph: &Graph) -> Option<&Tensor> {
        graph.tensor("x").or(graph.tensor("edge_index"))
    }
}

/// The first graph of each family, wherever in the dataset the others follow.
#[derive(Debug, Default)]
pub(super) struct Bases(HashMap<Family, usize>);

impl Bases {
    /// The base for graph `index`, unless it is the first of its family. Graphs must come in order.
    pub(super) fn choose(&mut self, index: usize, family: Family) -> Option<usize> {
        if self.0.len() == MAX_FAMILIES {
            self.0.clear();
        }
        match self.0.entry(family) {
            Entry::Occupied(first) => Some(*first.get()),
            Entry::Vacant(place) => {
                place.insert(index);
                None
            }
        }
    }
}
