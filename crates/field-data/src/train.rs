//! What a training run computes before and between its steps.

mod device;
mod features;
mod field_batches;
mod fit;
mod gather;
mod schedule;
mod statistics;
mod streams;
mod table;

pub use device::{Device, accelerator_hint, select_device};
pub use features::coordinate_features;
pub use field_batches::{FieldBatch, FieldBatches};
pub use gather::{BatchBuffers, BatchSource};
pub use schedule::{BalancedSchedule, tune_queries, tune_queries_with};
pub use streams::RandomStreams;

pub(crate) use statistics::Tables;
pub(crate) use table::Table;
