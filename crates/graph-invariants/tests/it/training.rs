//! The checks for training.

use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};

use crate::support::{edge_index, everyday, findings};

fn zeros(shape: &[usize]) -> Tensor {
    Tensor::from_vec(shape, vec![0.0_f32; shape.iter().product()]).unwrap()
}

fn graph() -> Graph {
    Graph::new()
        .with("x", zeros(&[3, 2]))
        .with("edge_index", edge_index(&[(0, 1), (1, 2), (1, 0), (2, 1)]))
}

/// The check holds for `sound`, and fails for `broken` after it, with these words.
#[track_caller]
fn assert_caught(check: &str, sound: Graph, broken: Graph, words: &str) {
    let found = findings(check, &[sound, broken]);
    let is_it =
        |line: &String| line.starts_with(&format!("{check}: graph 1: ")) && line.contains(words);
    assert!(found.len() == 1 && is_it(&found[0]), "{found:?}");
}

#[test]
fn a_required_check_of_edges_that_finds_none_is_not_made() {
    let renamed = [Graph::new()
        .with("x", zeros(&[1]))
        .with("edge_index_intra", edge_index(&[(0, 0)]))];
    for check in [
        "edge_bounds",
        "no_self_edges",
        "legacy_edge_order",
        "edges_are_bidirectional",
        "no_isolated_nodes",
        "no_duplicate_edges",
        "edge_attr_symmetric",
    ] {
        assert!(
            findings(check, &renamed)[0].contains("not checked"),
            "{check}"
        );
    }
    assert!(findings("masks", &renamed).is_empty());
    assert!(findings("edge_attr_symmetric", &[graph()])[0].contains("not checked"));
}

#[test]
fn graphs_that_pyg_cannot_batch() {
    let with_y = |y: Tensor| graph().with("y", y);
    for (broken, words) in [
        (graph(), "y: found nothing, expected float32 [*, 2]"),
        (with_y(zeros(&[1, 3])), "found float32 [1, 3]"),
        (with_y(zeros(&[2])), "found float32 [2]"),
        (
            with_y(Tensor::from_vec([1, 2], vec![0_i64, 1]).unwrap()),
            "found int64",
        ),
        (graph().with("y", 1), "found a number"),
        (
            with_y(zeros(&[5, 2])).with("z", "text"),
            "z: found a plain value, expected nothing",
        ),
        (with_y(zeros(&[5, 2])).with_num_nodes(3), "num_nodes"),
    ] {
        assert_caught("batchable", with_y(zeros(&[1, 2])), broken, words);
    }
    assert!(findings("batchable", &[graph(), graph().with("_cache", 1)]).is_empty());
    assert!(findings("batchable", &everyday("nested")).is_empty());
}

#[test]
fn graphs_without_nodes_or_with_a_guessed_count() {
    assert_caught(
        "has_nodes",
        graph(),
        Graph::new().with("x", zeros(&[0, 2])),
        "no node",
    );
    assert_caught(
        "has_nodes",
        graph(),
        Graph::new().with("edge_index", edge_index(&[(0, 4)])),
        "5 that is guessed",
    );
}

#[test]
fn the_node_count_is_taken_along_the_joined_axis_and_from_faces() {
    assert_eq!(
        Graph::new()
            .with("node_pair_index", edge_index(&[(0, 1); 5]))
            .num_nodes(),
        5
    );
    assert_eq!(
        Graph::new()
            .with("face", Tensor::from_vec([3, 1], vec![0_i64, 4, 1]).unwrap())
            .num_nodes(),
        5
    );
}

#[test]
fn indices_that_name_no_node() {
    let labels = |edge| graph().with("edge_label_index", edge_index(&[edge]));
    assert_caught(
        "index_bounds",
        labels((2, 2)),
        labels((0, 3)),
        "edge_label_index: found 3 at [1, 0]",
    );
    let face = |corner: i64| {
        graph().with(
            "face",
            Tensor::from_vec([3, 1], vec![0, 1, corner]).unwrap(),
        )
    };
    assert_caught(
        "index_bounds",
        face(2),
        face(-1),
        "face: found -1 at [2, 0]",
    );

    let options = ValidateOptions::new()
        .schema(Schema::training())
        .ignore(["face"]);
    assert!(check_graph(&face(9), &options).unwrap().passed());
}

#[test]
fn masks_that_overlap_or_are_too_short() {
    let masks = |train: Tensor, test: &[bool]| {
        graph()
            .with("train_mask", train)
            .with("test_mask", Tensor::from(test.to_vec()))
    };
    let train = Tensor::from_vec([3, 2], vec![true, false, false, true, false, false]).unwrap();
    let sound = masks(train.clone(), &[false, false, true]);
    assert_caught(
        "masks",
        sound.clone(),
        masks(train.clone(), &[false, true, true]),
        "test_mask: node 1",
    );
    assert_caught(
        "masks",
        sound,
        masks(train, &[false, false]),
        "found bool [2], expected a mask of 3 rows",
    );
}

#[test]
fn masks_may_split_the_edges() {
    let masks = |test: [bool; 4]| {
        graph()
            .with("train_mask", Tensor::from(vec![true, true, false, false]))
            .with("test_mask", Tensor::from(test.to_vec()))
    };
    assert_caught(
        "masks",
        masks([false, false, true, true]),
        masks([false, true, true, true]),
        "test_mask: edge 1",
    );
}

#[test]
fn features_that_differ_from_those_of_the_reverse_edge() {
    let weighted = |weights: [f32; 4]| graph().with("edge_attr", Tensor::from(weights.to_vec()));
    assert_caught(
        "edge_attr_symmetric",
        weighted([0.0, 2.0, -0.0, 2.0]),
        weighted([1.0, 2.0, 1.0, 3.0]),
        "edge 1: found other features on 1 → 2",
    );
}

#[test]
fn isolated_nodes_and_repeated_edges() {
    let with_edges = |edges: &[(i64, i64)]| graph().with("edge_index", edge_index(edges));
    assert_caught(
        "no_isolated_nodes",
        with_edges(&[(0, 1), (2, 1)]),
        with_edges(&[(0, 2), (1, 1)]),
        "node 1",
    );
    assert_caught(
        "no_duplicate_edges",
        graph(),
        with_edges(&[(2, 0), (0, 1), (2, 0), (0, 1)]),
        "edge 2: found 2 → 0, which is also edge 0",
    );
}

#[test]
fn a_nan_in_any_tensor_but_the_label() {
    let nan = || Tensor::from(vec![0.0, f64::NAN]);
    assert_caught(
        "all_finite",
        graph().with("y", nan()),
        graph().with("encoding", nan()),
        "encoding: found NaN at [1]",
    );
}
