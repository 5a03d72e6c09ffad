//! The values that a training run works with. Each is checked when it is made.

mod finding;
mod geometry;
pub(crate) mod names;
mod normaliser;
mod queries;
mod role;
mod search;
mod shape;
mod split;
mod transform;

pub use finding::{Finding, FindingKind};
pub use normaliser::{Normalisation, Normaliser};
pub use queries::Queries;
pub use shape::FieldShape;
pub use split::Split;
pub use transform::TargetTransform;

pub(crate) use geometry::Geometry;
pub(crate) use role::Role;
pub(crate) use search::{first_non_finite, first_where};
pub(crate) use shape::{Numbering, shapes_fit, squeezed};
