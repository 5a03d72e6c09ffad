//! [guide]: crate::guide
//!
#![doc = include_str!("../README.md")]

mod analyse;
mod error;
#[cfg(all(doc, not(doctest)))]
pub mod guide;
mod memory;
mod model;
mod read;
mod write;

pub use analyse::check::{
    CheckOptions, CheckReport, Field, FieldValue, Finding, FindingKind, Mismatch, RecordCounts,
    Side, check,
};
pub use analyse::diff::{Change, DiffOptions, DiffReport, DiffRow, Verdict, diff};
pub use analyse::gate::{GateOptions, GateReport, Reason, ReasonKind, gate};
pub use analyse::groups::{GroupBy, KernelGroup};
pub use analyse::kernels::{KernelRow, KernelsOptions, KernelsReport, kernels};
pub use analyse::resources::ResourceChange;
pub use analyse::select::{Selection, TimeBound};
pub use analyse::statistics::Statistics;
pub use analyse::summary::{
    CopySummary, CounterSummary, Gap, GpuSummary, ProcessSummary, SummaryOptions, SummaryReport,
    SummaryRow, summary,
};
pub use core_tensor::io::{Monitor, Progress, Unit};
pub use core_tensor::{ErrorKind, Position};
pub use error::{Error, Result};
pub use model::{CopyDirection, Dispatch, Flaw, Format, MemoryCopy, Process, Profile};
pub use read::ReadOptions;
pub use write::shorten_names;
