//! Schemas, and the checks that they make of one graph.

mod batchable;
mod completeness;
mod condition;
mod edge_geometry;
mod edge_structure;
mod edges;
mod field;
mod field_checks;
mod node_checks;
mod outcome;
mod points;
mod presets;
mod schema;
mod schema_file;
mod screen;
mod subject;
mod symmetry;
mod training;
mod typed;

pub use field::{Dim, Field};
pub use outcome::{Failure, Outcome};
pub use schema::Schema;
pub(super) use schema_file::{FieldEntry, Length, SchemaFile};
pub(super) use subject::Context;

/// The place of the first `false`. Checks say what must hold, so that a NaN fails them.
///
/// Nearly always there is none, and a first pass that cannot stop early is one that vectorises.
#[inline]
fn first_false(mut holds: impl Iterator<Item = bool> + Clone) -> Option<usize> {
    match holds.clone().fold(0, |any, holds| any | u32::from(!holds)) {
        0 => None,
        _ => holds.position(|holds| !holds),
    }
}
