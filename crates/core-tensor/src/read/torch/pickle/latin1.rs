//! Protocol 2 has no type for bytes. Python writes each byte as the character of that number, and
//! the characters in UTF-8, so a byte from 128 up takes two in the file.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::read::Source;
use crate::{Error, Result};

/// The text is decoded in blocks of this many bytes. A character belongs to the block in which it
/// starts.
const BLOCK_LEN: usize = 16 << 10;

/// For each block of a text, the number of characters up to its end.
#[derive(Clone, Debug)]
pub(super) struct BlockEnds(Arc<[u64]>);

/// The bytes that a text stands for, at any offset.
pub(super) struct Latin1 {
    text: Source,
    ends: BlockEnds,
    position: u64,
}

impl BlockEnds {
    /// Reads a text of `len` bytes to its end.
    pub(super) fn count(mut text: impl Read, len: u64) -> Result<Self> {
        let (mut ends, mut characters, mut block) = (Vec::new(), 0, Vec::new());
        for start in (0..len).step_by(BLOCK_LEN) {
            block.resize((len - start).min(BLOCK_LEN as u64) as usize, 0);
            text.read_exact(&mut block)?;
            characters += block.iter().filter(|&&byte| !continues(byte)).count() as u64;
            ends.push(characters);
        }
        Ok(Self(ends.into()))
    }

    fn total(&self) -> u64 {
        self.0.last().copied().unwrap_or(0)
    }
}

impl Latin1 {
    pub(super) fn new(text: Source, ends: BlockEnds) -> Self {
        Self {
            text,
            ends,
            position: 0,
        }
    }

    fn decode(&self, block: usize) -> Result<Vec<u8>> {
        let damaged = || Error::malformed("bytes that were pickled as text are damaged");
        let start = (block * BLOCK_LEN) as u64;
        // The last character may end in the next block, and the first byte may end the one before.
        let len = (self.text.len() - start).min(BLOCK_LEN as u64 + 1);
        let text = self.text.bytes(start, len)?;
        let mut at = usize::from(block > 0 && continues(text[0]));
        let mut bytes = Vec::with_capacity(text.len());
        while at < text.len().min(BLOCK_LEN) {
            let (byte, width) = match text[at..] {
                [ascii @ ..0x80, ..] => (ascii, 1),
                [first @ (0xc2 | 0xc3), second, ..] if continues(second) => {
                    (first << 6 | second & 0x3f, 2)
                }
                _ => return Err(damaged()),
            };
            bytes.push(byte);
            at += width;
        }
        Ok(bytes)
    }
}

impl Read for Latin1 {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let ends = &self.ends.0;
        let block = ends.partition_point(|&end| end <= self.position);
        let Some(end) = ends.get(block) else {
            return Ok(0);
        };
        let bytes = self.decode(block)?;
        // Only a file that has changed since it was opened can have fewer.
        let skipped = bytes.len().checked_sub((end - self.position) as usize);
        let len = (&bytes[skipped.ok_or(io::ErrorKind::UnexpectedEof)?..]).read(out)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Latin1 {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.ends.total().checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Whether a byte of UTF-8 is not the first of its character.
fn continues(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}
