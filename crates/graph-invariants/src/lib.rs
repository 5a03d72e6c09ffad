#![doc = include_str!("../README.md")]

mod allocator;
mod check;
mod compact;
mod convert;
mod error;
mod json_file;
mod model;
mod read;
mod report;
mod validate;

pub use check::{Dim, Failure, Field, Outcome, Schema};
pub use compact::{CompactWriter, ConvertOptions, ConvertReport};
pub use convert::convert;
pub use error::{Error, Result};
pub use model::{Attribute, Graph, Value};
pub use read::Dataset;
pub use report::{Finding, Invariants, Parity, ParityRecord, Sample, ValidateReport, merge};
pub use validate::{Selection, ValidateOptions, check_graph, compare_graphs, validate};

pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{
    Comparison, DType, Element, ErrorKind, Mismatch, Position, Scalar, Shape, Tensor,
};
