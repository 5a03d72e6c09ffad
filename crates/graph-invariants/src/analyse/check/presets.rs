//! The schemas that come with the crate.

use core_tensor::DType::{F32, I64};

use super::Dim::{Edges, Fixed, Nodes};
use super::condition::Scope::{EdgeTypes, Joined, NodeTypes, Stores, Whole};
use super::condition::{Scope, Test};
use super::{Field, Schema};
use super::{
    batchable, completeness, edge_geometry, edge_structure, node_checks, symmetry, training,
};

/// A check's name, and its conditions.
pub(super) type Builtin = (&'static str, &'static [(Scope, Test)]);

const BOUNDS: Builtin = ("edge_bounds", &[(Stores, edge_structure::bounds)]);
const NO_LOOPS: Builtin = ("no_self_edges", &[(Joined, edge_structure::no_self_edges)]);
const ORDER: Builtin = ("legacy_edge_order", &[(EdgeTypes, edge_structure::order)]);
const SYMMETRY: Builtin = (
    "edges_are_bidirectional",
    &[(Joined, symmetry::bidirectional)],
);
const WITHIN: Builtin = (
    "edges_within_cutoff",
    &[(Whole, edge_geometry::within_cutoff)],
);
pub(super) const BATCHABLE: Builtin = ("batchable", &[(Whole, batchable::batchable)]);

const TRAINING: [Builtin; 4] = [
    BATCHABLE,
    (
        "has_nodes",
        &[
            (NodeTypes, training::has_known_node_count),
            (Whole, training::has_nodes),
        ],
    ),
    ("index_bounds", &[(Stores, training::index_bounds)]),
    ("masks", &[(Stores, training::masks)]),
];

pub(super) const REQUIRABLE: [Builtin; 14] = [
    // A schema lets a point cloud pass this one, but whoever requires it expects edges.
    (
        "edge_bounds",
        &[
            (Stores, edge_structure::bounds),
            (EdgeTypes, edge_structure::has_edges),
        ],
    ),
    NO_LOOPS,
    ORDER,
    SYMMETRY,
    WITHIN,
    ("edges_complete", &[(Whole, completeness::complete)]),
    TRAINING[0],
    TRAINING[1],
    TRAINING[2],
    TRAINING[3],
    (
        "edge_attr_symmetric",
        &[(Joined, symmetry::edge_attr_symmetric)],
    ),
    (
        "no_isolated_nodes",
        &[(Joined, edge_structure::no_isolated_nodes)],
    ),
    (
        "no_duplicate_edges",
        &[(EdgeTypes, edge_structure::no_duplicate_edges)],
    ),
    ("all_finite", &[(Stores, training::all_finite)]),
];

const DOCKING: [Builtin; 12] = [
    (
        "pos_equals_y_pred",
        &[(Whole, node_checks::pos_equals_y_pred)],
    ),
    BOUNDS,
    NO_LOOPS,
    ORDER,
    SYMMETRY,
    WITHIN,
    (
        "edge_attr_distance",
        &[(Whole, edge_geometry::distance_column)],
    ),
    (
        "edge_attr_endpoint_types",
        &[(Whole, edge_geometry::endpoint_columns)],
    ),
    ("protein_first", &[(Whole, node_checks::protein_first)]),
    (
        "protein_y_true_zero",
        &[(Whole, node_checks::protein_error)],
    ),
    (
        "ligand_y_true_matches_coordinates",
        &[(Whole, node_checks::ligand_error)],
    ),
    (
        "is_protein_binary",
        &[(Whole, node_checks::is_protein_binary)],
    ),
];

impl Schema {
    /// The number of columns of `x` in [`docking`](Self::docking).
    #[doc(hidden)]
    pub const DEFAULT_NODE_FEATURES: usize = 82;

