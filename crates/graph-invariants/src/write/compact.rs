//! Writes the compact form.

mod bases;
mod destination;
mod encode;
mod matching;
mod options;
mod output;
mod shard_writer;
mod writer;

pub use options::{ConvertOptions, ConvertReport};
pub use writer::CompactWriter;
pub(super) use writer::{batch_is_full, prepare};
