//! From scenes, batches and statistics to files and streams.

mod batch;
mod batch_folder;
mod cache;
mod json;
mod npz;

pub use batch::BatchStream;
pub use batch_folder::BatchFolder;
pub use cache::{CacheOptions, CacheReport, build_cache};
