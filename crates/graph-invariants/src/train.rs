//! From graphs to the batches that a model is trained on.

mod batch;
mod batches;
mod collate;

pub use batch::Batch;
pub use batches::{BatchOptions, Batches, batches};
