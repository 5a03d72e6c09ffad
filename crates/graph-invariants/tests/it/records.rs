//! Records made by hand from the format's description, with sound checksums.

use graph_invariants::{Dataset, ErrorKind, Graph, Result};
use serde_json::{Value as Json, json};

use crate::forge::{record, seal};
use crate::support::{assert_refused, read_all};

/// Reads graphs from their headers and payloads.
pub(crate) fn read(records: &[(Json, Vec<u8>)]) -> Result<Vec<Graph>> {
    let folder = tempfile::tempdir().unwrap();
    let bytes =
        |(header, payload): &(Json, Vec<u8>)| record(header.to_string().as_bytes(), payload);
    seal(
        folder.path(),
        &records.iter().map(bytes).collect::<Vec<_>>(),
    );
    read_all(&Dataset::open(folder.path())?)
}

/// The record of graph 0 with one tensor `a`.
pub(crate) fn lone(mut tensor: Json, payload: &[u8]) -> (Json, Vec<u8>) {
    tensor["bytes"] = json!(payload.len());
    (
        json!({"index": 0, "attributes": [["a", {"tensor": tensor}]]}),
        payload.to_vec(),
    )
}

/// A base whose `a` is `[10, 11, 12]`, and a graph of four rows with one run and the given own rows.
fn spliced(run: [u32; 3], own: &[u8]) -> [(Json, Vec<u8>); 2] {
    let base = lone(
        json!({"dtype": "int64", "shape": [3], "packing": "low8"}),
        &[10, 11, 12],
    );
    let payload = [run.map(u32::to_le_bytes).as_flattened(), own].concat();
    let mut second = lone(
        json!({"dtype": "int64", "shape": [4], "packing": "low8", "runs": 1}),
        &payload,
    );
    (second.0["index"], second.0["base"]) = (json!(1), json!(0));
    [base, second]
}

#[test]
fn runs_and_own_rows_interleave() {
    let graphs = read(&spliced([1, 1, 2], &[7, 8])).unwrap();
    assert_eq!(
        graphs[1].tensor("a").unwrap().to_i64().unwrap()[..],
        [7, 11, 12, 8]
    );
}

#[test]
fn codes_are_read_from_the_low_bits_up() {
    let payload = [
        &[0b10_00_10_01, 0b01][..],
        &2.5_f32.to_le_bytes(),
        &(-3_f32).to_le_bytes(),
    ]
    .concat();
    let graphs = read(&[lone(
        json!({"dtype": "float32", "shape": [5], "packing": "coded"}),
        &payload,
    )]);
    assert_eq!(
        graphs.unwrap()[0].tensor("a").unwrap().to_f32().unwrap()[..],
        [1.0, 2.5, 0.0, -3.0, 1.0]
    );
}

#[test]
fn a_run_outside_either_tensor_is_refused() {
    for run in [[3, 0, 2], [0, 2, 2], [u32::MAX; 3]] {
        assert_refused(
            read(&spliced(run, &[7, 8])),
            ErrorKind::Malformed,
            &["only.safetensors", "graph 1", "run"],
        );
    }
}

#[test]
fn too_few_own_rows_are_refused() {
    assert_refused(
        read(&spliced([1, 1, 2], &[7])),
        ErrorKind::Malformed,
        &["`a`", "do not fit"],
    );
}

#[test]
fn a_base_must_be_earlier_and_have_no_base() {
    let [base, mut second] = spliced([1, 1, 2], &[7, 8]);
    let mut third = second.clone();
    (third.0["index"], third.0["base"]) = (json!(2), json!(1));
    assert_refused(
        read(&[base.clone(), second.clone(), third]),
        ErrorKind::Malformed,
        &["base of its own"],
    );
    second.0["base"] = json!(1);
    assert_refused(
        read(&[base, second]),
        ErrorKind::Malformed,
        &["no earlier graph"],
    );
}

#[test]
fn codes_without_their_values_are_refused() {
    let coded = |codes| {
        read(&[lone(
            json!({"dtype": "float32", "shape": [1], "packing": "coded"}),
            &[codes],
        )])
    };
    assert_refused(coded(2), ErrorKind::Malformed, &["codes"]);
    assert_refused(coded(3), ErrorKind::Malformed, &["without a length"]);
}

#[test]
fn a_dangling_or_repeated_name_is_refused() {
    let with =
        |attributes: Json| read(&[(json!({"index": 0, "attributes": attributes}), Vec::new())]);
    assert_refused(
        with(json!([["a", {"same_as": "a"}]])),
        ErrorKind::Malformed,
        &["no earlier tensor"],
    );
    let entry = json!(["a", {"value": {"int": 1}}]);
    assert_refused(
        with(json!([entry, entry])),
        ErrorKind::Malformed,
        &["twice"],
    );
}
