//! `manifest.json`, which is written last and so vouches for the whole dataset.

use std::path::Path;

use core_tensor::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::model::check_cutoff;

pub(crate) const MANIFEST_NAME: &str = "manifest.json";
pub(crate) const FORMAT: &str = "assay-compact-graphs";
pub(crate) const VERSION: u8 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: String,
    #[serde(default)]
    version: u8,
    pub(crate) cutoff: f64,
    num_graphs: usize,
    pub(crate) shards: Vec<ShardEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardEntry {
    pub(crate) file: String,
    pub(crate) num_graphs: usize,
    pub(crate) bytes: u64,
    /// Of the header and the index. The index has the CRC of each record, so no byte is left out.
    pub(crate) crc32: u32,
}

impl Manifest {
    pub(crate) fn new(cutoff: f64, shards: Vec<ShardEntry>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            cutoff,
            num_graphs: shards.iter().map(|shard| shard.num_graphs).sum(),
            shards,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_cutoff(self.cutoff).map_err(|error| Error::malformed(error.message()))?;
        let in_shards: u128 = self
            .shards
            .iter()
            .map(|shard| shard.num_graphs as u128)
            .sum();
        if in_shards != self.num_graphs as u128 {
            return Err(Error::malformed(format_args!(
                "the manifest counts {} graphs, but its shards hold {in_shards}",
                self.num_graphs
            )));
        }
        match self.shards.iter().find(|shard| !is_bare_name(&shard.file)) {
            Some(shard) => Err(Error::malformed(format_args!(
                "the shard {:?} must be a file beside the manifest",
                shard.file
            ))),
            None => Ok(()),
        }
    }
}

fn is_bare_name(file: &str) -> bool {
    Path::new(file).file_name() == Some(file.as_ref())
}
