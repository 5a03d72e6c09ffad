//! Random access to a compact dataset.

use std::cell::Cell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::Result;
use core_tensor::support::{InFile, in_file};

use super::cache::{GraphCache, graph_cache};
use super::manifest::open_manifest;
use super::shards::ShardSet;
use crate::Graph;
use crate::read::source::{Reading, Source};

const BASE_CACHE_BYTES: usize = 128 << 20;
const BLOCK_CACHE_BYTES: usize = 512 << 20;
const MAX_CACHED_BLOCKS: usize = 4096;

#[derive(Debug)]
pub(crate) struct CompactReader {
    manifest_path: PathBuf,
    cutoff: f64,
    shards: ShardSet,
    /// Poses are mostly read one after another, and then their base is decoded only once.
    bases: GraphCache,
    /// Blocks of which only a part was wanted, as when graphs are read in a shuffled order.
    blocks: GraphCache,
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
            bases: graph_cache(2 * rayon::current_num_threads().max(2), BASE_CACHE_BYTES),
            blocks: graph_cache(MAX_CACHED_BLOCKS, BLOCK_CACHE_BYTES),
        })
    }

    fn read_whole(&self, block: &Range<usize>) -> Result<Vec<Graph>> {
        let has_base = Cell::new(false);
        let graphs = self.shards.block(block.start)?.decode(&|base| {
            has_base.set(true);
            self.base(base)
                .map_err(|error| error.context(format_args!("its base, graph {base}")))
        })?;
        if graphs.len() == 1 && !has_base.get() {
            self.bases.insert(block.start, graphs.as_slice().into());
        }
        Ok(graphs)
    }

    fn base(&self, index: usize) -> Result<Graph> {
        in_file(self.shards.path_of(index), || {
            let block = self.shards.block_of(index)?;
            Ok(self.cached(&self.bases, block.start)?[index - block.start].clone())
        })
    }

    /// A block whose graphs have no base.
    fn cached(&self, cache: &GraphCache, first: usize) -> Result<Arc<[Graph]>> {
        cache.get_or_insert_with(&first, || {
            Ok(self.shards.block(first)?.decode_base()?.into())
        })
    }
}

impl Source for CompactReader {
    fn len(&self) -> usize {
        self.shards.num_graphs()
    }

    fn run_end(&self, index: usize) -> usize {
        // Reading the graph will report the error.
        self.shards
            .block_of(index)
            .map_or(self.len(), |block| block.end)
    }

    fn read(&self, wanted: Range<usize>, _: Reading<'_>) -> Result<Vec<Graph>> {
        let read = || {
            let block = self.shards.block_of(wanted.start)?;
            let end = wanted.end.min(block.end);
            if (wanted.start..end) == block {
                return self.read_whole(&block);
            }
            let graphs = self.cached(&self.blocks, block.start)?;
            Ok(graphs[wanted.start - block.start..end - block.start].to_vec())
        };
        read().map_err(|error| error.with_path(self.shards.path_of(wanted.start)))
    }

    fn shares_memory(&self, index: usize) -> bool {
        self.shards
            .block_of(index)
            .is_ok_and(|block| block.len() > 1)
    }

    fn fingerprint(&self) -> Result<u64> {
        let mut digest = crc32fast::Hasher::new();
        for shard in self.shards.entries() {
            digest.update(&shard.crc32.to_le_bytes());
        }
        Ok(digest.finalize().into())
    }

    fn files(&self) -> Vec<PathBuf> {
        let shards = self.shards.entries();
        let shards = shards.map(|shard| self.manifest_path.with_file_name(&shard.file));
        shards.chain([self.manifest_path.clone()]).collect()
    }

    fn cutoff(&self) -> Option<f64> {
        Some(self.cutoff)
    }
}
