//! The two schemas that come with the crate.

use core_tensor::DType::{F32, I64};

use super::Dim::{Edges, Fixed, Nodes};
use super::subject::Subject;
use super::{Field, Outcome, Schema};
use super::{completeness, edge_geometry, edge_structure, node_checks, symmetry};

/// A check with its name.
pub(super) type Builtin = (&'static str, fn(&Subject<'_>) -> Option<Outcome>);

const BOUNDS: Builtin = ("edge_bounds", edge_structure::bounds);
const NO_LOOPS: Builtin = ("no_self_edges", edge_structure::no_self_edges);
const ORDER: Builtin = ("legacy_edge_order", edge_structure::order);
const SYMMETRY: Builtin = ("edges_are_bidirectional", symmetry::bidirectional);
const WITHIN: Builtin = ("edges_within_cutoff", edge_geometry::within_cutoff);
const COMPLETE: Builtin = ("edges_complete", completeness::complete);

pub(super) const REQUIRABLE: [Builtin; 6] = [BOUNDS, NO_LOOPS, ORDER, SYMMETRY, WITHIN, COMPLETE];

const DOCKING: [Builtin; 12] = [
    ("pos_equals_y_pred", node_checks::pos_equals_y_pred),
    BOUNDS,
    NO_LOOPS,
    ORDER,
    SYMMETRY,
    WITHIN,
    ("edge_attr_distance", edge_geometry::distance_column),
    ("edge_attr_endpoint_types", edge_geometry::endpoint_columns),
    ("protein_first", node_checks::protein_first),
    ("protein_y_true_zero", node_checks::protein_error),
    (
        "ligand_y_true_matches_coordinates",
        node_checks::ligand_error,
    ),
    ("is_protein_binary", node_checks::is_protein_binary),
];

impl Schema {
    /// The number of columns of `x` in [`docking`](Self::docking).
    pub const DEFAULT_NODE_FEATURES: usize = 82;

    /// Protein-ligand docking poses with 82 features for each atom.
    ///
    /// The fields are `x`, `pos`, `is_protein`, `y_true`, `y_pred`, `y_grt`, `edge_index` and
    /// `edge_attr`. Beyond their shapes and dtypes, it checks that the edges are sorted, symmetric
    /// and within the cutoff, that `edge_attr` holds their scaled lengths and the kinds of their
    /// ends, that the protein comes first, and that `y_true` is each atom's distance from its true
    /// place.
    pub fn docking() -> Self {
        Self::docking_with_features(Self::DEFAULT_NODE_FEATURES)
    }

    /// Like [`docking`](Self::docking), with another number of columns in `x`.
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

    /// Any PyG dataset. Every field is optional.
    ///
    /// `edge_index` must be int64 `[2, E]` and within bounds, `x` and `pos` must have N rows,
    /// `edge_attr` and `edge_weight` E rows, and those four must be finite. Labels are left alone,
    /// since they are often NaN on purpose.
    pub fn pyg() -> Self {
        let with_rows = |name: &str, rows| Field::new(name).rows(rows).finite().optional();
        Self::new()
            .field(edge_index().optional())
            .field(with_rows("pos", Nodes))
            .field(with_rows("x", Nodes))
            .field(with_rows("edge_attr", Edges))
            .field(with_rows("edge_weight", Edges))
            .with_builtins(&[BOUNDS])
    }
}

fn edge_index() -> Field {
    Field::new("edge_index").shape([Fixed(2), Edges]).dtype(I64)
}
