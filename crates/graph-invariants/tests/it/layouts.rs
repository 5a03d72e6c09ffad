//! Every form in which PyG's users store graphs.

use std::fs;
use std::io::Cursor;

use core_tensor::TensorFile;
use graph_invariants::{
    Attribute, ConvertOptions, Dataset, ErrorKind, Graph, Value, convert, validate,
};
use serde_json::json;

use crate::support::{all, assert_refused, assert_same, fixture, open, read_all};

/// Compares with the tensors that torch saved by another route.
#[track_caller]
fn assert_is_pose(graph: &Graph, index: usize) {
    let expected = TensorFile::open(fixture("expected.safetensors")).unwrap();
    for (name, tensor) in graph.tensors() {
        assert!(
            tensor.is_identical(&expected.read(&format!("{index}.{name}")).unwrap()),
            "{name}"
        );
    }
    assert_eq!((graph.tensors().count(), graph.attributes().len()), (8, 10));
    assert_eq!(graph.value("pose"), Some(&format!("p{index}").into()));
    assert_eq!(graph.explicit_num_nodes(), Some(8));
}

#[test]
fn every_layout_gives_the_same_graphs() {
    for name in [
        "list.pt",
        "views_in_dicts.pt",
        "collated.pt",
        "collated_dict.pt",
        "collated_pyg1.pt",
        "v1/poses",
        "v1/poses/manifest.json",
    ] {
        let graphs = read_all(&open(name)).unwrap();
        assert_eq!(graphs.len(), 3, "{name}");
        graphs
            .iter()
            .zip(0..)
            .for_each(|(graph, index)| assert_is_pose(graph, index));
    }
}

#[test]
fn a_file_may_hold_one_graph_and_come_from_any_reader() {
    let dataset =
        Dataset::from_reader(Cursor::new(fs::read(fixture("single.pt")).unwrap())).unwrap();
    assert_eq!(dataset.len(), 1);
    assert_is_pose(&dataset.get(0).unwrap(), 1);
    assert_refused(
        dataset.get(1),
        ErrorKind::InvalidArgument,
        &["graph 1", "out of range"],
    );
}

#[test]
fn faces_and_dicts_are_separated_like_pyg_does() {
    let graphs = read_all(&open("collated_nested.pt")).unwrap();
    let face = graphs[1].tensor("face").unwrap();
    assert_eq!(
        (&face.shape()[..], &face.to_i64().unwrap()[..]),
        (&[3, 2][..], &[2; 6][..])
    );
    assert_eq!(
        graphs[1].value("info").unwrap().to_json(),
        json!({"id": "m2"})
    );
    assert_same(&read_all(&open("collated_one.pt")).unwrap(), &graphs[1..]);
}

#[test]
fn plain_values_keep_their_types() {
    let graph = open("assorted.pt").get(1).unwrap();
    let inner = vec![
        Value::Int(1),
        Value::None,
        Value::Tuple(vec![true.into(), 0.1.into()]),
    ];
    let nested = vec![
        ("a".into(), inner.into()),
        (Value::Int(7), Value::Dict(Vec::new())),
    ];
    assert_eq!(graph.value("nested"), Some(&Value::Dict(nested)));
    assert_eq!(graph.value("big"), Some(&Value::Int(-(1 << 100))));
    assert_eq!(graph.value("numpy"), Some(&Value::Float(0.5)));
    assert_eq!(
        graph.tensor("array").unwrap().to_i64().unwrap()[..],
        [0, 1, 2]
    );
    assert_eq!(graph.explicit_num_nodes(), Some(4));
    assert!(graph.get("absent").is_none());
}

#[test]
fn a_stored_dataset_of_the_first_release_still_opens() {
    assert_same(
        &read_all(&open("v1/assorted")).unwrap(),
        &read_all(&open("assorted.pt")).unwrap(),
    );
}

#[test]
fn a_folder_is_read_in_natural_order_without_pygs_own_files() {
    let folder = tempfile::tempdir().unwrap();
    for (from, to) in [
        ("single.pt", "data_10.pt"),
        ("collated_one.pt", "data_9.PT"),
        ("refused/weights.pt", "pre_filter.pt"),
        ("refused/weights.pt", "pre_transform.pt"),
        ("generate.py", "._data_9.pt"),
    ] {
        fs::copy(fixture(from), folder.path().join(to)).unwrap();
    }
    let graphs = read_all(&Dataset::open(folder.path()).unwrap()).unwrap();
    assert_eq!(
        graphs.iter().map(Graph::num_nodes).collect::<Vec<_>>(),
        [2, 8]
    );

    fs::copy(fixture("list.pt"), folder.path().join("data_11.pt")).unwrap();
    let dataset = Dataset::open(folder.path()).unwrap();
    assert_refused(
        dataset.get(2),
        ErrorKind::Malformed,
        &["data_11.pt", "3 graphs"],
    );
}

#[test]
fn what_is_found_instead_of_graphs_is_named() {
    for (name, kind, word) in [
        ("batch", ErrorKind::Unsupported, "Batch"),
        ("weights", ErrorKind::Malformed, "bias"),
        ("stray_item", ErrorKind::Malformed, "item 1"),
        ("short_slices", ErrorKind::Malformed, "the 2 rows"),
        ("negative_count", ErrorKind::Malformed, "-1"),
    ] {
        let graphs =
            Dataset::open(fixture(&format!("refused/{name}.pt"))).and_then(|d| read_all(&d));
        assert_refused(graphs, kind, &[name, word]);
    }
    let empty = tempfile::tempdir().unwrap();
    assert_refused(
        Dataset::open(empty.path()),
        ErrorKind::NotFound,
        &["no graphs"],
    );
}

#[test]
fn other_objects_stop_a_conversion_until_each_is_ignored() {
    let source = open("refused/objects.pt");
    let graph = source.get(0).unwrap();
    assert!(
        matches!(graph.get("ratio"), Some(Attribute::Opaque(what)) if what.contains("Fraction"))
    );

    let folder = tempfile::tempdir().unwrap();
    let mut options = ConvertOptions::new().format(1);
    for name in ["ratio", "cycle", "adjacency"] {
        let refusal = convert(&source, folder.path(), &options);
        assert_refused(
            refusal,
            ErrorKind::Unsupported,
            &["objects.pt", "graph 0", name],
        );
        options = options.ignore([name]);
    }
    assert_eq!(
        convert(&source, folder.path(), &options)
            .unwrap()
            .num_graphs(),
        1
    );
}

/// These are the sample poses, which are large enough to copy runs of edges from their bases.
#[test]
fn stored_poses_of_the_first_release_have_their_two_planted_faults_and_no_other() {
    let report = validate(&open("v1/docking"), &all()).unwrap();
    let findings = report.findings().iter();
    let findings: Vec<_> = findings
        .map(|found| (found.name(), found.first_graph(), found.graphs()))
        .collect();
    assert_eq!(
        findings,
        [("edges_are_bidirectional", 4, 1), ("finite_values", 7, 1)]
    );
}
