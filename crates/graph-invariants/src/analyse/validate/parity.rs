//! Compares a graph with its legacy twin, attribute by attribute.

use std::collections::{BTreeMap, BTreeSet};

use core_tensor::{Result, Tensor, Tolerance, compare};

use super::ValidateOptions;
use crate::model::Key;
use crate::{Attribute, Graph, Nested, Parity, ParityRecord, Value};

const NUM_NODES: &str = "num_nodes";
const STRUCTURE_MISMATCH: &str = "structure_mismatch";

/// Two graphs to compare.
pub(super) struct Twins<'a> {
    pub(super) actual: &'a Graph,
    pub(super) expected: &'a Graph,
    pub(super) options: &'a ValidateOptions,
}

impl Twins<'_> {
    /// Whether the graphs are the same bit for bit. Far cheaper than [`parity`](Self::parity).
    pub(super) fn are_identical(&self) -> bool {
        let is_identical = |name: &str| match (self.actual.get(name), self.expected.get(name)) {
            (Some(Attribute::Tensor(a)), Some(Attribute::Tensor(e))) => a.is_identical(e),
            (Some(Attribute::Value(a)), Some(Attribute::Value(e))) => are_equal(a, e, true),
            (Some(Attribute::Nested(a)), Some(Attribute::Nested(e))) => {
                let mut tensors = a.0.leaves().into_iter().zip(e.0.leaves());
                a.0.structure() == e.0.structure() && tensors.all(|(a, e)| a.is_identical(e))
            }
            _ => false,
        };
        let (actual, expected) = (self.actual.num_nodes(), self.expected.num_nodes());
        (actual == expected || !self.options.includes(NUM_NODES))
            && self.type_mismatch().is_none()
            && self.names().into_iter().all(is_identical)
    }

    /// Whether the graphs are other things to Python, though their data may be the same.
    pub(super) fn differ_in_class(&self) -> bool {
        let differs = |(key, _): (&Key, &Attribute)| {
            let other = self.expected.entry(&key.name);
            other.is_some_and(|(other, _)| other.is_numpy != key.is_numpy)
                && self.options.includes(&key.name)
        };
        self.actual.class() != self.expected.class() || self.actual.entries().any(differs)
    }

    /// A type without attributes shows in no other record.
    fn type_mismatch(&self) -> Option<(String, ParityRecord)> {
        let [actual, expected] = [self.actual, self.expected].map(|graph| &graph.outline().types);
        let (store, reason) = match actual.iter().find(|store| !expected.contains(store)) {
            Some(store) => (store, "missing_in_legacy_graph"),
            None => (
                expected.iter().find(|store| !actual.contains(store))?,
                "missing_in_compact_graph",
            ),
        };
        Some((store.to_string(), ParityRecord::failed(reason)))
    }

    pub(super) fn parity(&self) -> Result<Parity> {
        let mut records =
            BTreeMap::from_iter(self.node_counts().into_iter().chain(self.type_mismatch()));
        for name in self.names() {
            let record = self.record(name)?;
            // An attribute may itself be called `num_nodes`; it must not hide a wrong count.
            if records.get(name).is_none_or(ParityRecord::passed) {
                records.insert(name.to_owned(), record);
            }
        }
        Ok(Parity::new(records))
    }

    fn names(&self) -> BTreeSet<&str> {
        let attributes = self.actual.attributes().chain(self.expected.attributes());
        let names = attributes.map(|(name, _)| name);
        names.filter(|name| self.options.includes(name)).collect()
    }

    /// Counts that are both inferred and agree are no attribute, and get no record.
    fn node_counts(&self) -> Option<(String, ParityRecord)> {
        let graphs = [self.actual, self.expected];
        let [actual, expected] = graphs.map(|graph| Value::Int(graph.num_nodes() as i128));
        let is_stated = graphs
            .iter()
            .any(|graph| graph.explicit_num_nodes().is_some());
        let record = ParityRecord::of_values(actual == expected, &actual, &expected);
        let is_wanted = self.options.includes(NUM_NODES) && (is_stated || !record.passed());
        is_wanted.then(|| (NUM_NODES.to_owned(), record))
    }

    fn record(&self, name: &str) -> Result<ParityRecord> {
        use Attribute::{Nested, Tensor, Value};

        let reason = match (self.actual.get(name), self.expected.get(name)) {
            (Some(Tensor(actual)), Some(Tensor(expected))) => {
                return self.tensors(name, actual, expected);
            }
            (Some(Value(actual)), Some(Value(expected))) => {
                let passed = are_equal(actual, expected, self.options.exact);
                return Ok(ParityRecord::of_values(passed, actual, expected));
            }
            (Some(Nested(actual)), Some(Nested(expected))) => {
                return self.nested(name, actual, expected);
            }
            (_, None) => "missing_in_legacy_graph",
            (None, _) => "missing_in_compact_graph",
            (Some(Tensor(_)), _) | (_, Some(Tensor(_))) => "field_is_not_tensor",
            (Some(Nested(_)), Some(Value(_))) | (Some(Value(_)), Some(Nested(_))) => {
                STRUCTURE_MISMATCH
            }
            _ => "opaque_object",
        };
        Ok(ParityRecord::failed(reason))
    }

    /// The record of the first tensor within that fails, or else of the last.
    fn nested(&self, name: &str, actual: &Nested, expected: &Nested) -> Result<ParityRecord> {
        let mut record = ParityRecord::failed(STRUCTURE_MISMATCH);
        if actual.0.structure() == expected.0.structure() {
            for (actual, expected) in actual.0.leaves().into_iter().zip(expected.0.leaves()) {
                record = self.tensors(name, actual, expected)?;
                if !record.passed() {
                    break;
                }
            }
        }
        Ok(record)
    }

    fn tensors(&self, name: &str, actual: &Tensor, expected: &Tensor) -> Result<ParityRecord> {
        let tolerance = match name {
            "edge_index" => Tolerance::new().atol(0.0).rtol(0.0),
            _ => self.options.tolerance(),
        };
        let comparison = compare(actual, expected, &tolerance)?;
        let must_be_identical = self.options.exact && comparison.passed();
        let difference = must_be_identical.then(|| first_difference(actual, expected));
        Ok(ParityRecord::of_tensors(comparison, difference.flatten()))
    }
}

