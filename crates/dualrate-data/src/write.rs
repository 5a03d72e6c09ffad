//! From scenes, batches and statistics to files and streams.

mod batch;
mod cache;
mod cache_inputs;
mod json;
mod npz;

pub use batch::BatchStream;
pub use cache::{CacheOptions, CacheReport, Precision, build_cache};
pub(crate) use json::save_json;
