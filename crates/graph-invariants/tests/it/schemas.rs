//! The general schema, schemas of one's own, and node counts.

use graph_invariants::{
    DType, Dim, ErrorKind, Failure, Field, Graph, Outcome, Schema, Tensor, ValidateOptions,
    check_graph,
};

use crate::support::{assert_refused, edge_index};

fn rows(count: usize) -> Tensor {
    Tensor::from_vec([count, 2], vec![0.5_f32; 2 * count]).unwrap()
}

fn not_holding(schema: Schema, graph: &Graph) -> Vec<String> {
    let invariants = check_graph(graph, &ValidateOptions::new().schema(schema)).unwrap();
    let others = invariants
        .checks()
        .filter(|(_, holds)| *holds != Some(true));
    others
        .map(|(name, holds)| format!("{name} {holds:?}"))
        .collect()
}

#[test]
fn pyg_has_six_checks_and_every_field_is_optional() {
    let schema = Schema::pyg();
    let names = [
        "edge_index_2xE",
        "edge_index_int64",
        "node_rows",
        "finite_values",
        "edge_rows",
        "edge_bounds",
    ];
    assert_eq!(schema.check_names().collect::<Vec<_>>(), names);
    assert!(not_holding(schema.clone(), &Graph::new().with_num_nodes(1)).is_empty());
    assert_eq!(
        not_holding(schema, &Graph::new().with("smiles", "CC")),
        ["node_rows Some(false)"]
    );
}

#[test]
fn pyg_counts_rows_and_leaves_labels_alone() {
    let nan = || Tensor::from(vec![f64::NAN]);
    let graph = Graph::new()
        .with("x", rows(3))
        .with("edge_index", edge_index(&[(0, 2)]))
        .with("y", nan());
    let found = |name, tensor| not_holding(Schema::pyg(), &graph.clone().with(name, tensor));
    assert!(found("edge_attr", rows(1)).is_empty());
    assert_eq!(found("pos", rows(2)), ["node_rows Some(false)"]);
    assert_eq!(found("edge_attr", rows(2)), ["edge_rows Some(false)"]);
    assert_eq!(
        found("edge_weight", Tensor::scalar(1.0_f32)),
        ["edge_rows Some(false)"]
    );
    assert_eq!(found("edge_weight", nan()), ["finite_values Some(false)"]);

    let complex = Tensor::from_bytes(
        DType::C64,
        [1],
        [0.0, f32::NAN].map(f32::to_le_bytes).concat(),
    );
    assert_eq!(
        found("edge_weight", complex.unwrap()),
        ["finite_values Some(false)"]
    );
}

#[test]
fn a_required_check_that_cannot_be_made_does_not_pass() {
    let graph = Graph::new().with("edge_index", edge_index(&[(0, 1)]));
    let schema = Schema::pyg().require("edges_within_cutoff").unwrap();
    assert_eq!(not_holding(schema, &graph), ["edges_within_cutoff None"]);
}

#[test]
fn an_unknown_check_cannot_be_required() {
    assert_refused(
        Schema::pyg().require("tidy"),
        ErrorKind::InvalidArgument,
        &["tidy", "edges_complete"],
    );
}

#[test]
fn the_feature_count_is_in_the_name_of_its_check() {
    assert!(
        Schema::docking_with_features(40)
            .check_names()
            .any(|name| name == "x_Nx40")
    );
}

#[test]
fn fields_and_checks_of_ones_own_join_a_schema() {
    let schema = Schema::new()
        .field(
            Field::new("charge")
                .shape([Dim::Nodes, Dim::Fixed(2)])
                .dtype(DType::F64),
        )
        .field(Field::new("label"))
        .field(Field::new("bonus").shape([]).optional())
        .check("small", |_| Outcome::Holds)
        .check("small", |graph| {
            Outcome::Fails(Failure::new(graph.num_nodes(), "fewer"))
        });
    let graph = Graph::new().with_num_nodes(3).with("charge", rows(3));
    let expected = [
        "charge_float64 Some(false)",
        "label_is_tensor Some(false)",
        "small Some(false)",
    ];
    assert_eq!(not_holding(schema, &graph), expected);
}

#[test]
fn the_node_count_is_found_in_pygs_order() {
    let graph = Graph::new();
    assert_eq!(graph.num_nodes(), 0);
    let graph = graph.with("edge_index", edge_index(&[(1, 8)]));
    assert_eq!(graph.num_nodes(), 9);
    let graph = graph.with("is_node_fixed", rows(7));
    assert_eq!(graph.num_nodes(), 7);
    let graph = graph.with("pos", rows(5)).with("x", rows(6));
    assert_eq!(graph.num_nodes(), 5);
    assert_eq!(graph.with_num_nodes(2).num_nodes(), 2);
}

#[test]
fn an_absurd_node_count_takes_no_memory() {
    let graph = Graph::new()
        .with_num_nodes(usize::MAX)
        .with("edge_index", edge_index(&[(0, 1), (1, 0)]));
    let schema = Schema::pyg().require("edges_are_bidirectional").unwrap();
    assert!(not_holding(schema, &graph).is_empty());
}
