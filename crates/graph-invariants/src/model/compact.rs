//! The compact form: a manifest, and safetensors shards with one checksummed record per graph.
//!
//! A record copies what it can from an earlier graph ([`splice`]) and packs the rest
//! ([`packing`]). `docs/formats/compact-graphs.md` gives the layout byte by byte.

mod codes;
pub(crate) mod edge_lengths;
pub(crate) mod manifest;
pub(crate) mod packing;
pub(crate) mod record;
pub(crate) mod splice;
mod stored_value;
