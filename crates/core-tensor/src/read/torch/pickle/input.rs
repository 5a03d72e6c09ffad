//! The bytes of a pickle, and the limits on what they may cost.

use std::io::{BufRead, BufReader, Read};
use std::sync::Arc;

use super::latin1::BlockEnds;
use super::span::{MIN_SPAN_LEN, Span};
use crate::read::Source;
use crate::read::source::Stream;
use crate::{Error, Result};

const BUFFER_LEN: usize = 64 << 10;
const MAX_NAME_LEN: u64 = 4096;

/// A small compressed file could hold an endless pickle, so the work and the memory that a pickle
/// may take grow with the size of its file.
const FREE_OPERATIONS: u64 = 2_000_000;
const OPERATIONS_PER_FILE_BYTE: u64 = 2;
const FREE_BYTES: u64 = 64 << 20;
const BYTES_PER_FILE_BYTE: u64 = 16;

pub(crate) struct Input<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    position: u64,
    len: u64,
    operations_left: u64,
    bytes_left: u64,
    /// The file, if the pickle is all of it and long values are to stay there.
    file: Option<Arc<Source>>,
}

impl<'a> Input<'a> {
    pub(crate) fn new(stream: Box<dyn Read + 'a>, len: u64, file_len: u64) -> Self {
        let allowance =
            |free: u64, per_byte| free.saturating_add(file_len.saturating_mul(per_byte));
        Self {
            reader: BufReader::with_capacity(len.min(BUFFER_LEN as u64) as usize, stream),
            position: 0,
            len,
            operations_left: allowance(FREE_OPERATIONS, OPERATIONS_PER_FILE_BYTE)
                .min(u64::from(u32::MAX / 2)),
            bytes_left: allowance(FREE_BYTES, BYTES_PER_FILE_BYTE),
            file: None,
        }
    }

    /// A pickle that is a whole file, and in which long runs of bytes become spans.
    pub(crate) fn with_spans(file: Arc<Source>) -> Self {
        let len = file.len();
        let stream = Box::new(Stream::new(Arc::clone(&file), 0..len));
        Self {
            file: Some(file),
            ..Self::new(stream, len, len)
        }
    }

    pub(crate) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn charge_operations(&mut self, count: usize) -> Result<()> {
        charge(&mut self.operations_left, count as u64, "operations")
    }

    pub(crate) fn charge_bytes(&mut self, count: u64) -> Result<()> {
        charge(&mut self.bytes_left, count, "bytes")
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.advance(N as u64)?;
        let mut bytes = [0; N];
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// A little-endian unsigned integer of `N` bytes.
    pub(super) fn unsigned<const N: usize>(&mut self) -> Result<u64> {
        let mut wide = [0; 8];
        wide[..N].copy_from_slice(&self.array::<N>()?);
        Ok(u64::from_le_bytes(wide))
    }

    /// Bytes that follow their length, which has `N` bytes.
    pub(super) fn counted<const N: usize>(&mut self) -> Result<Vec<u8>> {
        self.unsigned::<N>().and_then(|len| self.bytes(len))
    }

    pub(super) fn bytes(&mut self, len: u64) -> Result<Vec<u8>> {
        self.advance(len)?;
        self.charge_bytes(len)?;
        let mut bytes = crate::model::zeroed(len as usize)?;
        self.reader.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// Passes over the next `len` bytes, unless they are to be read at once. `is_text` says that
    /// they are stored as protocol 2 does it.
    pub(super) fn span(&mut self, len: u64, is_text: bool) -> Result<Option<Span>> {
        let Some(file) = self.file.clone().filter(|_| len >= MIN_SPAN_LEN) else {
            return Ok(None);
        };
        self.advance(len)?;
        let stored = self.position - len..self.position;
        if is_text {
            let ends = BlockEnds::count(&mut self.reader, len)?;
            return Ok(Some(Span::new(file, stored, Some(ends))));
        }
        let buffered = self.reader.buffer().len() as u64;
        self.reader.consume(len.min(buffered) as usize);
        if len > buffered {
            *self.reader.get_mut() = Box::new(Stream::new(Arc::clone(&file), stored.end..self.len));
        }
        Ok(Some(Span::new(file, stored, None)))
    }

    pub(super) fn line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        let len = (&mut self.reader)
            .take(MAX_NAME_LEN)
            .read_until(b'\n', &mut line)?;
        self.advance(len as u64)?;
        self.charge_bytes(len as u64)?;
        match line.pop() {
            Some(b'\n') => Ok(String::from_utf8_lossy(&line).into_owned()),
            _ => Err(Error::malformed(
                "a name or a number in the pickle does not end",
            )),
        }
    }

    fn advance(&mut self, len: u64) -> Result<()> {
        if len > self.len - self.position {
            return Err(Error::malformed("the pickle is cut short"));
        }
        self.position += len;
        Ok(())
    }
}

fn charge(left: &mut u64, count: u64, unit: &str) -> Result<()> {
    *left = left.checked_sub(count).ok_or_else(|| {
        Error::limit_exceeded(format_args!(
            "the pickle expands to more {unit} than the limit for a file of this size"
        ))
    })?;
    Ok(())
}