/// The index of the first element whose bits differ.
fn first_difference(actual: &Tensor, expected: &Tensor) -> Option<Vec<usize>> {
    let (left, right) = (actual.bytes(), expected.bytes());
    if left == right {
        return None;
    }
    let byte = left.iter().zip(&*right).position(|(a, e)| a != e)?;
    actual.shape().unravel(byte / actual.dtype().size())
}

/// Python's `==`, except that NaN equals NaN. With `exact`, types and bits must agree too.
fn are_equal(actual: &Value, expected: &Value, exact: bool) -> bool {
    match (actual, expected) {
        (Value::Float(a), Value::Float(e)) if exact => a.to_bits() == e.to_bits(),
        (Value::Float(a), Value::Float(e)) => a == e || (a.is_nan() && e.is_nan()),
        (Value::List(a), Value::List(e)) | (Value::Tuple(a), Value::Tuple(e)) => {
            a.len() == e.len() && a.iter().zip(e).all(|(a, e)| are_equal(a, e, exact))
        }
        (Value::Dict(a), Value::Dict(e)) => {
            let mut pairs = by_key(a).into_iter().zip(by_key(e));
            a.len() == e.len()
                && pairs.all(|(a, e)| are_equal(&a.0, &e.0, exact) && are_equal(&a.1, &e.1, exact))
        }
        _ => {
            actual == expected
                || (!exact && whole(actual).is_some_and(|a| whole(expected) == Some(a)))
        }
    }
}

fn by_key(entries: &[(Value, Value)]) -> Vec<&(Value, Value)> {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_cached_key(|(key, _)| format!("{key:?}"));
    sorted
}

/// The integer that a number equals.
fn whole(value: &Value) -> Option<i128> {
    match *value {
        Value::Bool(flag) => Some(flag.into()),
        Value::Int(number) => Some(number),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < i128::MAX as f64 => {
            Some(number as i128)
        }
        _ => None,
    }
}
