//! Checks of faults that break training, often far from their cause.

use core_tensor::Tensor;

use super::field_checks::first_non_finite;
use super::subject::Subject;
use super::{Failure, Outcome, first_false};
use crate::model::{NodeCount, Store, is_index};

const MASKS: [&str; 3] = ["train_mask", "val_mask", "test_mask"];

/// PyG's `Data.validate()` demands this too.
pub(super) fn has_node_count(subject: &Subject<'_>) -> Option<Outcome> {
    let is_missing = subject.nodes == 0 && subject.graph.node_count() == NodeCount::Missing;
    let failure = || {
        Failure::new(
            "no node count",
            "`num_nodes`, or a tensor such as `x` or `edge_index`",
        )
    };
    Some(is_missing.then(failure).into())
}

pub(super) fn has_known_node_count(subject: &Subject<'_>) -> Option<Outcome> {
    let found = match subject.graph.node_count() {
        NodeCount::Known(_) => return Some(Outcome::Holds),
        NodeCount::Guessed(count) => {
            format!("a node count of {count} that is guessed from the largest index")
        }
        NodeCount::Missing => "no node count".to_owned(),
    };
    Some(Outcome::Fails(Failure::new(
        found,
        "`num_nodes`, or a tensor such as `x`",
    )))
}

pub(super) fn has_nodes(subject: &Subject<'_>) -> Option<Outcome> {
    let failure = || Failure::new("no node", "at least one");
    Some((subject.nodes == 0).then(failure).into())
}

pub(super) fn index_bounds(subject: &Subject<'_>) -> Option<Outcome> {
    // An index of a node type may point anywhere, and PyG leaves it alone.
    if matches!(subject.store, Some(Store::Nodes(_))) {
        return Some(Outcome::Holds);
    }
    let mut indices = subject.graph.tensors().filter(|&(name, tensor)| {
        let has_shape = name == "face" || matches!(tensor.shape()[..], [2, _]);
        is_index(name) && has_shape && tensor.dtype().is_integer() && !subject.ignores(name)
    });
    let first =
        indices.find_map(|(name, tensor)| Some(first_stray(subject, tensor)?.in_field(name)));
    Some(first.into())
}

fn first_stray(subject: &Subject<'_>, tensor: &Tensor) -> Option<Failure> {
    let Ok(values) = tensor.to_i64() else {
        return Some(Failure::new("an index beyond int64", "the index of a node"));
    };
    let (sources, targets) = values.split_at(values.len() / 2);
    let stray = |ends: &[i64], nodes: usize| {
        first_false(ends.iter().map(|&end| (end as u64) < nodes as u64))
    };
    let (at, nodes) = match stray(sources, subject.nodes) {
        Some(at) => (at, subject.nodes),
        None => (
            sources.len() + stray(targets, subject.targets)?,
            subject.targets,
        ),
    };
    let found = format!("{} at {:?}", values[at], tensor.shape().unravel(at)?);
    Some(Failure::new(found, format_args!("an index in 0..{nodes}")))
}

/// A mask may have a column for each of several splits.
pub(super) fn masks(subject: &Subject<'_>) -> Option<Outcome> {
    // Knowledge graphs split their edges.
    let first = MASKS
        .iter()
        .find_map(|name| subject.graph.tensor(name)?.shape().first());
    let has_edge_rows = first.is_some_and(|&rows| {
        rows != subject.nodes && rows > 0 && rows == subject.graph.num_edges()
    });
    let is_per_edge = has_edge_rows || subject.store.is_some_and(Store::is_edges);
    let rows = if is_per_edge {
        subject.graph.num_edges()
    } else {
        subject.nodes
    };
    let mut earlier: Vec<(&str, Vec<bool>)> = Vec::new();
    for name in MASKS.into_iter().filter(|name| !subject.ignores(name)) {
        let Some(attribute) = subject.graph.get(name) else {
            continue;
        };
        let Some(mask) = attribute
            .as_tensor()
            .filter(|mask| mask.shape().first() == Some(&rows))
        else {
            let failure = Failure::new(attribute.describe(), format_args!("a mask of {rows} rows"));
            return Some(Outcome::Fails(failure.in_field(name)));
        };
        let mask: Vec<_> = mask
            .to_f64()
            .ok()?
            .iter()
            .map(|&flag| flag != 0.0)
            .collect();
        for (other_name, other) in &earlier {
            if let Some(row) = first_overlap([&mask, other], rows) {
                let found = format!("it in `{other_name}` too");
                let failure = Failure::new(found, "it in one mask at most").in_field(name);
                return Some(Outcome::Fails(if is_per_edge {
                    failure.at_edge(row)
                } else {
                    failure.at_node(row)
                }));
            }
        }
        earlier.push((name, mask));
    }
    Some(Outcome::Holds)
}

/// Masks with as many columns are compared split by split. Otherwise any column counts.
fn first_overlap(masks: [&[bool]; 2], rows: usize) -> Option<usize> {
    let [one, other] =
        masks.map(|mask| mask.chunks(mask.len().checked_div(rows).unwrap_or(0).max(1)));
    one.zip(other).position(|(one, other)| {
        if one.len() == other.len() {
            one.iter().zip(other).any(|(one, other)| *one && *other)
        } else {
            one.contains(&true) && other.contains(&true)
        }
    })
}

pub(super) fn all_finite(subject: &Subject<'_>) -> Option<Outcome> {
    let mut outcome = Outcome::Holds;
    for (name, attribute) in subject.graph.attributes() {
        if name == "y" || subject.ignores(name) {
            continue;
        }
        if matches!(attribute, crate::Attribute::Undecoded(_)) {
            outcome = Outcome::Unknown;
        }
        let within = attribute
            .as_tree()
            .into_iter()
            .flat_map(|tree| tree.leaves());
        for tensor in attribute.as_tensor().into_iter().chain(within) {
            if let Some((at, value)) = first_non_finite(tensor) {
                let found = format!("{value} at {:?}", tensor.shape().unravel(at)?);
                return Some(Outcome::Fails(
                    Failure::new(found, "a finite number").in_field(name),
                ));
            }
        }
    }
    Some(outcome)
}
