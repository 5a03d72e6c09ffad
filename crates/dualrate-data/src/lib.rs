#![doc = include_str!("../README.md")]

mod analyse;
mod error;
#[cfg(all(doc, not(doctest)))]
pub mod guide;
mod limits;
mod model;
mod problem_kind;
mod read;
mod train;
mod write;

pub use analyse::{
    CacheProfile, CheckOptions, CheckReport, Context, ContextOptions, Distribution, Extreme,
    FitOptions, FitReport, ScoreOptions, ScoreReport, Scores, Tokenizer, check, fit,
    fit_with_report, score,
};
pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{DType, Element, ErrorKind, Position, Shape, Tensor, ndarray};
pub use error::{Error, Result};
pub use model::{Precision, Problem, Scene, Statistics};
pub use problem_kind::ProblemKind;
pub use read::{Dataset, Selection, read_scene_names};
pub use train::{
    Batch, Collator, Epoch, EpochOptions, EpochReport, Loader, LoaderOptions, Moment, ResumePoint,
    SampleInfo, Tail,
};
pub use write::{BatchFolder, BatchStream, CacheOptions, CacheReport, build_cache};
