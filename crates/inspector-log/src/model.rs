//! What a log says, whichever file it came from.

mod builder;
mod columns;
mod instances;
mod interner;
mod job;
mod losses;
mod operation;
mod origin;
mod period;
mod record;
mod series;
mod size_band;

pub use builder::RecordBuilder;
pub(crate) use columns::{Cell, Column, Content, RECORD_COLUMNS, record_cells};
pub(crate) use instances::{Entry, Replays, for_each_execution, for_each_instance, shortest};
pub(crate) use interner::Interner;
pub(crate) use job::Comm;
pub use job::Job;
pub(crate) use losses::LossCounter;
pub use losses::Losses;
pub(crate) use operation::Operation;
pub use operation::TimingSource;
pub(crate) use origin::Origin;
pub use origin::{CommType, Process};
pub use period::Period;
pub use record::Record;
pub(crate) use record::{MAX_GAP_IN_DUMP_US, MAX_INTEGER, Measurement};
pub(crate) use series::{Sample, Series, SeriesSet, sampling_factor};
pub(crate) use size_band::SizeBand;
