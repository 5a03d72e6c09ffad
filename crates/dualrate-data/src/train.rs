//! From scenes to samples, batches and epochs.

mod batch;
mod collate;
mod epoch;
mod loader;
mod options;
mod plan;
mod prefetch;
mod report;
mod resume;
mod sample;
mod source;

pub use batch::Batch;
pub use epoch::Epoch;
pub use loader::Loader;
pub use options::LoaderOptions;
pub use plan::{EpochOptions, Tail};
pub use report::EpochReport;
pub use resume::ResumePoint;
pub use sample::SampleInfo;
