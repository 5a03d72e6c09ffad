#![doc = include_str!("../README.md")]

mod analyse;
mod error;
mod limits;
mod model;
mod problem_kind;
mod read;
mod train;
mod write;

pub use analyse::{
    CheckOptions, CheckReport, Context, ContextOptions, FitOptions, Tokenizer, check, fit,
};
pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{DType, Element, ErrorKind, Position, Shape, Tensor, ndarray};
pub use error::{Error, Result};
pub use model::{Precision, Problem, Scene, Statistics};
pub use problem_kind::ProblemKind;
pub use read::{Dataset, read_scene_names};
pub use train::{
    Batch, Epoch, EpochOptions, EpochReport, Loader, LoaderOptions, ResumePoint, SampleInfo, Tail,
};
pub use write::{BatchFolder, BatchStream, CacheOptions, CacheReport, build_cache};
