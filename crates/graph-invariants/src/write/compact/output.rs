//! The files of a dataset that is being written.

use std::path::Path;

use core_tensor::support::{in_file, write_json};
use core_tensor::{Error, Result};

use super::destination::Destination;
use super::shard_writer::ShardWriter;
use crate::Graph;
use crate::model::compact::manifest::{Contents, MANIFEST_NAME, Manifest, ShardEntry};
use crate::read::compact::ShardSet;

/// Keeps the manifest within the size that a reader accepts.
const MAX_SHARDS: usize = 500_000;

/// The fields are dropped in this order, so the open shard is gone before its folder is removed.
#[derive(Debug)]
pub(super) struct Output {
    open: Option<ShardWriter>,
    finished: ShardSet,
    destination: Destination,
    version: u8,
    shard_graphs: usize,
}

impl Output {
    pub(super) fn new(folder: &Path, version: u8, shard_graphs: usize) -> Result<Self> {
        let destination = Destination::new(folder)?;
        Ok(Self {
            open: None,
            finished: ShardSet::new(destination.folder()),
            destination,
            version,
            shard_graphs,
        })
    }

    /// Writes blocks, each with its number of graphs.
    pub(super) fn append(&mut self, blocks: Vec<(Vec<u8>, usize)>) -> Result<()> {
        self.settle()?;
        for (block, graphs) in blocks {
            if let Some(full) = self
                .open
                .take_if(|shard| !shard.has_room(graphs, self.shard_graphs))
            {
                self.close(full)?;
            }
            let mut shard = self.open.take().map_or_else(|| self.next_shard(), Ok)?;
            shard.push(&block, graphs)?;
            self.open = Some(shard);
        }
        self.settle()
    }

    /// Reads a graph that was written without a base.
    pub(super) fn read_back(&self, index: usize) -> Result<Graph> {
        in_file(self.destination.folder(), || {
            let first_open = self.finished.num_graphs();
            let block = match &self.open {
                Some(shard) if index >= first_open => shard.block(first_open, index)?,
                _ => self.finished.block(index)?,
            };
            Ok(block.decode_base()?.swap_remove(index - block.graphs.start))
        })
    }

    pub(super) fn finish(mut self, cutoff: f64, contents: Contents) -> Result<Vec<ShardEntry>> {
        if let Some(shard) = self.open.take() {
            self.close(shard)?;
        }
        let manifest = Manifest::new(
            self.version,
            cutoff,
            contents,
            self.finished.entries().cloned().collect(),
        );
        drop(self.finished);
        self.destination.claim(MANIFEST_NAME);
        write_json(&self.destination.folder().join(MANIFEST_NAME), &manifest)?.commit_synced()?;
        self.destination.commit()?;
        Ok(manifest.shards)
    }

    fn next_shard(&self) -> Result<ShardWriter> {
        match self.finished.entries().len() {
            MAX_SHARDS => Err(Error::limit_exceeded(format_args!(
                "the dataset passes the limit of {MAX_SHARDS} shards; put more graphs in each"
            ))),
            number => ShardWriter::create(self.destination.folder(), number, self.version),
        }
    }

    fn close(&mut self, shard: ShardWriter) -> Result<()> {
        self.destination.claim(shard.name());
        self.finished.push(shard.finish()?)
    }

    fn settle(&mut self) -> Result<()> {
        self.open.as_mut().map_or(Ok(()), ShardWriter::settle)
    }
}
