//! Streams blocks into one shard file.

use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use core_tensor::io::AtomicFile;
use core_tensor::support::{InFile, SafetensorsLayout};
use core_tensor::{DType, Result};

use super::early_sync::EarlySync;
use crate::model::compact::manifest::ShardEntry;
use crate::read::compact::{Block, Index};

/// The safetensors header comes first but is known last, so it gets a fixed size.
const HEADER_BYTES: usize = 256;
const FULL_BYTES: u64 = 256 << 20;

#[derive(Debug)]
pub(super) struct ShardWriter {
    name: String,
    path: PathBuf,
    version: u8,
    /// It is dropped before the file.
    early_sync: EarlySync,
    file: AtomicFile,
    index: Index,
}

impl ShardWriter {
    pub(super) fn create(folder: &Path, number: usize, version: u8) -> Result<Self> {
        let name = format!("shard-{number:05}.safetensors");
        let path = folder.join(&name);
        let mut file = AtomicFile::create(&path)?;
        file.write_all(&[0; HEADER_BYTES])?;
        let index = Index::new(version, HEADER_BYTES as u64);
        Ok(Self {
            name,
            path,
            version,
            early_sync: EarlySync::default(),
            file,
            index,
        })
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn push(&mut self, block: &[u8], graphs: usize) -> Result<()> {
        self.file.write_all(block)?;
        self.index.push(block, graphs);
        let len = self.end();
        self.early_sync
            .advance(self.file.file(), len)
            .in_file(&self.path)
    }

    pub(super) fn has_room(&self, graphs: usize, max_graphs: usize) -> bool {
        self.index.num_graphs() + graphs <= max_graphs && self.index.blocks_len() < FULL_BYTES
    }

    /// Empties the buffer, and returns to the end: on Windows, reading back moves the cursor.
    pub(super) fn settle(&mut self) -> Result<()> {
        self.file.seek(SeekFrom::Start(self.end()))?;
        Ok(())
    }

    /// Reads back the block of `graph`, where the shard begins with graph `first`.
    /// [`settle`](Self::settle) must come before and after.
    pub(super) fn block(&self, first: usize, graph: usize) -> Result<Block> {
        self.index.block(self.file.file(), first, graph)
    }

    pub(super) fn finish(mut self) -> Result<ShardEntry> {
        let (header, rows) = (self.header()?, self.index.to_bytes());
        let bytes = self.end() + rows.len() as u64;
        self.file.write_all(&rows)?;
        self.file.rewind()?;
        self.file.write_all(&header)?;
        // People delete the source once this is done.
        self.early_sync.wait().in_file(&self.path)?;
        self.file.commit_synced()?;
        Ok(ShardEntry {
            file: self.name,
            num_graphs: self.index.num_graphs(),
            num_blocks: (self.version > 1).then(|| self.index.num_blocks()),
            bytes,
            crc32: self.index.checksum(&header),
        })
    }

    fn end(&self) -> u64 {
        HEADER_BYTES as u64 + self.index.blocks_len()
    }

    fn header(&self) -> Result<Vec<u8>> {
        let mut layout = SafetensorsLayout::new()
            .with_sorted_keys()
            .with_header_len(HEADER_BYTES);
        let blocks = if self.version == 1 {
            "records"
        } else {
            "blocks"
        };
        layout.tensor(blocks, DType::U8, &[self.index.blocks_len() as usize])?;
        layout.tensor(
            "index",
            DType::U64,
            &[self.index.num_blocks(), self.index.columns()],
        )?;
        layout.header()
    }
}
