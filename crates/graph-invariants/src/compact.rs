//! The compact form: a manifest, and safetensors shards with one checksummed record per graph.
//!
//! A record copies what it can from an earlier graph ([`splice`]) and packs the rest
//! ([`packing`]). `docs/formats/compact-graphs.md` gives the layout byte by byte.

mod bases;
mod codes;
mod decode;
mod destination;
mod edge_lengths;
mod encode;
mod manifest;
mod matching;
mod options;
mod output;
mod packing;
mod reader;
mod recent;
mod record;
mod shard_reader;
mod shard_writer;
mod splice;
mod stored_value;
mod writer;

pub(crate) use manifest::{MANIFEST_NAME, is_manifest};
pub use options::{ConvertOptions, ConvertReport};
pub(crate) use reader::CompactReader;
pub use writer::CompactWriter;
pub(crate) use writer::{batch_is_full, prepare};
