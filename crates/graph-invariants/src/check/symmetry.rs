//! Whether each edge occurs as often as its reverse.

use super::edge_structure::arrow;
use super::subject::{Edges, Subject};
use super::{Failure, Outcome};

pub(super) fn bidirectional(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    let (sources, targets) = (edges.sources(), edges.targets());
    // The quick proof takes memory for each node, and a graph may claim any number of those.
    let can_be_quick = edges.first_outside.is_none() && subject.nodes <= 16 * edges.len();
    let is_proved = can_be_quick
        && (mirrors_itself(sources, targets, subject.nodes)
            || mirrors_itself(targets, sources, subject.nodes));
    if is_proved {
        return Some(Outcome::Holds);
    }
    Some(first_surplus(edges).into())
}

/// Proves symmetry in linear time for edges that are sorted by `major`, then `minor`. `false`
/// proves nothing.
///
/// In such a list, the edges into a node come in the same order as the edges out of it. So a cursor
/// for each node steps through its outgoing edges, and must meet each incoming one's reverse.
fn mirrors_itself(major: &[i64], minor: &[i64], nodes: usize) -> bool {
    if major
        .array_windows()
        .fold(0, |signs, [a, b]| signs | (b - a))
        < 0
    {
        return false;
    }
    let mut ends = vec![0; nodes + 1];
    for (edge, &node) in major.iter().enumerate() {
        ends[node as usize + 1] = edge + 1;
    }
    for node in 0..nodes {
        ends[node + 1] = ends[node + 1].max(ends[node]);
    }

    let mut cursors = ends[..nodes].to_vec();
    let all_met = major.iter().zip(minor).all(|(from, &to)| {
        let cursor = &mut cursors[to as usize];
        *cursor += 1;
        minor.get(*cursor - 1) == Some(from)
    });
    all_met && cursors == ends[1..]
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
