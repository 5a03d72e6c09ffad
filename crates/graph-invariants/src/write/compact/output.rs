//! The files of a dataset that is being written.

use std::path::Path;

use core_tensor::support::write_json;
use core_tensor::{Error, Result};

use super::destination::Destination;
use super::shard_writer::ShardWriter;
use crate::Graph;
use crate::model::compact::manifest::{MANIFEST_NAME, Manifest, ShardEntry};
use crate::model::compact::record::Record;
use crate::read::compact::ShardSet;
use crate::read::compact::decode;

/// Keeps the manifest within the size that a reader accepts.
const MAX_SHARDS: usize = 500_000;

/// The fields are dropped in this order, so the open shard is gone before its folder is removed.
#[derive(Debug)]
pub(super) struct Output {
    open: Option<ShardWriter>,
    finished: ShardSet,
    destination: Destination,
    shard_graphs: usize,
}

impl Output {
    pub(super) fn new(folder: &Path, shard_graphs: usize) -> Result<Self> {
        let destination = Destination::new(folder)?;
        Ok(Self {
            open: None,
            finished: ShardSet::new(destination.folder()),
            destination,
            shard_graphs,
        })
    }

    /// Writes records, up to the first that could not be made.
    pub(super) fn append(&mut self, records: Vec<Result<Vec<u8>>>) -> Result<()> {
        self.settle()?;
        for record in records {
            let mut shard = self.open.take().map_or_else(|| self.next_shard(), Ok)?;
            shard.push(&record?)?;
            if shard.is_full(self.shard_graphs) {
                self.close(shard)?;
            } else {
                self.open = Some(shard);
            }
        }
        self.settle()
    }

    /// Reads a graph that was written without a base.
    pub(super) fn read_back(&self, index: usize) -> Result<Graph> {
        let row = index.checked_sub(self.finished.num_graphs());
        let bytes = match self.open.as_ref().zip(row) {
            Some((shard, row)) => shard.record(row),
            None => self.finished.record(index),
        };
        bytes
            .and_then(|bytes| decode(&Record::parse(&bytes, index)?, None))
            .map_err(|error| error.with_path(self.destination.folder()))
    }

    pub(super) fn finish(mut self, cutoff: f64) -> Result<Vec<ShardEntry>> {
        if let Some(shard) = self.open.take() {
            self.close(shard)?;
        }
        let manifest = Manifest::new(cutoff, self.finished.entries().cloned().collect());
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
            number => ShardWriter::create(self.destination.folder(), number),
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
