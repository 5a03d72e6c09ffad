//! The stacks of `generate_stacks.py`, and others that tests write themselves.

use std::path::Path;

use core_tensor::SafetensorsWriter;
use field_data::ndarray::{Array, Array2, Array4, Array5, ArrayRef, Axis, Dimension, stack};
use field_data::{
    CheckReport, Finding, FindingKind, Split, SplitOptions, SplitSpec, Tensor, check,
};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use crate::support::*;

/// Trajectories, steps, x and y.
pub(crate) fn u() -> Array4<f64> {
    let values = (0..960_u32).map(|counter| f64::from(counter * counter % 1009) / 10.0);
    Array::from_shape_vec((6, 5, 4, 8), values.collect()).unwrap()
}

pub(crate) fn velocity() -> Array5<f64> {
    stack![Axis(4), u() * 1000.0 + 5.0, -u() / 1000.0].mapv(|value| f64::from(value as f32))
}

/// An array as a split holds it.
pub(crate) fn flat<D: Dimension>(array: &ArrayRef<f64, D>) -> Array2<f32> {
    let fields = array.shape()[0];
    let values = array.iter().map(|&value| value as f32).collect();
    Array2::from_shape_vec((fields, array.len() / fields), values).unwrap()
}

/// Options that take these arrays in any dtype.
pub(crate) fn keys(list: &str) -> SplitOptions {
    SplitOptions::new().convert(true).parse_keys(list).unwrap()
}

#[track_caller]
pub(crate) fn load(split: &str, options: &SplitOptions) -> Split {
    load_from(&fixture("stacks"), split, options)
}

#[track_caller]
pub(crate) fn load_from(root: &Path, split: &str, options: &SplitOptions) -> Split {
    on_any_threads(|| Split::load(root, &split.parse().unwrap(), options).unwrap())
}

#[track_caller]
pub(crate) fn checked(root: &Path, splits: &[&str], options: &SplitOptions) -> CheckReport {
    let splits: Vec<SplitSpec> = splits.iter().map(|split| split.parse().unwrap()).collect();
    on_any_threads(|| check(root, &splits, options).unwrap())
}

/// Asserts the kind of each finding, and some words of its text.
#[track_caller]
pub(crate) fn assert_found(found: &[Finding], expected: &[(FindingKind, &str)]) {
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (finding, (kind, words)) in found.iter().zip(expected) {
        assert_eq!(finding.kind(), *kind, "{finding}");
        assert!(finding.to_string().contains(words), "{finding}");
    }
}

/// A root whose file `s` holds these arrays.
pub(crate) fn stack_of(arrays: impl IntoIterator<Item = (&'static str, Tensor)>) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let add = |writer: SafetensorsWriter, (name, array)| writer.tensor(name, array);
    let writer = arrays.into_iter().fold(SafetensorsWriter::new(), add);
    writer.save(root.path().join("s")).unwrap();
    root
}

/// A part of `stacks/expected.json`.
pub(crate) fn from_python<T: DeserializeOwned>(key: &str) -> T {
    let mut all: serde_json::Value = include_str!("../fixtures/stacks/expected.json")
        .parse()
        .unwrap();
    serde_json::from_value(all[key].take()).unwrap()
}
