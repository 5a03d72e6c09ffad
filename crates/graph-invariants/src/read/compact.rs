//! Reads the compact form.

mod block;
mod cache;
mod columns;
mod decode;
mod index;
mod manifest;
mod reader;
mod shards;
mod unpack;

pub(crate) use block::Block;
pub(crate) use index::{Index, MAX_SHARD_GRAPHS};
pub(super) use manifest::is_manifest;
pub(super) use reader::CompactReader;
pub(crate) use shards::ShardSet;
