//! From graphs to reports. Nothing here knows which file format the graphs came from.

mod check;
mod report;
mod validate;

pub use check::{Dim, Failure, Field, Outcome, Schema};
pub use report::{Finding, Invariants, Parity, ParityRecord, Sample, ValidateReport, merge};
pub use validate::{Selection, ValidateOptions, check_graph, compare_graphs, validate};
