//! Checks of edges against the nodes at their ends.

use core_tensor::DType;

use super::subject::{Edges, Subject};
use super::{Failure, Outcome, first_false};

pub(super) fn within_cutoff(subject: &Subject<'_>) -> Option<Outcome> {
    let lengths = subject.lengths()?;
    let limit = subject.cutoff + subject.atol;
    let failure = |edge: usize| {
        let found = format!("length {}", lengths[edge]);
        Failure::new(found, format_args!("at most {}", subject.cutoff)).at_edge(edge)
    };
    let first = first_false(lengths.iter().map(|&length| length <= limit));
    Some(first.map(failure).into())
}

pub(super) fn distance_column(subject: &Subject<'_>) -> Option<Outcome> {
    let lengths = subject.lengths()?;
    if lengths.is_empty() {
        return Some(Outcome::Holds);
    }
    let edge_attr = subject.tensor("edge_attr")?;
    let first = match edge_attr.dtype() {
        DType::F32 => wrong_distance(subject, lengths, &edge_attr.to_f32().ok()?),
        _ => wrong_distance(subject, lengths, &edge_attr.to_f64().ok()?),
    };
    Some(first.into())
}

pub(super) fn endpoint_columns(subject: &Subject<'_>) -> Option<Outcome> {
    let edges = subject.bounded_edges()?;
    if edges.len() == 0 {
        return Some(Outcome::Holds);
    }
    let (edge_attr, kinds) = (subject.tensor("edge_attr")?, subject.tensor("is_protein")?);
    let first = match (edge_attr.dtype(), kinds.dtype()) {
        (DType::F32, DType::F32) => {
            wrong_ends(edges, &kinds.to_f32().ok()?, &edge_attr.to_f32().ok()?)
        }
        _ => wrong_ends(edges, &kinds.to_f64().ok()?, &edge_attr.to_f64().ok()?),
    };
    Some(first.into())
}

fn wrong_distance<T: Copy + Into<f64>>(
    subject: &Subject<'_>,
    lengths: &[f64],
    edge_attr: &[T],
) -> Option<Failure> {
    let (rows, _) = edge_attr.as_chunks::<4>();
    let (cutoff, atol) = (subject.cutoff, subject.atol);
    let is_close = |(row, length): (&[T; 4], &f64)| (row[0].into() - length / cutoff).abs() <= atol;
    let edge = first_false(rows.iter().zip(lengths).map(is_close))?;
    Some(Failure::new(rows[edge][0].into(), lengths[edge] / cutoff).at_edge(edge))
}

fn wrong_ends<T: Copy + PartialEq + std::fmt::Debug>(
    edges: &Edges<'_>,
    kinds: &[T],
    edge_attr: &[T],
) -> Option<Failure> {
    let (rows, _) = edge_attr.as_chunks::<4>();
    let expected = |(from, to): (i64, i64)| [kinds[from as usize], kinds[to as usize]];
    let mut pairs = rows.iter().zip(edges.pairs());
    let edge = pairs.position(|(row, pair)| [row[2], row[3]] != expected(pair))?;
    let failure = Failure::new(
        format_args!("{:?}", &rows[edge][2..]),
        format_args!("{:?}", expected(edges.pair(edge))),
    );
    Some(failure.at_edge(edge))
}
