//! What a training run computes before and between its steps.

mod device;
mod features;
mod fit;
mod gather;
mod schedule;
mod streams;

pub use device::{Device, accelerator_hint, select_device};
pub use features::coordinate_features;
pub use gather::{BatchBuffers, BatchSource};
pub use schedule::{BalancedSchedule, tune_queries};
pub use streams::RandomStreams;

pub(crate) use fit::{Targets, fit};
