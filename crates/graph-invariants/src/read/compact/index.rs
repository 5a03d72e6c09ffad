//! Finds the blocks in a shard, and checks every byte that it reads.
//!
//! A shard is a safetensors file with two tensors: the blocks, and at its very end their index.

use std::fs::File;
use std::ops::Range;

use core_tensor::io::read_exact_at;
use core_tensor::support::reserve;
use core_tensor::{Error, Position, Result};

use super::block::Block;
use crate::model::compact::manifest::ShardEntry;

pub(crate) const MAX_SHARD_GRAPHS: usize = 1 << 22;
const MAX_HEADER_BYTES: u64 = 1 << 16;
const MAX_BLOCK_BYTES: u64 = 20 << 30;

/// Where a shard's blocks lie.
#[derive(Debug)]
pub(crate) struct Index {
    version: u8,
    /// The offset in the file of the first block.
    start: u64,
    rows: Vec<Row>,
}

/// Format 1 does not store `graphs_end`.
#[derive(Clone, Copy, Debug, Default)]
struct Row {
    end: u64,
    crc: u64,
    graphs_end: u64,
}

impl Index {
    pub(crate) fn new(version: u8, start: u64) -> Self {
        Self {
            version,
            start,
            rows: Vec::new(),
        }
    }

    /// Whether a file of the stated size can hold the stated blocks and graphs.
    pub(super) fn fits(entry: &ShardEntry) -> bool {
        let (version, blocks) = version_and_blocks(entry);
        entry.num_graphs <= MAX_SHARD_GRAPHS
            && (1..=entry.num_graphs).contains(&blocks)
            && (blocks * Self::new(version, 0).columns() * 8) as u64 <= entry.bytes
    }

    /// The entry [fits](Self::fits).
    pub(super) fn read(file: &File, entry: &ShardEntry) -> Result<Self> {
        let (version, blocks) = version_and_blocks(entry);
        let mut length = [0; 8];
        read_exact_at(file, &mut length, 0)?;
        let mut index = Self::new(version, u64::from_le_bytes(length).saturating_add(8));
        let row_bytes = index.columns() * 8;
        let rows_start = entry.bytes - (blocks * row_bytes) as u64;
        if index.start > rows_start.min(MAX_HEADER_BYTES) {
            return Err(altered("the header's length is impossible"));
        }

        let rows = read_range(file, rows_start..entry.bytes)?;
        let parse = |(row, blocks_end): (&[u8], u64)| {
            let number = |at: usize| row.as_chunks().0.get(at).copied().map(u64::from_le_bytes);
            Row {
                end: number(0).unwrap_or(0),
                crc: number(1).unwrap_or(0),
                graphs_end: number(2).unwrap_or(blocks_end),
            }
        };
        index.rows = rows.chunks(row_bytes).zip(1..).map(parse).collect();
        if index.checksum(&read_range(file, 0..index.start)?) != entry.crc32 {
            return Err(altered(
                "its header and index do not match the manifest's checksum",
            ));
        }
        let rises = (0..blocks).all(|row| {
            let (before, own) = (index.before(row), index.rows[row]);
            before.end <= own.end && before.graphs_end < own.graphs_end
        });
        let covers = index.blocks_len() == rows_start - index.start
            && index.num_graphs() == entry.num_graphs;
        if !(rises && covers) {
            return Err(Error::malformed(
                "the shard's index does not cover its graphs",
            ));
        }
        Ok(index)
    }

    pub(crate) fn push(&mut self, block: &[u8], graphs: usize) {
        self.rows.push(Row {
            end: self.blocks_len() + block.len() as u64,
            crc: crc32fast::hash(block).into(),
            graphs_end: (self.num_graphs() + graphs) as u64,
        });
    }

    /// How many numbers the file has for each block.
    pub(crate) fn columns(&self) -> usize {
        if self.version == 1 { 2 } else { 3 }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let numbers = |row: &Row| {
            [row.end, row.crc, row.graphs_end]
                .into_iter()
                .take(self.columns())
        };
        let numbers = self.rows.iter().flat_map(numbers);
        numbers.flat_map(u64::to_le_bytes).collect()
    }

    /// What the manifest records for a shard with this index.
    pub(crate) fn checksum(&self, header: &[u8]) -> u32 {
        crc32fast::hash(&[header, &self.to_bytes()].concat())
    }

    pub(crate) fn num_blocks(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn num_graphs(&self) -> usize {
        self.before(self.rows.len()).graphs_end as usize
    }

    pub(crate) fn blocks_len(&self) -> u64 {
        self.before(self.rows.len()).end
    }

    /// The block of a graph, which is counted from the start of the shard.
    pub(super) fn row_of(&self, graph: usize) -> usize {
        self.rows
            .partition_point(|row| row.graphs_end <= graph as u64)
    }

    pub(super) fn graphs(&self, row: usize) -> Range<usize> {
        self.before(row).graphs_end as usize..self.rows[row].graphs_end as usize
    }

    /// Reads the block of `graph` from a shard that begins with graph `first`.
    pub(crate) fn block(&self, file: &File, first: usize, graph: usize) -> Result<Block> {
        let row = self.row_of(graph - first);
        let (start, end) = (
            self.start + self.before(row).end,
            self.start + self.rows[row].end,
        );
        if end - start > MAX_BLOCK_BYTES {
            return Err(Error::limit_exceeded(
                "the block passes the limit of 20 GiB",
            ));
        }
        let bytes = read_range(file, start..end)?;
        if u64::from(crc32fast::hash(&bytes)) != self.rows[row].crc {
            let error = altered("the graph's bytes do not match their checksum");
            return Err(error.with_position(Position::Byte(start)));
        }
        let graphs = self.graphs(row);
        Ok(Block {
            version: self.version,
            graphs: first + graphs.start..first + graphs.end,
            bytes,
        })
    }

    fn before(&self, row: usize) -> Row {
        row.checked_sub(1)
            .map_or_else(Row::default, |before| self.rows[before])
    }
}

fn version_and_blocks(entry: &ShardEntry) -> (u8, usize) {
    entry
        .num_blocks
        .map_or((1, entry.num_graphs), |blocks| (2, blocks))
}

fn read_range(file: &File, range: Range<u64>) -> Result<Vec<u8>> {
    let (mut bytes, len) = (Vec::new(), (range.end - range.start) as usize);
    reserve(&mut bytes, len, "a block")?;
    bytes.resize(len, 0);
    read_exact_at(file, &mut bytes, range.start)?;
    Ok(bytes)
}

fn altered(sign: &str) -> Error {
    Error::malformed(format_args!("the shard was altered: {sign}"))
}
