//! Whether PyG can put a graph in one batch with the dataset's first.

use std::sync::Arc;

use core_tensor::Tensor;

use super::subject::Subject;
use super::{Failure, Outcome};
use crate::model::{Key, StoredValue, Tree, item_axis};
use crate::{Attribute, Graph, Value};

/// No subclass joins these along another axis than PyG does.
const STANDARD_NAMES: [&str; 5] = ["x", "pos", "edge_index", "edge_attr", "y"];

pub(super) fn batchable(subject: &Subject<'_>) -> Option<Outcome> {
    // A graph that stands alone has no other to disagree with.
    let Some((index, first)) = subject.context.first else {
        return Some(Outcome::Holds);
    };
    let failure = first_mismatch(subject, first).map(|(name, found, expected)| {
        Failure::new(found, format_args!("{expected}, as in graph {index}")).in_field(name)
    });
    Some(failure.into())
}

/// An attribute's name, what this graph has there, and what the first one has.
fn first_mismatch<'a>(
    subject: &Subject<'a>,
    first: &'a Graph,
) -> Option<(&'a str, String, String)> {
    let graph = subject.graph;
    // PyG leaves attributes that begin with `_` out of a batch.
    let counts = |name: &str| {
        let own_name = graph.outline().locate(name).1;
        !own_name.starts_with('_') && !subject.ignores(name) && !subject.ignores(own_name)
    };
    for (key, attribute) in first.entries().filter(|(key, _)| counts(&key.name)) {
        let expected = (key, attribute);
        match graph.entry(&key.name) {
            Some(found) if agree(first, found, expected) => {}
            Some(found) => {
                return Some((
                    &key.name,
                    describe(first, found, false),
                    describe(first, expected, true),
                ));
            }
            None => {
                return Some((
                    &key.name,
                    "nothing".to_owned(),
                    describe(first, expected, true),
                ));
            }
        }
    }
    if !Arc::ptr_eq(graph.outline(), first.outline()) {
        let mut entries = graph.entries();
        if let Some(extra) =
            entries.find(|(key, _)| first.get(&key.name).is_none() && counts(&key.name))
        {
            return Some((
                &extra.0.name,
                describe(graph, extra, false),
                "nothing".to_owned(),
            ));
        }
    }
    let stated = |graph: &Graph| {
        if graph.explicit_num_nodes().is_some() {
            "a stated count"
        } else {
            "nothing"
        }
    };
    let (found, expected) = (stated(graph), stated(first));
    (found != expected && counts("num_nodes"))
        .then(|| ("num_nodes", found.to_owned(), expected.to_owned()))
}

fn agree(
    first: &Graph,
    (key, found): (&Key, &Attribute),
    (first_key, expected): (&Key, &Attribute),
) -> bool {
    let name = key.name.as_str();
    match (found, expected) {
        // PyG lists NumPy arrays as they are.
        _ if key.is_numpy || first_key.is_numpy => key.is_numpy == first_key.is_numpy,
        (Attribute::Tensor(found), Attribute::Tensor(expected)) => {
            let may_choose_axis = first.class().is_some() && !STANDARD_NAMES.contains(&name);
            let axis = first.outline().join_axis(name, expected.shape().len());
            tensors_agree(found, expected, (!may_choose_axis).then_some(axis))
        }
        (Attribute::Nested(found), Attribute::Nested(expected)) => {
            trees_agree(&found.0, &expected.0, name)
        }
        (Attribute::Value(found), Attribute::Value(expected)) => values_agree(found, expected),
        (Attribute::Tensor(_) | Attribute::Nested(_), _)
        | (_, Attribute::Tensor(_) | Attribute::Nested(_)) => false,
        _ => true,
    }
}

/// Without an `axis`, they may differ along any one.
fn tensors_agree(found: &Tensor, expected: &Tensor, axis: Option<usize>) -> bool {
    let (shape, other) = (found.shape(), expected.shape());
    let mut differing = (0..shape.len()).filter(|&at| shape.get(at) != other.get(at));
    found.dtype() == expected.dtype()
        && shape.len() == other.len()
        && differing.next().is_none_or(|at| axis.unwrap_or(at) == at)
        && differing.next().is_none()
}

/// PyG makes a tensor of numbers, collates a dict key by key, and lists anything else.
fn values_agree(found: &Value, expected: &Value) -> bool {
    let is_number =
        |value: &Value| matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_));
    match (found, expected) {
        (Value::Dict(found), Value::Dict(expected)) => {
            let has = |(key, expected): &(Value, Value)| {
                found
                    .iter()
                    .any(|(own, found)| own == key && values_agree(found, expected))
            };
            found.len() == expected.len() && expected.iter().all(has)
        }
        (Value::Dict(_), _) | (_, Value::Dict(_)) => false,
        _ => is_number(found) == is_number(expected),
    }
}

fn trees_agree(found: &Tree<Tensor>, expected: &Tree<Tensor>, name: &str) -> bool {
    match (found, expected) {
        (Tree::Tensor(found), Tree::Tensor(expected)) => tensors_agree(
            found,
            expected,
            Some(item_axis(name, expected.shape().len())),
        ),
        (Tree::List(found) | Tree::Tuple(found), Tree::List(expected) | Tree::Tuple(expected)) => {
            // PyG joins a list of tensors place by place.
            let is_joined = |items: &[Tree<Tensor>]| matches!(items.first(), Some(Tree::Tensor(_)));
            let mut pairs = found.iter().zip(expected);
            !(is_joined(found) || is_joined(expected))
                || (found.len() == expected.len()
                    && pairs.all(|(found, expected)| trees_agree(found, expected, name)))
        }
        (Tree::Dict(found), Tree::Dict(expected)) => {
            let has = |(key, expected): &(StoredValue, Tree<Tensor>)| {
                found.iter().any(|(own, found)| {
                    own == key && trees_agree(found, expected, &key.to_value().to_key())
                })
            };
            found.len() == expected.len() && expected.iter().all(has)
        }
        (Tree::Sparse(found), Tree::Sparse(expected)) => found.layout == expected.layout,
        (Tree::Value(found), Tree::Value(expected)) => {
            values_agree(&found.to_value(), &expected.to_value())
        }
        (found, expected) => matches!((found, expected), (Tree::Numpy(_), Tree::Numpy(_))),
    }
}

/// `is_pattern` puts a `*` for the length that may differ.
fn describe(graph: &Graph, (key, attribute): (&Key, &Attribute), is_pattern: bool) -> String {
    match attribute {
        _ if key.is_numpy => "a NumPy array".to_owned(),
        Attribute::Tensor(tensor) if is_pattern && !tensor.shape().is_empty() => {
            let mut lengths: Vec<_> = tensor.shape().iter().map(usize::to_string).collect();
            lengths[graph.outline().join_axis(&key.name, tensor.shape().len())] = "*".to_owned();
            format!("{} [{}]", tensor.dtype(), lengths.join(", "))
        }
        Attribute::Value(Value::Bool(_) | Value::Int(_) | Value::Float(_)) => "a number".to_owned(),
        Attribute::Nested(nested) => {
            let tensors = nested.tensors();
            let shapes = tensors
                .iter()
                .map(|(path, tensor)| format!("{path} {} {}", tensor.dtype(), tensor.shape()));
            format!(
                "{nested} ({})",
                core_tensor::support::words::listed(shapes, tensors.len())
            )
        }
        _ => attribute.describe(),
    }
}
