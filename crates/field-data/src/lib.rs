#![doc = include_str!("../README.md")]

mod analyse;
mod error;
mod memory;
mod model;
mod pairwise;
mod read;
mod train;
mod write;

pub use core_tensor::io::{Monitor, Progress, Unit};
pub use core_tensor::random::{Generator, PythonRandom, RandomState, SeedSequence, TorchGenerator};
pub use core_tensor::{ErrorKind, Position, Tensor, ToTensor, ndarray};

pub use analyse::*;
pub use error::{Error, Result};
pub use model::{
    FieldShape, Finding, FindingKind, Normalisation, Normaliser, Queries, Split, TargetTransform,
};
pub use read::*;
pub use train::{
    BalancedSchedule, BatchBuffers, BatchSource, Device, FieldBatch, FieldBatches, RandomStreams,
    accelerator_hint, coordinate_features, select_device, tune_queries, tune_queries_with,
};
pub use write::*;
