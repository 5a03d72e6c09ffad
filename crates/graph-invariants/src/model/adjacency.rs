//! The other ways in which PyG holds edges: sparse and dense adjacency matrices, and events.

use std::borrow::Cow;
use std::iter::repeat_n;

use core_tensor::Tensor;

use super::{Graph, Sparse};

/// In the order of preference. In `adj_t` the rows are the targets.
const MATRICES: [&str; 3] = ["edge_index", "adj", "adj_t"];

impl Graph {
    /// The edges as a tensor `[2, E]`, unless the graph has none in a form that can be read.
    pub(crate) fn edge_list(&self) -> Option<Cow<'_, Tensor>> {
        if let Some(edge_index) = self.tensor("edge_index") {
            return matches!(edge_index.shape()[..], [2, _]).then_some(Cow::Borrowed(edge_index));
        }
        let [sources, targets] = self.ends()?;
        let edge_index = Tensor::from_vec([2, sources.len()], [sources, targets].concat());
        edge_index.ok().map(Cow::Owned)
    }

    /// Whether the graph has `edge_index` or a sparse adjacency matrix, sound or not.
    pub(crate) fn declares_edges(&self) -> bool {
        self.get("edge_index").is_some() || self.sparse_adjacency().is_some()
    }

    pub(crate) fn sparse_adjacency(&self) -> Option<&Sparse<Tensor>> {
        MATRICES.iter().find_map(|name| self.get(name))?.as_sparse()
    }

    pub(super) fn num_edges_elsewhere(&self) -> Option<usize> {
        if self.outline().is_temporal() {
            return Some(self.tensor("src")?.len());
        }
        let sparse = self.sparse_adjacency()?;
        let per_entry = sparse.values().or_else(|| sparse.part("col"))?;
        per_entry.shape().first().copied()
    }

    fn ends(&self) -> Option<[Vec<i64>; 2]> {
        if self.outline().is_temporal() {
            return Some([integers(self.tensor("src"))?, integers(self.tensor("dst"))?]);
        }
        let (name, matrix) = MATRICES
            .iter()
            .find_map(|&name| Some((name, self.get(name)?)))?;
        let mut ends = match matrix.as_sparse() {
            Some(sparse) => sparse_entries(sparse)?,
            None => nonzero_entries(matrix.as_tensor()?)?,
        };
        if name == "adj_t" {
            ends.reverse();
        }
        Some(ends)
    }
}

/// The row and the column of each entry.
fn sparse_entries(matrix: &Sparse<Tensor>) -> Option<[Vec<i64>; 2]> {
    let part = |name| integers(matrix.part(name));
    let compressed = |starts, others| {
        let others = part(others)?;
        Some([expand(&part(starts)?, others.len())?, others])
    };
    match matrix.layout.as_str() {
        "sparse_coo" if matrix.part("indices")?.shape().first() == Some(&2) => {
            let mut rows = part("indices")?;
            let columns = rows.split_off(rows.len() / 2);
            Some([rows, columns])
        }
        "sparse_csr" => compressed("crow_indices", "col_indices"),
        "sparse_csc" => {
            compressed("ccol_indices", "row_indices").map(|[columns, rows]| [rows, columns])
        }
        "torch_sparse" if matrix.part("row").is_some() => Some([part("row")?, part("col")?]),
        "torch_sparse" => compressed("rowptr", "col"),
        _ => None,
    }
}

/// The row of each of `len` entries, from where each row starts.
fn expand(starts: &[i64], len: usize) -> Option<Vec<i64>> {
    let covers = starts.first() == Some(&0) && starts.last() == Some(&(len as i64));
    let rows = starts.array_windows().zip(0..);
    let rows = rows.flat_map(|([start, end], row)| repeat_n(row, (end - start) as usize));
    (covers && starts.is_sorted()).then(|| rows.collect())
}

/// Of a square matrix, whose entries may be vectors, as `ToDense` makes them of edge features.
fn nonzero_entries(matrix: &Tensor) -> Option<[Vec<i64>; 2]> {
    let (nodes, depth) = match matrix.shape()[..] {
        [rows, columns] if rows == columns => (rows, 1),
        [rows, columns, depth @ (1..)] if rows == columns => (rows, depth),
        _ => return None,
    };
    let values = matrix.to_f64().ok()?;
    let entries = values.chunks(depth).enumerate();
    let edges = entries.filter(|(_, entry)| entry.iter().any(|&value| value != 0.0));
    let ends = edges.map(|(place, _)| ((place / nodes) as i64, (place % nodes) as i64));
    let (rows, columns) = ends.unzip();
    Some([rows, columns])
}

fn integers(tensor: Option<&Tensor>) -> Option<Vec<i64>> {
    Some(tensor?.to_i64().ok()?.into_owned())
}
