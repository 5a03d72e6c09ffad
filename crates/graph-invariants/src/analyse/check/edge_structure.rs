//! Checks of `edge_index` alone.

use super::subject::Subject;
use super::{Failure, Outcome};

pub(super) fn bounds(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.edges()?;
    let failure = |edge| {
        let found = match subject.integer_edges() {
            Some(edges) => arrow(edges.pair(edge)),
            None => "an end that is no index of a node".to_owned(),
        };
        Failure::new(found, format_args!("ends in 0..{}", subject.nodes)).at_edge(edge)
    };
    Some(edges.first_outside.map(failure).into())
}

pub(super) fn no_self_edges(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if edges.are_canonical {
        return Some(Outcome::Holds);
    }
    let first = edges.pairs().position(|(from, to)| from == to);
    let failure = |edge| Failure::new(arrow(edges.pair(edge)), "two different ends").at_edge(edge);
    Some(first.map(failure).into())
}

pub(super) fn order(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.integer_edges()?;
    if edges.are_canonical {
        return Some(Outcome::Holds);
    }
    let mut neighbours = edges.pairs().zip(edges.pairs().skip(1));
    let failure = |before: usize| {
        let expected = format!("an edge that sorts after {}", arrow(edges.pair(before)));
        Failure::new(arrow(edges.pair(before + 1)), expected).at_edge(before + 1)
    };
    Some(
        neighbours
            .position(|(earlier, later)| later <= earlier)
            .map(failure)
            .into(),
    )
}

pub(super) fn arrow((from, to): (i64, i64)) -> String {
    format!("{from} → {to}")
}
