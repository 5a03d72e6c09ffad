//! Reads the compact form.

mod cache;
mod decode;
mod manifest;
mod reader;
mod shard_reader;

pub(crate) use decode::decode;
pub(super) use manifest::is_manifest;
pub(super) use reader::CompactReader;
pub(crate) use shard_reader::{Index, MAX_SHARD_GRAPHS, ShardSet};
