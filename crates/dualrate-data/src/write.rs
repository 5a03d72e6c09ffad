//! From scenes, batches and statistics to files and streams.

mod batch;
mod batch_folder;
mod cache;
mod cache_options;
mod cache_report;
mod convert;
mod json;
mod jsonl;
mod npz;

pub use batch::BatchStream;
pub use batch_folder::BatchFolder;
pub use cache::build_cache;
pub use cache_options::CacheOptions;
pub use cache_report::CacheReport;
