//! The one value that the format computes: an edge's length as a fraction of the cutoff.

use std::ops::Range;

use crate::Graph;
use crate::model::squared_distance;

/// For the edges in `ranges`, the value that column 0 of `edge_attr` has in a sound docking graph,
/// or NaN if there is none. `None` unless `pos` is float32 `[N, 3]` and `edge_index` is int64
/// `[2, edges]`.
///
/// IEEE 754 fixes the result of each step, and Rust neither fuses nor reorders them, so every
/// machine gives the same bits.
pub(crate) fn scaled_lengths(
    graph: &Graph,
    edges: usize,
    ranges: &[Range<usize>],
    cutoff: f64,
) -> Option<Vec<f32>> {
    let (pos, edge_index) = (graph.tensor("pos")?, graph.tensor("edge_index")?);
    if !matches!(pos.shape()[..], [_, 3]) || edge_index.shape()[..] != [2, edges] {
        return None;
    }
    let (pos, ends) = (pos.values::<f32>().ok()?, edge_index.values::<i64>().ok()?);
    let (points, _) = pos.as_chunks::<3>();
    let (sources, targets) = ends.split_at(edges);

    let point = |node: i64| {
        let point = usize::try_from(node).ok().and_then(|node| points.get(node));
        point.unwrap_or(&[f32::NAN; 3]).map(f64::from)
    };
    let mut squares = Vec::with_capacity(ranges.iter().map(Range::len).sum());
    for range in ranges {
        let pairs = sources[range.clone()].iter().zip(&targets[range.clone()]);
        squares.extend(pairs.map(|(&from, &to)| squared_distance(point(from), point(to))));
    }
    // A loop of its own, so that the square roots and divisions vectorise.
    let scale = |square: &f64| (square.sqrt() / cutoff) as f32;
    Some(squares.iter().map(scale).collect())
}
