#![doc = include_str!("../README.md")]

mod check;
mod config;
mod error;
mod memory;
mod model;
mod pairwise;
mod read;
mod score;
mod train;
mod write;

pub use core_tensor::io::{Monitor, Progress, Unit};
pub use core_tensor::random::{Generator, PythonRandom, RandomState, SeedSequence, TorchGenerator};
pub use core_tensor::{ErrorKind, Position, Tensor, ToTensor, ndarray};

pub use check::{CheckReport, Finding, FindingKind, SplitListing, check};
pub use config::{Config, ConfigWarning, ConfigWarningKind};
pub use error::{Error, Result};
pub use model::{Queries, Split, TargetTransform};
pub use read::{ArrayPath, SplitOptions, SplitSpec};
pub use score::{FieldScore, ScoreOptions, ScoreReport, relative_l2, score};
pub use train::{
    BalancedSchedule, BatchBuffers, BatchSource, Device, RandomStreams, accelerator_hint,
    coordinate_features, select_device, tune_queries,
};
#[cfg(feature = "plot")]
pub use write::FieldPlot;
pub use write::{
    PrepareOptions, PrepareReport, prepare, save_coordinate_features, save_json, write_json,
};
