//! The layout of the compact form, which its reader and its writer share.
//!
//! A dataset is a manifest and safetensors shards, which hold checksummed [blocks](block) of graphs.
//! In format 1 each block is one [record], which copies what it can from an earlier graph
//! ([`splice`]) and packs the rest ([`packing`]). `docs/formats/compact-graphs.md` gives both formats
//! byte by byte.

pub(crate) mod block;
mod codes;
pub(crate) mod edge_lengths;
pub(crate) mod manifest;
pub(crate) mod packing;
pub(crate) mod record;
pub(crate) mod splice;
