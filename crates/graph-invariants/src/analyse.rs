//! From graphs to reports. Nothing here knows which file format the graphs came from.

mod check;
mod describe;
mod duplicates;
mod flagged;
mod report;
mod scan;
mod validate;

pub use check::{Dim, Failure, Field, Outcome, Schema};
pub use describe::{AttributeSummary, DescribeOptions, DescribeReport, SizeSummary, describe};
pub use duplicates::{
    DuplicateGroup, DuplicatesOptions, DuplicatesReport, GraphPlace, Leak, duplicates,
};
pub use flagged::flagged_graphs;
pub use report::{Finding, Invariants, Parity, ParityRecord, Sample, ValidateReport, merge};
pub use validate::{Selection, ValidateOptions, check_graph, compare_graphs, validate};