    /// Creates the schema of protein-ligand docking poses with 82 features for each atom.
    ///
    /// The fields are `x`, `pos`, `is_protein`, `y_true`, `y_pred`, `y_grt`, `edge_index` and
    /// `edge_attr`. Beyond their shapes and dtypes, it checks that the edges are sorted, symmetric
    /// and within the cutoff, that `edge_attr` holds their scaled lengths and the kinds of their
    /// ends, that the protein comes first, and that `y_true` is each atom's distance from its true
    /// place.
    ///
    /// ```
    /// use graph_invariants::{Dataset, Schema, ValidateOptions, check_graph};
    ///
    /// let pose = Dataset::open("tests/fixtures/list.pt")?.get(0)?;
    /// assert!(check_graph(&pose, &ValidateOptions::new().schema(Schema::docking()))?.passed());
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn docking() -> Self {
        Self::docking_with_features(Self::DEFAULT_NODE_FEATURES)
    }

    /// Creates the [`docking`](Self::docking) schema for an `x` with `count` columns.
    ///
    /// ```
    /// use graph_invariants::Schema;
    ///
    /// assert!(Schema::docking_with_features(40).check_names().any(|name| name == "x_Nx40"));
    /// ```
    pub fn docking_with_features(count: usize) -> Self {
        let per_node = |name: &str, width| Field::new(name).shape([Nodes, Fixed(width)]).finite();
        let coordinates = |name| per_node(name, 3).dtype(F32).dtype_group("coordinates");
        let edge_attr = Field::new("edge_attr").shape([Edges, Fixed(4)]);
        Self::new()
            .field(per_node("x", count).dtype(F32))
            .field(edge_index().finite())
            .field(edge_attr.dtype(F32).finite())
            .field(coordinates("pos"))
            .field(per_node("is_protein", 1))
            .field(per_node("y_true", 1))
            .field(coordinates("y_pred"))
            .field(coordinates("y_grt"))
            .with_builtins(&DOCKING)
    }

    /// Creates a schema that suits any PyG dataset. Every field is optional.
    ///
    /// `edge_index` must be int64 `[2, E]` and within bounds. `x` and `pos` must have N rows,
    /// `edge_attr` and `edge_weight` must have E rows, and those four must be finite. The graph
    /// must have a node count. Labels are not checked, since they are often NaN on purpose.
    ///
    /// ```
    /// use graph_invariants::{Graph, Schema, Tensor, ValidateOptions, check_graph};
    ///
    /// let graph = Graph::new().with("x", Tensor::from(vec![0.5, f32::NAN]));
    /// let invariants = check_graph(&graph, &ValidateOptions::new().schema(Schema::pyg()))?;
    /// assert_eq!(invariants.failure("finite_values").unwrap().node(), Some(1));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn pyg() -> Self {
        let with_rows = |name: &str, rows| Field::new(name).rows(rows).finite().optional();
        Self::new()
            .field(edge_index().optional())
            .field(with_rows("pos", Nodes))
            .field(with_rows("x", Nodes))
            .field(with_rows("edge_attr", Edges))
            .field(with_rows("edge_weight", Edges))
            .with_builtins(&[
                BOUNDS,
                ("node_rows", &[(NodeTypes, training::has_node_count)]),
            ])
    }

    /// Creates the [`pyg`](Self::pyg) schema with four more checks, for the faults that most often
    /// break training: `batchable`, `has_nodes`, `index_bounds` and `masks`.
    /// [`require`](Self::require) says what each of them demands.
    ///
    /// ```
    /// use graph_invariants::{Dataset, Graph, Schema, Selection, Tensor, ValidateOptions, validate};
    ///
    /// let graph = |width| Tensor::from_vec([1, width], vec![0.0_f32; width]).map(|x| Graph::new().with("x", x));
    /// let dataset = Dataset::from_graphs([graph(3)?, graph(4)?]);
    /// let options = ValidateOptions::new().schema(Schema::training()).selection(Selection::all());
    /// assert_eq!(
    ///     validate(&dataset, &options)?.findings()[0].to_string(),
    ///     "batchable: graph 1: x: found float32 [1, 4], expected float32 [*, 3], as in graph 0"
    /// );
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    pub fn training() -> Self {
        Self::pyg().with_builtins(&TRAINING)
    }
}

fn edge_index() -> Field {
    Field::new("edge_index").shape([Fixed(2), Edges]).dtype(I64)
}
