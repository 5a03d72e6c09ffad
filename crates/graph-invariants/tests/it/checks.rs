//! One planted fault for each check of the docking schema.

use graph_invariants::{Failure, Graph, Tensor, ValidateOptions, check_graph};

use crate::poses::{LIGAND, pose};
use crate::support::edited;

/// Enough atoms for several blocks of edges.
const ATOMS: usize = 40;

fn sound() -> Graph {
    pose(0, 0, ATOMS)
}

fn checks_that_are(graph: &Graph, result: Option<bool>) -> Vec<String> {
    let invariants = check_graph(graph, &ValidateOptions::new()).unwrap();
    let checks = invariants.checks().filter(|(_, holds)| *holds == result);
    checks.map(|(name, _)| name.to_owned()).collect()
}

#[track_caller]
fn failure(graph: &Graph, check: &str) -> Failure {
    let invariants = check_graph(graph, &ValidateOptions::new()).unwrap();
    assert!(!invariants.passed());
    invariants.failure(check).unwrap().clone()
}

#[track_caller]
fn only_failure(graph: &Graph, check: &str) -> Failure {
    assert_eq!(checks_that_are(graph, Some(false)), [check]);
    failure(graph, check)
}

fn in_f64(graph: &Graph, name: &str) -> Graph {
    let tensor = graph.tensor(name).unwrap();
    let values = tensor.to_f64().unwrap().into_owned();
    graph
        .clone()
        .with(name, Tensor::from_vec(tensor.shape(), values).unwrap())
}

#[test]
fn a_sound_graph_passes_all_25_checks() {
    assert!(sound().num_edges() > 600);
    assert_eq!(checks_that_are(&sound(), Some(true)).len(), 25);
}

#[test]
fn a_graph_without_nodes_or_edges_passes() {
    let mut empty = sound();
    for (name, tensor) in sound().tensors() {
        empty.insert(
            name,
            tensor
                .narrow(usize::from(name == "edge_index"), 0..0)
                .unwrap(),
        );
    }
    assert_eq!(checks_that_are(&empty, Some(true)).len(), 25);
}

#[test]
fn pos_must_equal_y_pred_to_the_last_bit() {
    let graph = edited(&sound(), "y_pred", |v: &mut [f32]| v[16] = v[16].next_up());
    assert_eq!(only_failure(&graph, "pos_equals_y_pred").node(), Some(5));
}

#[test]
fn an_edge_out_of_bounds_leaves_its_geometry_unknown() {
    for end in [ATOMS as i64, -1, i64::MIN, i64::MAX] {
        let edges = sound().num_edges();
        let graph = edited(&sound(), "edge_index", |v: &mut [i64]| {
            (v[edges + 7], v[9]) = (end, end)
        });
        assert_eq!(failure(&graph, "edge_bounds").edge(), Some(7));
        let unknown = [
            "edge_attr_distance",
            "edge_attr_endpoint_types",
            "edges_within_cutoff",
        ];
        assert_eq!(checks_that_are(&graph, None), unknown);
    }
}

#[test]
fn a_wrong_edge_attribute_is_located_in_any_block() {
    for edge in [0, 255, 256, sound().num_edges() - 1] {
        for (column, check) in [
            (0, "edge_attr_distance"),
            (2, "edge_attr_endpoint_types"),
            (3, "edge_attr_endpoint_types"),
        ] {
            let graph = edited(&sound(), "edge_attr", |v: &mut [f32]| {
                v[4 * edge + column] += 3e-6
            });
            assert_eq!(only_failure(&graph, check).edge(), Some(edge));
        }
    }
}

#[test]
fn a_shorter_cutoff_finds_the_first_long_edge() {
    let graph = sound();
    let edge_attr = graph.tensor("edge_attr").unwrap().to_f32().unwrap();
    let first = edge_attr.chunks(4).position(|row| row[0] > 5.9 / 6.0);
    let invariants = check_graph(&graph, &ValidateOptions::new().cutoff(5.9)).unwrap();
    assert_eq!(
        invariants.failure("edges_within_cutoff").unwrap().edge(),
        first
    );
}

#[test]
fn the_protein_node_after_a_ligand_node_is_named() {
    let graph = edited(&sound(), "is_protein", |v: &mut [f32]| v[3..5].fill(0.0));
    assert_eq!(failure(&graph, "protein_first").node(), Some(5));
}

#[test]
fn is_protein_must_be_0_or_1() {
    let graph = edited(&sound(), "is_protein", |v: &mut [f32]| v[2] = 0.75);
    assert_eq!(failure(&graph, "is_protein_binary").node(), Some(2));
}

