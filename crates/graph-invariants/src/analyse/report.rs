//! The report of a validation, which is also a stored document.

mod dataset_report;
mod document;
mod excerpt;
mod invariants;
mod merge;
mod parity;
mod parity_record;
mod sample;
mod tally;

pub use dataset_report::ValidateReport;
pub(crate) use document::{Part, Run, Settings};
pub use invariants::Invariants;
pub use merge::merge;
pub use parity::Parity;
pub use parity_record::ParityRecord;
pub use sample::Sample;
pub use tally::Finding;
pub(crate) use tally::Tally;
