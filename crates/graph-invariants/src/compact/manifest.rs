//! `manifest.json`, which is written last and so vouches for the whole dataset.

use std::io::Read;
use std::path::Path;

use core_tensor::io::TextReader;
use core_tensor::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::json_file;
use crate::model::check_cutoff;

pub(crate) const MANIFEST_NAME: &str = "manifest.json";
const FORMAT: &str = "assay-compact-graphs";
const VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Manifest {
    format: String,
    #[serde(default)]
    version: u64,
    pub(super) cutoff: f64,
    num_graphs: usize,
    pub(super) shards: Vec<ShardEntry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ShardEntry {
    pub(super) file: String,
    pub(super) num_graphs: usize,
    pub(super) bytes: u64,
    /// Of the header and the index. The index has the CRC of each record, so no byte is left out.
    pub(super) crc32: u32,
}

#[derive(Deserialize)]
struct Named {
    format: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u64>,
}

impl Manifest {
    pub(super) fn new(cutoff: f64, shards: Vec<ShardEntry>) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            cutoff,
            num_graphs: shards.iter().map(|shard| shard.num_graphs).sum(),
            shards,
        }
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let text = json_file::read(path)?;
        json_file::parse::<serde::de::IgnoredAny>(&text, "manifest")?;
        if !serde_json::from_slice(&text).is_ok_and(|Named { format }| format == FORMAT) {
            return Err(Error::unsupported(format_args!(
                "this manifest is another program's (its format is not {FORMAT:?}); \
                 convert the dataset from its .pt file instead"
            )));
        }
        let Versioned { version } = json_file::parse(&text, "manifest")?;
        json_file::expect_version(version.unwrap_or(VERSION), VERSION, "manifest")?;

        let manifest: Self = json_file::parse(&text, "manifest")?;
        manifest.check()?;
        Ok(manifest)
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        json_file::write(&folder.join(MANIFEST_NAME), self)?.commit_synced()
    }

    fn check(&self) -> Result<()> {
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

/// Whether a file is JSON, which no `.pt` file is.
pub(crate) fn is_manifest(path: &Path) -> bool {
    let mut start = Vec::new();
    let is_text = path.is_file()
        && TextReader::open(path).is_ok_and(|text| text.take(256).read_to_end(&mut start).is_ok());
    (is_text && start.trim_ascii_start().starts_with(b"{")) || path.ends_with(MANIFEST_NAME)
}
