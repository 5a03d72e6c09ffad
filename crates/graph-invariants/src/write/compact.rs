//! Writes the compact form.

mod bases;
mod block;
mod destination;
mod early_sync;
mod encode;
mod matching;
mod options;
mod output;
mod pack;
mod plan;
mod prepare;
mod shard_writer;
mod writer;

pub use options::{ConvertOptions, ConvertReport};
pub(super) use plan::weight;
pub(super) use prepare::prepare;
pub use writer::CompactWriter;
pub(super) use writer::batch_is_full;
