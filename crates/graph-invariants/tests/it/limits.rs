//! Input past a limit is refused before memory is taken for it.

use std::fs::File;

use graph_invariants::{CompactWriter, ConvertOptions, Dataset, ErrorKind, Graph, Value};
use serde_json::json;

use crate::records::{lone, read};
use crate::support::{assert_refused, assert_same, compact, open, read_all};

#[test]
fn plain_values_that_multiply() {
    assert_refused(
        open("refused/doubling.pt").get(0),
        ErrorKind::LimitExceeded,
        &["doubling", "64 MiB"],
    );
}

#[test]
fn a_stride_0_tensor_of_absurd_shape() {
    assert_refused(
        open("refused/vast.pt").get(0),
        ErrorKind::LimitExceeded,
        &["vast.pt"],
    );
}

#[test]
fn one_tensor_under_many_names() {
    assert_refused(
        open("refused/repeated.pt").get(0),
        ErrorKind::LimitExceeded,
        &["16 GiB"],
    );
}

#[test]
fn a_record_that_claims_terabytes() {
    let claim = |shape: &[u64]| {
        read(&[lone(
            json!({"dtype": "float32", "shape": shape, "packing": "coded"}),
            &[0],
        )])
    };
    assert_refused(
        claim(&[1 << 40, 1 << 40]),
        ErrorKind::LimitExceeded,
        &["16 GiB"],
    );
    assert_refused(claim(&[1 << 31]), ErrorKind::Malformed, &["codes"]);
}

#[test]
fn too_many_attributes() {
    let attributes: Vec<_> = (0..4097)
        .map(|n| json!([n.to_string(), {"value": {"int": n}}]))
        .collect();
    let graphs = read(&[(json!({"index": 0, "attributes": attributes}), Vec::new())]);
    assert_refused(graphs, ErrorKind::LimitExceeded, &["4096"]);
}

#[test]
fn values_nest_32_levels_and_no_more() {
    let nested = |depth| {
        let value = (0..depth).fold(Value::None, |inner, _| {
            Value::Dict(vec![("k".into(), inner)])
        });
        Graph::new().with("deep", value)
    };
    let folder = compact(&[nested(32)], &ConvertOptions::new());
    assert_same(
        &read_all(&Dataset::open(folder.path()).unwrap()).unwrap(),
        &[nested(32)],
    );

    let mut writer =
        CompactWriter::create(folder.path().join("deeper"), &ConvertOptions::new()).unwrap();
    assert_refused(
        writer.push(nested(33)),
        ErrorKind::Unsupported,
        &["deep", "32 levels"],
    );
}

#[test]
fn a_deeply_nested_record() {
    let value = (0..100).fold(json!({"int": 0}), |inner, _| json!({"list": [inner]}));
    let graphs = read(&[(
        json!({"index": 0, "attributes": [["a", {"value": value}]]}),
        Vec::new(),
    )]);
    assert_refused(graphs, ErrorKind::Malformed, &["recursion limit"]);
}

#[test]
fn an_endless_manifest() {
    let folder = tempfile::tempdir().unwrap();
    let mut file = File::create(folder.path().join("manifest.json")).unwrap();
    std::io::Write::write_all(&mut file, br#"{"format": "assay"#).unwrap();
    file.set_len(200 << 20).unwrap();
    assert_refused(
        Dataset::open(folder.path()),
        ErrorKind::LimitExceeded,
        &["128 MiB"],
    );
}
