//! Checks of edges against the nodes at their ends.
//!
//! The three share one pass, a block of edges at a time, so each edge leaves main memory once.

use std::fmt::Debug;

use core_tensor::DType;

use super::edges::Edges;
use super::screen::Screen;
use super::subject::{Context, Subject};
use super::{Failure, Outcome, first_false};

const BLOCK_EDGES: usize = 256;

/// The outcome of each check.
pub(super) struct Geometry {
    within_cutoff: Outcome,
    distance_column: Outcome,
    endpoint_columns: Outcome,
}

pub(super) fn within_cutoff(subject: &Subject<'_>) -> Option<Outcome> {
    Some(subject.geometry()?.within_cutoff.clone())
}

pub(super) fn distance_column(subject: &Subject<'_>) -> Option<Outcome> {
    Some(subject.geometry()?.distance_column.clone())
}

pub(super) fn endpoint_columns(subject: &Subject<'_>) -> Option<Outcome> {
    Some(subject.geometry()?.endpoint_columns.clone())
}

impl Geometry {
    pub(super) fn of(subject: &Subject<'_>) -> Option<Self> {
        let edges = subject.bounded_edges()?;
        let edge_attr = subject
            .tensor("edge_attr")
            .filter(|tensor| tensor.shape() == [edges.len(), 4]);
        let kinds = subject
            .tensor("is_protein")
            .filter(|tensor| tensor.shape() == [subject.nodes, 1]);
        let tensors = [edge_attr, kinds];
        if tensors
            .iter()
            .flatten()
            .all(|tensor| tensor.dtype() == DType::F32)
        {
            let [edge_attr, kinds] = tensors.map(|tensor| tensor?.to_f32().ok());
            let (edge_attr, kinds) = (edge_attr.as_deref(), kinds.as_deref());
            let Context { cutoff, atol, .. } = subject.context;
            let screen = subject.tensor("pos").zip(kinds);
            let screen = screen.and_then(|(pos, kinds)| Screen::new(pos, kinds, cutoff, atol));
            let is_proved = |sources: &[i64], targets: &[i64], rows: &[[f32; 4]]| {
                screen
                    .as_ref()
                    .is_some_and(|screen| screen.passes(sources, targets, rows))
            };
            return Some(Self::survey(subject, edges, edge_attr, kinds, is_proved));
        }
        let [edge_attr, kinds] = tensors.map(|tensor| tensor?.to_f64().ok());
        Some(Self::survey(
            subject,
            edges,
            edge_attr.as_deref(),
            kinds.as_deref(),
            |_, _, _| false,
        ))
    }

    /// Blocks for which `is_proved` holds are passed over.
    fn survey<T: Real>(
        subject: &Subject<'_>,
        edges: &Edges<'_>,
        edge_attr: Option<&[T]>,
        kinds: Option<&[T]>,
        is_proved: impl Fn(&[i64], &[i64], &[[T; 4]]) -> bool,
    ) -> Self {
        let mut geometry = Self {
            within_cutoff: Outcome::Holds,
            distance_column: Outcome::Holds,
            endpoint_columns: Outcome::Holds,
        };
        let mut buffer = [0.0; BLOCK_EDGES];
        for start in (0..edges.len()).step_by(BLOCK_EDGES) {
            let range = start..edges.len().min(start + BLOCK_EDGES);
            let (sources, targets) = (
                &edges.sources()[range.clone()],
                &edges.targets()[range.clone()],
            );
            let rows = edge_attr.map(|values| &values.as_chunks().0[range]);
            if rows.is_some_and(|rows| is_proved(sources, targets, rows)) {
                continue;
            }
            let block = Block {
                cutoff: subject.context.cutoff,
                atol: subject.context.atol,
                start,
                sources,
                targets,
                lengths: subject
                    .points()
                    .map(|points| points.distances(sources, targets, &mut buffer)),
                rows,
                kinds,
            };
            go_on(&mut geometry.within_cutoff, || block.within_cutoff());
            go_on(&mut geometry.distance_column, || block.distance_column());
            go_on(&mut geometry.endpoint_columns, || block.endpoint_columns());
        }
        geometry
    }
}

/// Takes a check on to the next block, if it has held so far.
fn go_on(outcome: &mut Outcome, check: impl FnOnce() -> Option<Outcome>) {
    if matches!(outcome, Outcome::Holds) {
        *outcome = check().unwrap_or(Outcome::Unknown);
    }
}

trait Real: Copy + Debug + PartialEq + Into<f64> {}

impl Real for f32 {}

impl Real for f64 {}

/// Consecutive edges from `start` on, with whatever is known of them.
struct Block<'a, T> {
    cutoff: f64,
    atol: f64,
    start: usize,
    sources: &'a [i64],
    targets: &'a [i64],
    lengths: Option<&'a [f64]>,
    rows: Option<&'a [[T; 4]]>,
    /// `is_protein`, of all nodes.
    kinds: Option<&'a [T]>,
}

impl<T: Real> Block<'_, T> {
    fn within_cutoff(&self) -> Option<Outcome> {
        let (lengths, cutoff) = (self.lengths?, self.cutoff);
        let limit = cutoff + self.atol;
        let first = first_false(lengths.iter().map(|&length| length <= limit));
        Some(self.outcome(first, |at| {
            Failure::new(
                format_args!("length {}", lengths[at]),
                format_args!("at most {cutoff}"),
            )
        }))
    }

    fn distance_column(&self) -> Option<Outcome> {
        let (rows, lengths) = (self.rows?, self.lengths?);
        let (cutoff, atol) = (self.cutoff, self.atol);
        let is_close =
            |(row, length): (&[T; 4], &f64)| (row[0].into() - length / cutoff).abs() <= atol;
        let first = first_false(rows.iter().zip(lengths).map(is_close));
        Some(self.outcome(first, |at| {
            Failure::new(rows[at][0].into(), lengths[at] / cutoff)
        }))
    }

    fn endpoint_columns(&self) -> Option<Outcome> {
        let (rows, kinds) = (self.rows?, self.kinds?);
        let kind = |&node: &i64| kinds[node as usize];
        let ends = self.sources.iter().zip(self.targets);
        let agrees =
            |(row, (from, to)): (&[T; 4], _)| (row[2] == kind(from)) & (row[3] == kind(to));
        let first = first_false(rows.iter().zip(ends).map(agrees));
        Some(self.outcome(first, |at| {
            let expected = [&self.sources[at], &self.targets[at]].map(kind);
            Failure::new(
                format_args!("{:?}", &rows[at][2..]),
                format_args!("{expected:?}"),
            )
        }))
    }

    fn outcome(&self, first: Option<usize>, describe: impl FnOnce(usize) -> Failure) -> Outcome {
        first.map(|at| describe(at).at_edge(self.start + at)).into()
    }
}
