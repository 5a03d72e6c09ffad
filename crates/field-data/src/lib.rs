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
pub use model::{Finding, FindingKind, Queries, Split, TargetTransform};
pub use read::*;
pub use train::{
    BalancedSchedule, BatchBuffers, BatchSource, Device, RandomStreams, accelerator_hint,
    coordinate_features, select_device, tune_queries,
};
pub use write::*;
