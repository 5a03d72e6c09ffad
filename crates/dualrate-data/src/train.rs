//! From scenes to samples, batches and epochs.

mod batch;
mod collate;
mod collator;
mod epoch;
mod loader;
mod moment;
mod options;
mod plan;
mod prefetch;
mod report;
mod resume;
mod sample;
mod source;

pub use batch::Batch;
pub use collator::Collator;
pub use epoch::Epoch;
pub use loader::Loader;
pub use moment::Moment;
pub use options::LoaderOptions;
pub use plan::{EpochOptions, Tail};
pub use report::EpochReport;
pub use resume::ResumePoint;
pub use sample::SampleInfo;
