//! Reads records from shard files, and checks every byte that it reads.
//!
//! A shard is a safetensors file with two tensors: `records`, and at its very end `index`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use core_tensor::io::read_exact_at;
use core_tensor::support::InFile;
use core_tensor::{Error, Position, Result};
use quick_cache::sync::Cache;

use crate::model::compact::manifest::ShardEntry;

/// A row of the index: where a record ends and its CRC, each a little-endian `u64`.
pub(crate) const ROW_BYTES: usize = 16;
pub(crate) const MAX_SHARD_GRAPHS: usize = 1 << 22;
const MAX_HEADER_BYTES: u64 = 1 << 16;
const MAX_RECORD_BYTES: u64 = 20 << 30;
/// Well below the usual limit on open files, however many shards there are.
const MAX_OPEN_FILES: usize = 64;

/// Where a shard's records lie.
#[derive(Debug)]
pub(crate) struct Index {
    /// The offset in the file of the first record.
    pub(crate) start: u64,
    pub(crate) rows: Vec<u8>,
}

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

    pub(crate) fn record(&self, graph: usize) -> Result<Vec<u8>> {
        let number = self.number_of(graph);
        let shard = &self.shards[number];
        let file = self.file(number)?;
        let index = match shard.index.get() {
            Some(index) => index,
            None => {
                let index = Index::read(&file, &shard.entry)?;
                shard.index.get_or_init(|| index)
            }
        };
        index.record(&file, graph - shard.first_graph)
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

impl Index {
    fn read(file: &File, entry: &ShardEntry) -> Result<Self> {
        let rows_start = entry.bytes - (entry.num_graphs * ROW_BYTES) as u64;
        let mut length = [0; 8];
        read_exact_at(file, &mut length, 0)?;
        let start = u64::from_le_bytes(length).saturating_add(8);
        if start > rows_start.min(MAX_HEADER_BYTES) {
            return Err(altered("the header's length is impossible"));
        }

        let index = Self {
            start,
            rows: read_range(file, rows_start, entry.bytes)?,
        };
        if index.checksum(&read_range(file, 0, start)?) != entry.crc32 {
            return Err(altered(
                "its header and index do not match the manifest's checksum",
            ));
        }
        let ends = || (0..index.len()).map(|row| index.row(row).0);
        if !ends().is_sorted() || index.records_len() != rows_start - start {
            return Err(Error::malformed(
                "the shard's index does not cover its records",
            ));
        }
        Ok(index)
    }

    /// What the manifest records for a shard with this index.
    pub(crate) fn checksum(&self, header: &[u8]) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        crc.update(header);
        crc.update(&self.rows);
        crc.finalize()
    }

    pub(crate) fn len(&self) -> usize {
        self.rows.len() / ROW_BYTES
    }

    pub(crate) fn records_len(&self) -> u64 {
        self.offset(self.len())
    }

    pub(crate) fn record(&self, file: &File, row: usize) -> Result<Vec<u8>> {
        let (end, crc) = self.row(row);
        let (start, end) = (self.start + self.offset(row), self.start + end);
        if end - start > MAX_RECORD_BYTES {
            return Err(Error::limit_exceeded(
                "the record passes the limit of 20 GiB",
            ));
        }
        let record = read_range(file, start, end)?;
        if u64::from(crc32fast::hash(&record)) != crc {
            let error = altered("the record does not match its checksum");
            return Err(error.with_position(Position::Byte(start)));
        }
        Ok(record)
    }

    fn offset(&self, row: usize) -> u64 {
        row.checked_sub(1).map_or(0, |before| self.row(before).0)
    }

    fn row(&self, row: usize) -> (u64, u64) {
        let number = |at: usize| u64::from_le_bytes(self.rows.as_chunks().0[at]);
        (number(2 * row), number(2 * row + 1))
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
    let room = (entry.bytes / ROW_BYTES as u64).min(MAX_SHARD_GRAPHS as u64);
    if !(1..=room).contains(&(entry.num_graphs as u64)) {
        return Err(Error::malformed(format_args!(
            "the shard cannot hold the {} graphs that the manifest says",
            entry.num_graphs
        )));
    }
    Ok(())
}

fn read_range(file: &File, start: u64, end: u64) -> Result<Vec<u8>> {
    let mut bytes = vec![0; (end - start) as usize];
    read_exact_at(file, &mut bytes, start)?;
    Ok(bytes)
}

fn altered(sign: &str) -> Error {
    Error::malformed(format_args!("the shard was altered: {sign}"))
}
