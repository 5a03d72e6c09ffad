//! `manifest.json`, which is written last and so vouches for the whole dataset.

use std::collections::BTreeMap;
use std::path::Path;

use core_tensor::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::model::{Outline, check_cutoff};

pub(crate) const MANIFEST_NAME: &str = "manifest.json";
pub(crate) const FORMAT: &str = "assay-compact-graphs";
pub(crate) const VERSION: u8 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: String,
    #[serde(default)]
    version: Option<u8>,
    pub(crate) cutoff: f64,
    num_graphs: usize,
    #[serde(flatten)]
    contents: Contents,
    pub(crate) shards: Vec<ShardEntry>,
}

/// What a loader can know of the graphs without reading them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Contents {
    /// The number of graphs of each class that is not PyG's own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) classes: BTreeMap<String, usize>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) splits: Vec<Split>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Split {
    name: String,
    start: usize,
    stop: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardEntry {
    pub(crate) file: String,
    pub(crate) num_graphs: usize,
    /// Only in format 2. In format 1 each graph is a block.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) num_blocks: Option<usize>,
    pub(crate) bytes: u64,
    /// Of the header and the index. The index has the CRC of each block, so no byte is left out.
    pub(crate) crc32: u32,
}

impl Manifest {
    pub(crate) fn new(
        version: u8,
        cutoff: f64,
        contents: Contents,
        shards: Vec<ShardEntry>,
    ) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: Some(version),
            cutoff,
            num_graphs: shards.iter().map(|shard| shard.num_graphs).sum(),
            contents,
            shards,
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_cutoff(self.cutoff).map_err(|error| Error::malformed(error.message()))?;
        let has_blocks = self.version == Some(2);
        if self
            .shards
            .iter()
            .any(|shard| shard.num_blocks.is_some() != has_blocks)
        {
            return Err(Error::malformed(
                "a shard must have `num_blocks` in version 2, and only there",
            ));
        }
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

impl Contents {
    /// Takes note of graph `index`. Graphs must come in order.
    pub(crate) fn add(&mut self, index: usize, outline: &Outline) {
        if let Some(class) = &outline.class {
            *self.classes.entry(class.clone()).or_default() += 1;
        }
        match (&outline.split, self.splits.last_mut()) {
            (Some(name), Some(last)) if last.name == *name && last.stop == index => last.stop += 1,
            (Some(name), _) => self.splits.push(Split {
                name: name.clone(),
                start: index,
                stop: index + 1,
            }),
            (None, _) => {}
        }
    }
}

fn is_bare_name(file: &str) -> bool {
    Path::new(file).file_name() == Some(file.as_ref())
}
