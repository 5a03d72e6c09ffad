//! A block of format 2: a deflated JSON header, and streams of bytes in the header's order.
//!
//! Small graphs compress well only together, so a block keeps each attribute of many graphs in one
//! column. A large graph that copies rows from a base is a format 1 record in a block of its own.

use std::borrow::Cow;
use std::io;

use core_tensor::support::{Limit, reserve};
use core_tensor::{DType, Error, Result};
use libdeflater::{CompressionLvl, Compressor, Decompressor};
use serde::{Deserialize, Serialize};

use super::record::ALIGNMENT;
use crate::model::{Outline, Reverses, StoredValue, Tree};

pub(crate) const BLOCK_GRAPHS: Limit = Limit::new(1024, "graphs in one block");
pub(crate) const BLOCK_TENSORS: Limit = Limit::new(1 << 20, "tensors in one block");
const HEADER_BYTES: Limit = Limit::new(1 << 30, "bytes in the header of a block");
/// Deflate cannot shrink anything further.
const MAX_RATIO: usize = 1032;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct BlockHeader {
    /// The index of the first graph, which exposes shards that are listed in the wrong order.
    pub(crate) first: usize,
    /// For each graph, its place in `outlines`.
    pub(crate) graphs: Vec<usize>,
    pub(crate) outlines: Vec<StoredOutline>,
    /// For each graph, or empty if none states its count.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) num_nodes: Vec<Option<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sources: Vec<Option<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) columns: Vec<Column>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) record: Option<StoredRecord>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredOutline {
    #[serde(flatten)]
    pub(crate) outline: Outline,
    /// For each key, the column whose next item is the attribute.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) columns: Vec<usize>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct StoredRecord {
    pub(crate) bytes: usize,
    pub(crate) stream: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Column {
    Tensors(TensorColumn),
    Values(Vec<StoredValue>),
    /// Each leaf is the column whose next item is the tensor.
    Nested(Vec<Tree<usize>>),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct TensorColumn {
    pub(crate) dtype: DType,
    pub(crate) count: usize,
    /// `None` for an axis along which the tensors differ.
    pub(crate) shape: Vec<Option<usize>>,
    /// The lengths of those axes, tensor by tensor.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) lengths: Vec<usize>,
    pub(crate) data: Packed,
}

/// How a sequence of words is stored. A stream is given by its stored length.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Packed {
    /// A stream for each byte of the words, from the lowest up. Any higher bytes are zero.
    Planes(Vec<usize>),
    /// The same, of integers that are folded into the order 0, -1, 1, -2, 2.
    Zigzag(Vec<usize>),
    /// The distinct rows, and for each row a 32-bit code: 0 for the next new row of the table.
    Table {
        width: usize,
        rows: usize,
        /// Whether other codes count back from the latest new row, and not on from the first.
        relative: bool,
        table: Box<Packed>,
        codes: Box<Packed>,
    },
    /// Tensors `[2, E]` of int64, as the steps from one source to the next, and to the targets.
    Edges {
        /// Whether a target is counted from its source, and not from the target before it.
        from_source: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reverses: Option<Reverses>,
        sources: Box<Packed>,
        targets: Box<Packed>,
    },
}

/// The size of the words that elements are made of.
pub(crate) fn word_size(dtype: DType) -> usize {
    match dtype {
        _ if dtype.is_text() => 1,
        _ if dtype.is_complex() => dtype.size() / 2,
        _ => dtype.size(),
    }
}

impl BlockHeader {
    /// The header of a block, and the streams behind it.
    pub(crate) fn parse(block: &[u8]) -> Result<(Self, StreamReader<'_>)> {
        let Some((lengths, rest)) = block.split_first_chunk::<8>() else {
            return Err(Error::malformed("the block is shorter than its header"));
        };
        let length = |at: usize| u32::from_le_bytes(lengths.as_chunks().0[at]) as usize;
        HEADER_BYTES.check(length(0))?;
        let mut streams = StreamReader(rest);
        let header = serde_json::from_slice(&streams.next(length(1), length(0))?)
            .map_err(|error| Error::malformed(error).context("the block's header"))?;
        Ok((header, streams))
    }

    pub(crate) fn to_block(&self, streams: &[Vec<u8>]) -> Result<Vec<u8>> {
        let json = serde_json::to_vec(self).map_err(io::Error::from)?;
        HEADER_BYTES.check(json.len())?;
        let mut header = StreamWriter::new();
        let lengths = [json.len(), header.push(&json)];

        let mut block = lengths.map(|length| (length as u32).to_le_bytes()).concat();
        block.extend(header.bytes);
        streams.iter().for_each(|stream| block.extend(stream));
        block.resize(block.len().next_multiple_of(ALIGNMENT), 0);
        Ok(block)
    }
}

/// The streams that have not been read yet. One is deflated unless that is no shorter.
pub(crate) struct StreamReader<'a>(&'a [u8]);

impl<'a> StreamReader<'a> {
    /// The `len` bytes that the next `stored` ones stand for.
    pub(crate) fn next(&mut self, stored: usize, len: usize) -> Result<Cow<'a, [u8]>> {
        let damaged = || Error::malformed(format_args!("a stream does not hold its {len} bytes"));
        let stream = self.0.split_off(..stored).ok_or_else(damaged)?;
        if stored == len {
            return Ok(Cow::Borrowed(stream));
        }
        if len / MAX_RATIO > stored {
            return Err(damaged());
        }
        let mut bytes = Vec::new();
        reserve(&mut bytes, len, "a stream")?;
        bytes.resize(len, 0);
        match Decompressor::new().deflate_decompress(stream, &mut bytes) {
            Ok(found) if found == len => Ok(Cow::Owned(bytes)),
            _ => Err(damaged()),
        }
    }
}

pub(crate) struct StreamWriter {
    compressor: Compressor,
    pub(crate) bytes: Vec<u8>,
}

impl StreamWriter {
    pub(crate) fn new() -> Self {
        Self {
            compressor: Compressor::new(CompressionLvl::default()),
            bytes: Vec::new(),
        }
    }

    /// Appends a stream, and gives its stored length.
    pub(crate) fn push(&mut self, stream: &[u8]) -> usize {
        let start = self.bytes.len();
        self.bytes.resize(start + stream.len().saturating_sub(1), 0);
        match self
            .compressor
            .deflate_compress(stream, &mut self.bytes[start..])
        {
            Ok(stored) => self.bytes.truncate(start + stored),
            Err(_) => {
                self.bytes.truncate(start);
                self.bytes.extend_from_slice(stream);
            }
        }
        self.bytes.len() - start
    }
}
