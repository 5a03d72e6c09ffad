//! Streams records into one shard file.

use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use core_tensor::io::AtomicFile;
use core_tensor::support::SafetensorsLayout;
use core_tensor::{DType, Result};

use crate::model::compact::manifest::ShardEntry;
use crate::read::compact::{Index, MAX_SHARD_GRAPHS};

/// The safetensors header comes first but is known last, so it gets a fixed size.
const HEADER_BYTES: usize = 256;
const FULL_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub(super) struct ShardWriter {
    name: String,
    file: AtomicFile,
    index: Index,
}

impl ShardWriter {
    pub(super) fn create(folder: &Path, number: usize) -> Result<Self> {
        let name = format!("shard-{number:05}.safetensors");
        let mut file = AtomicFile::create(folder.join(&name))?;
        file.write_all(&[0; HEADER_BYTES])?;
        let index = Index {
            start: HEADER_BYTES as u64,
            rows: Vec::new(),
        };
        Ok(Self { name, file, index })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn push(&mut self, record: &[u8]) -> Result<()> {
        self.file.write_all(record)?;
        let end = self.index.records_len() + record.len() as u64;
        let crc = u64::from(crc32fast::hash(record));
        self.index
            .rows
            .extend([end, crc].map(u64::to_le_bytes).as_flattened());
        Ok(())
    }

    pub(super) fn is_full(&self, max_graphs: usize) -> bool {
        self.index.len() >= max_graphs.min(MAX_SHARD_GRAPHS)
            || self.index.records_len() >= FULL_BYTES
    }

    /// Empties the buffer, and returns to the end: on Windows, reading back moves the cursor.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.end()))?;
        Ok(())
    }

    /// Reads a record back. [`settle`](Self::settle) must come before and after.
    pub(super) fn record(&self, row: usize) -> Result<Vec<u8>> {
        self.index.record(self.file.file(), row)
    }

    pub(super) fn finish(mut self) -> Result<ShardEntry> {
        let (header, bytes) = (self.header()?, self.end() + self.index.rows.len() as u64);
        self.file.write_all(&self.index.rows)?;
        self.file.rewind()?;
        self.file.write_all(&header)?;
        // People delete the source once this is done.
        self.file.commit_synced()?;
        Ok(ShardEntry {
            file: self.name,
            num_graphs: self.index.len(),
            bytes,
            crc32: self.index.checksum(&header),
        })
    }

    fn end(&self) -> u64 {
        self.index.start + self.index.records_len()
    }

    fn header(&self) -> Result<Vec<u8>> {
        let mut layout = SafetensorsLayout::new()
            .with_sorted_keys()
            .with_header_len(HEADER_BYTES);
        layout.tensor("records", DType::U8, &[self.index.records_len() as usize])?;
        layout.tensor("index", DType::U64, &[self.index.len(), 2])?;
        layout.header()
    }
}
