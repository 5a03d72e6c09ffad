//! The shard files of a dataset, of which few are open at a time.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use core_tensor::support::InFile;
use core_tensor::{Error, Result};
use quick_cache::sync::Cache;

use super::block::Block;
use super::index::Index;
use crate::model::compact::manifest::ShardEntry;

/// Well below the usual limit on open files, however many shards there are.
const MAX_OPEN_FILES: usize = 64;

/// The shards of one dataset, in order.
#[derive(Debug)]
pub(crate) struct ShardSet {
    folder: PathBuf,
    shards: Vec<Shard>,
    files: Cache<usize, Arc<File>>,
}

#[derive(Debug)]
struct Shard {
    entry: ShardEntry,
    first_graph: usize,
    index: OnceLock<Index>,
}

impl ShardSet {
    pub(crate) fn new(folder: &Path) -> Self {
        Self {
            folder: folder.to_owned(),
            shards: Vec::new(),
            files: Cache::new(MAX_OPEN_FILES),
        }
    }

    /// Adds the next shard, once its file is seen to have the right size.
    pub(crate) fn push(&mut self, entry: ShardEntry) -> Result<()> {
        let path = self.folder.join(&entry.file);
        check_size(&path, &entry).in_file(&path)?;
        self.shards.push(Shard {
            entry,
            first_graph: self.num_graphs(),
            index: OnceLock::new(),
        });
        Ok(())
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = &ShardEntry> {
        self.shards.iter().map(|shard| &shard.entry)
    }

    pub(crate) fn num_graphs(&self) -> usize {
        let last = self.shards.last();
        last.map_or(0, |shard| shard.first_graph + shard.entry.num_graphs)
    }

    /// The file that holds a graph.
    pub(crate) fn path_of(&self, graph: usize) -> PathBuf {
        self.folder
            .join(&self.shards[self.number_of(graph)].entry.file)
    }

    /// The graphs of the block that holds `graph`.
    pub(crate) fn block_of(&self, graph: usize) -> Result<Range<usize>> {
        let number = self.number_of(graph);
        let first = self.shards[number].first_graph;
        let index = self.index(number)?;
        let graphs = index.graphs(index.row_of(graph - first));
        Ok(first + graphs.start..first + graphs.end)
    }

    /// The block that holds `graph`.
    pub(crate) fn block(&self, graph: usize) -> Result<Block> {
        let number = self.number_of(graph);
        let first = self.shards[number].first_graph;
        self.index(number)?
            .block(&*self.file(number)?, first, graph)
    }

    fn index(&self, number: usize) -> Result<&Index> {
        let shard = &self.shards[number];
        if let Some(index) = shard.index.get() {
            return Ok(index);
        }
        let index = Index::read(&*self.file(number)?, &shard.entry)?;
        Ok(shard.index.get_or_init(|| index))
    }

    fn number_of(&self, graph: usize) -> usize {
        self.shards
            .partition_point(|shard| shard.first_graph <= graph)
            - 1
    }

    fn file(&self, number: usize) -> Result<Arc<File>> {
        self.files.get_or_insert_with(&number, || {
            let path = self.folder.join(&self.shards[number].entry.file);
            Ok(Arc::new(File::open(path)?))
        })
    }
}

fn check_size(path: &Path, entry: &ShardEntry) -> Result<()> {
    let metadata = fs::metadata(path)
        .map_err(|error| Error::from(error).context("this shard of the manifest is missing"))?;
    if !metadata.is_file() || metadata.len() != entry.bytes {
        return Err(Error::malformed(format_args!(
            "the shard was cut or replaced: it has {} bytes, and the manifest says {}",
            metadata.len(),
            entry.bytes
        )));
    }
    if !Index::fits(entry) {
        return Err(Error::malformed(format_args!(
            "the shard cannot hold the {} graphs that the manifest says",
            entry.num_graphs
        )));
    }
    Ok(())
}
