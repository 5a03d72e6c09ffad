#![doc = include_str!("../README.md")]

mod analyse;
mod error;
#[cfg(all(doc, not(doctest)))]
pub mod guide;
mod memory;
mod model;
mod read;
mod train;
mod write;

pub use analyse::{
    AttributeSummary, DescribeOptions, DescribeReport, Dim, DuplicateGroup, DuplicatesOptions,
    DuplicatesReport, Failure, Field, Finding, GraphPlace, Invariants, Leak, Outcome, Parity,
    ParityRecord, Sample, Schema, Selection, SizeSummary, ValidateOptions, ValidateReport,
    check_graph, compare_graphs, describe, duplicates, flagged_graphs, merge, validate,
};
pub use error::{Error, Result};
pub use model::{Attribute, Graph, Nested, Value};
pub use read::Dataset;
pub use train::{Batch, BatchOptions, Batches, batches};
pub use write::{CompactWriter, ConvertOptions, ConvertReport, convert};

pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{
    Comparison, DType, Element, ErrorKind, Mismatch, Position, Scalar, Shape, Tensor,
};
