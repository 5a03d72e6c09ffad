#![doc = include_str!("../README.md")]

mod analyse;
mod error;
mod model;
mod read;
mod write;

pub use analyse::{
    Dim, Failure, Field, Finding, Invariants, Outcome, Parity, ParityRecord, Sample, Schema,
    Selection, ValidateOptions, ValidateReport, check_graph, compare_graphs, merge, validate,
};
pub use error::{Error, Result};
pub use model::{Attribute, Graph, Value};
pub use read::Dataset;
pub use write::{CompactWriter, ConvertOptions, ConvertReport, convert};

pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{
    Comparison, DType, Element, ErrorKind, Mismatch, Position, Scalar, Shape, Tensor,
};
