//! Whether each edge occurs as often as its reverse.

use super::edge_structure::arrow;
use super::edges::Edges;
use super::subject::Subject;
use super::{Failure, Outcome};

pub(super) fn bidirectional(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if is_plainly_symmetric(edges, subject.nodes) {
        return Some(Outcome::Holds);
    }
    Some(first_surplus(edges).into())
}

/// Tries for a proof in linear time, which sorted edges allow. `false` proves nothing.
fn is_plainly_symmetric(edges: &Edges<'_>, nodes: usize) -> bool {
    // The proof takes memory for each node, and a graph may claim any number of those.
    if edges.first_outside.is_some() || nodes > 16 * edges.len() {
        return false;
    }
    let (sources, targets) = (edges.sources(), edges.targets());
    if edges.are_canonical || sources.is_sorted() {
        return mirrors_itself(sources, targets, nodes);
    }
    targets.is_sorted() && mirrors_itself(targets, sources, nodes)
}

/// Pairs each edge off with its reverse. `major` is sorted, so each node's edges form a row.
///
/// If the rows are sorted too, a row's edges to lower nodes come first, and in the order in which
/// those nodes' rows are visited. So each row needs only a cursor to its first unpaired edge.
fn mirrors_itself(major: &[i64], minor: &[i64], nodes: usize) -> bool {
    let starts = row_starts(major, nodes);
    let mut cursors = starts.clone();
    (0..nodes).all(|node| {
        let unpaired = minor.get(cursors[node]..starts[node + 1]);
        let pair_off = |&other: &i64| {
            let cursor = &mut cursors[other as usize];
            *cursor += 1;
            let is_loop = other == node as i64;
            is_loop || (other > node as i64 && minor.get(*cursor - 1) == Some(&(node as i64)))
        };
        unpaired.is_some_and(|unpaired| unpaired.iter().all(pair_off))
    })
}

/// Where each node's row starts, and where the last one ends.
fn row_starts(major: &[i64], nodes: usize) -> Vec<usize> {
    const STRIDE: usize = 16;

    let mut edge = 0;
    let start_of = |node: usize| {
        let is_earlier = |edge: usize| major.get(edge).is_some_and(|&own| own < node as i64);
        while is_earlier(edge + STRIDE) {
            edge += STRIDE;
        }
        edge += (edge..edge + STRIDE + 1)
            .filter(|&edge| is_earlier(edge))
            .count();
        edge
    };
    (0..=nodes).map(start_of).collect()
}

/// The first edge that occurs more often than its reverse, for edges in any order.
fn first_surplus(edges: &Edges<'_>) -> Option<Failure> {
    let mut sorted: Vec<_> = edges.pairs().collect();
    sorted.sort_unstable();
    let count = |pair: (i64, i64)| {
        sorted.partition_point(|other| *other <= pair)
            - sorted.partition_point(|other| *other < pair)
    };
    edges.pairs().enumerate().find_map(|(edge, (from, to))| {
        let (there, back) = (count((from, to)), count((to, from)));
        (there > back).then(|| {
            let found = format!("{there} of {} and {back} of its reverse", arrow((from, to)));
            Failure::new(found, "as many of each").at_edge(edge)
        })
    })
}
