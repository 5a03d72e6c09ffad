//! [guide]: crate::guide
//!
#![doc = include_str!("../README.md")]

mod analyse;
mod error;
mod memory;
mod model;
mod pairwise;
mod read;
mod train;
mod write;

#[cfg(all(doc, not(doctest)))]
pub mod guide;

pub use core_tensor::io::{Monitor, Progress, Unit};
pub use core_tensor::random::{Generator, PythonRandom, RandomState, SeedSequence, TorchGenerator};
pub use core_tensor::{ErrorKind, Position, Tensor, ToTensor, ndarray};

pub use analyse::check::{CheckReport, SplitListing, check, check_splits};
pub use analyse::score::{
    Divergence, FieldScore, MeanScore, PdeBenchScore, Prediction, ScoreGate, ScoreOptions,
    ScoreReport, Target,
};
#[expect(deprecated)]
pub use analyse::score::{relative_l2, score};
pub use error::{Error, Result};
pub use model::{
    FieldShape, Finding, FindingKind, Normalisation, Normaliser, Queries, Split, TargetTransform,
};
pub use read::config::{Config, ConfigWarning, ConfigWarningKind};
pub use read::{ArrayPath, SplitOptions, SplitSpec};
pub use train::{
    BalancedSchedule, BatchBuffers, BatchSource, Device, FieldBatch, FieldBatches, RandomStreams,
    accelerator_hint, coordinate_features, select_device, tune_queries, tune_queries_with,
};
#[cfg(feature = "plot")]
pub use write::plot::{FieldPlot, PlotOptions};
pub use write::{
    PrepareOptions, PrepareReport, prepare, save_coordinate_features, save_json, write_json,
};
