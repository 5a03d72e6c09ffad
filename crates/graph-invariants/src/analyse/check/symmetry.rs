//! Whether each edge occurs as often as its reverse, and has the same features.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use rayon::slice::ParallelSliceMut;

use super::edges::Edges;
use super::subject::Subject;
use super::{Failure, Outcome};
use crate::Graph;
use crate::model::Reverses;

pub(super) fn bidirectional(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    let is_listed = |reverses: Reverses| reverses.fits(edges.sources(), edges.targets());
    if Reverses::ALL.into_iter().any(is_listed) || is_sorted_and_symmetric(edges, subject.nodes) {
        return Some(Outcome::Holds);
    }
    // Keys of 64 bits sort more than twice as fast as pairs.
    let fits_32_bits = edges.first_outside.is_none() && u32::try_from(subject.nodes).is_ok();
    let first = if fits_32_bits {
        first_surplus(subject, edges, |from, to| from << 32 | to)
    } else {
        first_surplus(subject, edges, |from, to| (from, to))
    };
    Some(first.into())
}

/// Tries for a proof in linear time, which sorted edges allow. `false` proves nothing.
fn is_sorted_and_symmetric(edges: &Edges<'_>, nodes: usize) -> bool {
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
fn first_surplus<K: Ord + Copy + Send>(
    subject: &Subject<'_>,
    edges: &Edges<'_>,
    key: impl Fn(i64, i64) -> K,
) -> Option<Failure> {
    let (mut rising, mut falling) = (Vec::new(), Vec::new());
    for (from, to) in edges.pairs() {
        if from < to {
            rising.push(key(from, to));
        } else if from > to {
            falling.push(key(to, from));
        }
    }
    rising.par_sort_unstable();
    falling.par_sort_unstable();
    if rising == falling {
        return None;
    }

    let (rising, falling) = (surplus(&rising, &falling), surplus(&falling, &rising));
    let edge = edges.pairs().position(|(from, to)| {
        let unmatched = if from < to { &rising } else { &falling };
        unmatched
            .binary_search(&key(from.min(to), from.max(to)))
            .is_ok()
    })?;
    let (from, to) = edges.pair(edge);
    let count = |pair| edges.pairs().filter(|&other| other == pair).count();
    let (there, back) = (count((from, to)), count((to, from)));
    let found = format!(
        "{there} of {} and {back} of its reverse",
        subject.arrow((from, to))
    );
    Some(Failure::new(found, "as many of each").at_edge(edge))
}

/// What remains of the sorted `keys` once each of the sorted `others` has cancelled its equal.
fn surplus<K: Ord + Copy>(keys: &[K], others: &[K]) -> Vec<K> {
    let mut others = others.iter().peekable();
    let is_unmatched = |key: &K| {
        while others.next_if(|&other| other < key).is_some() {}
        others.next_if_eq(&key).is_none()
    };
    keys.iter().copied().filter(is_unmatched).collect()
}

pub(super) fn edge_attr_symmetric(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    let digests = feature_digests(subject.graph, edges.len())?;
    let keys = || {
        edges
            .pairs()
            .zip(&digests)
            .map(|((from, to), &digest)| (from, to, digest))
    };
    let mut forward: Vec<_> = keys().collect();
    let mut backward: Vec<_> = keys()
        .map(|(from, to, digest)| (to, from, digest))
        .collect();
    forward.par_sort_unstable();
    backward.par_sort_unstable();
    let unmatched = surplus(&forward, &backward);
    let first = keys().position(|key| unmatched.binary_search(&key).is_ok());
    let failure = |edge| {
        let (from, to) = edges.pair(edge);
        let found = if edges.pairs().any(|pair| pair == (to, from)) {
            format!(
                "other features on {} than on its reverse",
                subject.arrow((from, to))
            )
        } else {
            format!("{} without its reverse", subject.arrow((from, to)))
        };
        Failure::new(found, "the same features in both directions").at_edge(edge)
    };
    Some(first.map(failure).into())
}

/// A digest of each edge's `edge_attr` and `edge_weight`, or else of its value in a sparse matrix.
pub(super) fn feature_digests(graph: &Graph, edges: usize) -> Option<Vec<u64>> {
    let mut features: Vec<_> = ["edge_attr", "edge_weight"]
        .iter()
        .filter_map(|name| graph.tensor(name))
        .collect();
    if features.is_empty() && edges > 0 {
        features.push(graph.sparse_adjacency()?.values()?);
    }
    let mut digests = vec![0; edges];
    for tensor in features.into_iter().filter(|_| edges > 0) {
        let width = (tensor.shape().first() == Some(&edges)).then(|| tensor.len() / edges)?;
        // Adding 0 makes -0 equal to 0. Integers keep their bits.
        let numbers: Vec<_> = match tensor.values::<i64>() {
            Ok(values) => values.iter().map(|&value| value as u64).collect(),
            Err(_) => tensor
                .to_f64()
                .ok()?
                .iter()
                .map(|value| (value + 0.0).to_bits())
                .collect(),
        };
        for (digest, row) in digests.iter_mut().zip(numbers.chunks(width.max(1))) {
            *digest = FixedState::default().hash_one((*digest, row));
        }
    }
    Some(digests)
}
