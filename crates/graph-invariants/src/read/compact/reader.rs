//! Random access to a compact dataset.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::support::InFile;
use core_tensor::{Error, Result};

use super::cache::{GraphCache, graph_cache};
use super::decode::decode;
use super::manifest::open_manifest;
use super::shard_reader::ShardSet;
use crate::Graph;
use crate::model::compact::record::Record;

const MAX_CACHED_BYTES: usize = 128 << 20;

#[derive(Debug)]
pub(crate) struct CompactReader {
    manifest_path: PathBuf,
    cutoff: f64,
    shards: ShardSet,
    /// Poses are mostly read one after another, and then their base is decoded only once.
    bases: GraphCache,
}

impl CompactReader {
    pub(crate) fn open(manifest_path: &Path) -> Result<Self> {
        let manifest = open_manifest(manifest_path).in_file(manifest_path)?;
        let mut shards = ShardSet::new(manifest_path.parent().unwrap_or(Path::new("")));
        for entry in manifest.shards {
            shards.push(entry)?;
        }
        Ok(Self {
            manifest_path: manifest_path.to_owned(),
            cutoff: manifest.cutoff,
            shards,
            bases: graph_cache(4 * rayon::current_num_threads(), MAX_CACHED_BYTES),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.shards.num_graphs()
    }

    pub(crate) fn cutoff(&self) -> f64 {
        self.cutoff
    }

    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let shards = self.shards.entries();
        let shards = shards.map(|shard| self.manifest_path.with_file_name(&shard.file));
        shards.chain([self.manifest_path.clone()]).collect()
    }

    pub(crate) fn fingerprint(&self) -> u32 {
        let mut digest = crc32fast::Hasher::new();
        for shard in self.shards.entries() {
            digest.update(&shard.crc32.to_le_bytes());
        }
        digest.finalize()
    }

    pub(crate) fn read(&self, index: usize) -> Result<Graph> {
        self.with_record(index, |record| match record.header.base {
            Some(base) => decode(record, Some(&*self.base(base)?)),
            None => Ok(Graph::clone(&*self.decode_base(record)?)),
        })
    }

    fn base(&self, index: usize) -> Result<Arc<Graph>> {
        if let Some(base) = self.bases.get(&index) {
            return Ok(base);
        }
        let base = self.with_record(index, |record| match record.header.base {
            Some(_) => Err(Error::malformed("a base cannot have a base of its own")),
            None => self.decode_base(record),
        });
        base.map_err(|error| error.context(format_args!("its base, graph {index}")))
    }

    fn decode_base(&self, record: &Record<'_>) -> Result<Arc<Graph>> {
        let graph = Arc::new(decode(record, None)?);
        self.bases.insert(record.header.index, Arc::clone(&graph));
        Ok(graph)
    }

    /// Runs `work` on a graph's record, and names the shard in any error.
    fn with_record<T>(
        &self,
        index: usize,
        work: impl FnOnce(&Record<'_>) -> Result<T>,
    ) -> Result<T> {
        self.shards
            .record(index)
            .and_then(|bytes| work(&Record::parse(&bytes, index)?))
            .map_err(|error| error.with_path(self.shards.path_of(index)))
    }
}
