//! [guide]: crate::guide
//!
#![doc = include_str!("../README.md")]

#[macro_use]
mod accessors;

mod analyse;
mod error;
#[cfg(all(doc, not(doctest)))]
pub mod guide;
mod model;
mod read;
mod words;
mod write;

pub use analyse::compare::{CompareOptions, CompareReport, GroupChange, UnmatchedGroup, compare};
pub use analyse::count::{CountReport, count};
pub use analyse::ranks::{
    Behind, Conflict, EarlyEnd, LastOperation, MissingRanks, ProcessActivity, RanksOptions,
    RanksReport, SizeMismatch,
};
pub use analyse::statistics::Statistics;
pub use analyse::stragglers::{
    Episode, Finding, LateRank, SlowCommunicator, SlowLink, SlowStage, Straggler,
    StragglersOptions, StragglersReport, Unjudged,
};
pub use analyse::summary::{Group, GroupKey, KeyValue, SummaryOptions, SummaryReport};
pub use analyse::validate::{LineError, ValidateOptions, ValidateReport, validate};
pub use core_tensor::io::{Monitor, Progress, Shard, Unit};
pub use core_tensor::{ErrorKind, Position};
pub use error::{Error, Result};
pub use model::{CommType, Job, Losses, Period, Process, Record, RecordBuilder, TimingSource};
pub use read::{Logs, ReadOptions, Reader};
pub use write::export::{ExportFormat, ExportOptions, ExportReport, export, export_to_file};
#[cfg(feature = "html")]
pub use write::html::{HtmlOptions, HtmlReport};
