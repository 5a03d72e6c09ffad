//! The values that a training run works with. Each is checked when it is made.

mod queries;
mod split;
mod transform;

pub use queries::Queries;
pub use split::Split;
pub use transform::TargetTransform;
