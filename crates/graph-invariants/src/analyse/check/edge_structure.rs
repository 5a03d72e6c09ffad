//! Checks of the edges alone.

use rayon::slice::ParallelSliceMut;

use super::subject::Subject;
use super::{Failure, Outcome};

pub(super) fn bounds(subject: &Subject<'_>) -> Option<Outcome> {
    if !subject.graph.declares_edges() && !subject.needs_edge_index() {
        return Some(Outcome::Holds);
    }
    let edges = subject.edges()?;
    let failure = |edge| {
        let found = match subject.integer_edges() {
            Some(edges) => subject.arrow(edges.pair(edge)),
            None => "an end that is no index of a node".to_owned(),
        };
        let expected = match [subject.nodes, subject.targets] {
            [sources, targets] if sources == targets => format!("ends in 0..{sources}"),
            [sources, targets] => format!("a source in 0..{sources} and a target in 0..{targets}"),
        };
        Failure::new(found, expected).at_edge(edge)
    };
    Some(edges.first_outside.map(failure).into())
}

pub(super) fn no_self_edges(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if edges.are_plain {
        return Some(Outcome::Holds);
    }
    let first = edges.pairs().position(|(from, to)| from == to);
    let failure =
        |edge| Failure::new(subject.arrow(edges.pair(edge)), "two different ends").at_edge(edge);
    Some(first.map(failure).into())
}

pub(super) fn order(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if edges.are_canonical {
        return Some(Outcome::Holds);
    }
    let mut neighbours = edges.pairs().zip(edges.pairs().skip(1));
    let failure = |before: usize| {
        let expected = format!(
            "an edge that sorts after {}",
            subject.arrow(edges.pair(before))
        );
        Failure::new(subject.arrow(edges.pair(before + 1)), expected).at_edge(before + 1)
    };
    Some(
        neighbours
            .position(|(earlier, later)| later <= earlier)
            .map(failure)
            .into(),
    )
}

pub(super) fn no_duplicate_edges(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if edges.are_canonical {
        return Some(Outcome::Holds);
    }
    let mut sorted: Vec<_> = edges.pairs().zip(0_usize..).collect();
    sorted.par_sort_unstable();
    let repeats = sorted
        .array_windows()
        .filter(|[earlier, later]| earlier.0 == later.0);
    let first = repeats.min_by_key(|[_, (_, edge)]| *edge);
    let failure = |&[(pair, earlier), (_, edge)]: &[_; 2]| {
        let found = format!("{}, which is also edge {earlier}", subject.arrow(pair));
        Failure::new(found, "each edge once").at_edge(edge)
    };
    Some(first.map(failure).into())
}

pub(super) fn no_isolated_nodes(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.bounded_edges()?;
    // If there are more nodes than this, one of these is isolated.
    let mut is_linked = vec![false; subject.nodes.min(2 * edges.len() + 1)];
    for (from, to) in edges.pairs().filter(|(from, to)| from != to) {
        for end in [from, to] {
            if let Some(is_linked) = is_linked.get_mut(end as usize) {
                *is_linked = true;
            }
        }
    }
    let first = is_linked.iter().position(|is_linked| !is_linked);
    let failure = |node| Failure::new("no edge", "an edge to or from another node").at_node(node);
    Some(first.map(failure).into())
}

/// Keeps a required check of edges from passing on a graph in which it found none to read.
pub(super) fn has_edges(subject: &Subject<'_>) -> Option<Outcome> {
    subject.edges().map(|_| Outcome::Holds)
}
