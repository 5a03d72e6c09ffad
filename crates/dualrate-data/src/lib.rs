#![doc = include_str!("../README.md")]

mod analyse;
mod error;
mod limits;
mod load;
mod model;
mod parallel;
mod read;
mod text;
mod tokenize;
mod write;

pub use analyse::{CheckOptions, CheckReport, FitOptions, check, fit};
pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{DType, Element, ErrorKind, Position, Shape, Tensor, ndarray};
pub use error::{Error, Result};
pub use load::{
    Batch, Epoch, EpochOptions, EpochReport, Loader, LoaderOptions, ResumePoint, SampleInfo, Tail,
};
pub use model::{Problem, ProblemKind, Scene, Statistics};
pub use read::{Dataset, read_scene_names};
pub use tokenize::{Context, ContextOptions, Tokenizer};
pub use write::{BatchStream, CacheOptions, CacheReport, Precision, build_cache};
