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

pub use batch::Batch;
pub use epoch::Epoch;
pub use loader::Loader;
pub(crate) use options::DEFAULT_MIN_CTX_FRAMES;
pub use options::LoaderOptions;
pub use plan::{EpochOptions, Tail};
pub use report::EpochReport;
pub use resume::ResumePoint;
pub use sample::SampleInfo;

use core_tensor::random::{Generator, SeedSequence};

/// NumPy's `default_rng(entropy)` for a list of integers.
fn generator<const N: usize>(entropy: [u64; N]) -> Generator {
    Generator::from_seed_sequence(&SeedSequence::from_entropy(&entropy.map(u128::from)))
}