#[test]
fn protein_errors_get_no_tolerance() {
    let graph = edited(&sound(), "y_true", |v: &mut [f32]| v[6] = 1e-30);
    assert_eq!(only_failure(&graph, "protein_y_true_zero").node(), Some(6));
}

#[test]
fn a_distant_ligand_may_be_off_by_rounding_but_no_more() {
    let node = ATOMS - LIGAND;
    let pos = sound().tensor("pos").unwrap().to_f32().unwrap()[3 * node..][..3].to_vec();
    let far = [pos[0] + 100.0, pos[1], pos[2]];
    let distant = edited(&sound(), "y_grt", |v: &mut [f32]| {
        v[3 * node..][..3].copy_from_slice(&far)
    });
    let with_error = |error: f32| edited(&distant, "y_true", |v: &mut [f32]| v[node] = error);

    // 100 · 2⁻²¹ is 4.8e-5.
    assert!(checks_that_are(&with_error(100.00003), Some(false)).is_empty());
    let failure = only_failure(&with_error(100.00007), "ligand_y_true_matches_coordinates");
    assert_eq!(failure.node(), Some(node));
}

#[test]
fn the_first_field_by_name_with_a_non_finite_value_is_named() {
    let graph = edited(&sound(), "x", |v: &mut [f32]| v[82 * 7 + 81] = f32::NAN);
    let found = only_failure(&graph, "finite_values");
    assert_eq!(
        (found.field(), found.node(), found.edge()),
        (Some("x"), Some(7), None)
    );

    let graph = edited(&graph, "edge_attr", |v: &mut [f32]| {
        v[4 * 39 + 1] = f32::NEG_INFINITY
    });
    let found = only_failure(&graph, "finite_values");
    assert_eq!(
        (found.field(), found.node(), found.edge()),
        (Some("edge_attr"), None, Some(39))
    );
}

#[test]
fn a_nan_satisfies_no_comparison() {
    let graph = edited(&sound(), "pos", |v: &mut [f32]| v[0] = f32::NAN);
    let failed = [
        "edge_attr_distance",
        "edges_within_cutoff",
        "finite_values",
        "pos_equals_y_pred",
    ];
    assert_eq!(checks_that_are(&graph, Some(false)), failed);
}

#[test]
fn a_wrong_dtype_fails_alone_and_its_values_are_still_checked() {
    for (field, check) in [
        ("x", "x_float32"),
        ("edge_index", "edge_index_int64"),
        ("edge_attr", "edge_attr_float32"),
        ("y_grt", "coordinates_float32"),
    ] {
        let graph = in_f64(&sound(), field);
        assert_eq!(only_failure(&graph, check).field(), Some(field));
        assert!(checks_that_are(&graph, None).is_empty());
    }
    let graph = edited(
        &in_f64(&sound(), "edge_attr"),
        "edge_attr",
        |v: &mut [f64]| v[8] = 2.0,
    );
    assert_eq!(failure(&graph, "edge_attr_distance").edge(), Some(2));
    let graph = edited(
        &in_f64(&sound(), "edge_index"),
        "edge_index",
        |v: &mut [f64]| v[3] = 0.5,
    );
    assert_eq!(failure(&graph, "edge_bounds").edge(), Some(3));
}

#[test]
fn each_missing_or_misshapen_field_fails_its_own_check_only() {
    for (name, tensor) in sound().tensors() {
        let mut missing = sound();
        missing.remove(name);
        let flat = sound().with(name, tensor.reshape([tensor.len()]).unwrap());
        for graph in [missing, flat, sound().with(name, "text")] {
            let failed = checks_that_are(&graph.with_num_nodes(ATOMS), Some(false));
            assert!(
                matches!(&failed[..], [check] if check.starts_with(name)),
                "{name}: {failed:?}"
            );
        }
    }
}

#[test]
fn checks_that_read_a_missing_field_are_unknown() {
    let mut graph = sound();
    graph.remove("y_true");
    let unknown = [
        "finite_values",
        "ligand_y_true_matches_coordinates",
        "protein_y_true_zero",
    ];
    assert_eq!(checks_that_are(&graph, None), unknown);
}

#[test]
fn an_infinite_error_is_not_its_own_tolerance() {
    let graph = edited(&sound(), "y_grt", |v: &mut [f32]| {
        v[3 * ATOMS - 1] = f32::INFINITY
    });
    assert_eq!(
        failure(&graph, "ligand_y_true_matches_coordinates").node(),
        Some(ATOMS - 1)
    );
}
