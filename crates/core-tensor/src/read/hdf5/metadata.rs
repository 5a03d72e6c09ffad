//! The fields of HDF5's structures, and the messages of an object's header.

use hdf5_pure::Superblock;

use super::library::damaged;
use crate::Result;
use crate::read::Source;

const CONTINUATION: u64 = 0x10;

/// Reads the structures of one group, which cannot be larger than the file.
pub(super) struct Metadata<'a> {
    source: &'a Source,
    superblock: &'a Superblock,
    bytes_left: u64,
}

/// The fields of one structure, taken from the front.
#[derive(Clone)]
pub(super) struct Fields {
    bytes: Vec<u8>,
    at: usize,
    address_len: usize,
    length_len: usize,
}

impl<'a> Metadata<'a> {
    pub(super) fn new(source: &'a Source, superblock: &'a Superblock) -> Self {
        Self {
            source,
            superblock,
            // Short structures are read with some of what follows them.
            bytes_left: source.len().saturating_mul(4),
        }
    }

    /// Up to `len` bytes from an address as the file stores it.
    pub(super) fn at(&mut self, address: u64, len: u64) -> Result<Fields> {
        let base = self.superblock.base_address.get();
        self.at_byte(address.saturating_add(base), len)
    }

    /// The type and the body of each message in the header that begins at byte `start`.
    pub(super) fn messages(&mut self, start: u64) -> Result<Vec<(u64, Fields)>> {
        let mut prefix = self.at_byte(start, 40)?;
        let is_new = prefix.bytes(4)? == b"OHDR";
        // The bytes of a message's type, and those between its length and its body.
        let (type_len, gap, len) = if is_new {
            let flags = prefix.skip(1)?.number(1)?;
            let optional = 16 * usize::from(flags & 0x20 != 0) + 4 * usize::from(flags & 0x10 != 0);
            let len = prefix.skip(optional)?.number(1 << (flags & 3))?;
            (1, 1 + 2 * usize::from(flags & 4 != 0), len)
        } else {
            let len = prefix.skip(4)?.number(4)?;
            prefix.skip(4)?;
            (2, 4, len)
        };

        let mut blocks = vec![self.at_byte(start + prefix.at as u64, len)?];
        let mut messages = Vec::new();
        while let Some(mut block) = blocks.pop() {
            while block.bytes.len() - block.at >= type_len + 2 + gap {
                let (kind, len) = (block.number(type_len)?, block.number(2)?);
                let mut body = self.fields(block.skip(gap)?.bytes(len as usize)?.to_vec());
                if kind != CONTINUATION {
                    messages.push((kind, body));
                    continue;
                }
                // A new header's blocks lie between a signature and a checksum.
                let margin = if is_new { 4 } else { 0 };
                let address = body.address()?.saturating_add(margin);
                blocks.push(self.at(address, body.length()?.saturating_sub(2 * margin))?);
            }
        }
        Ok(messages)
    }

    fn at_byte(&mut self, start: u64, len: u64) -> Result<Fields> {
        let len = len.min(self.source.len().saturating_sub(start));
        let left = self.bytes_left.checked_sub(len);
        self.bytes_left = left.ok_or_else(|| damaged("group"))?;
        Ok(self.fields(self.source.bytes(start, len)?.into_owned()))
    }

    fn fields(&self, bytes: Vec<u8>) -> Fields {
        Fields {
            bytes,
            at: 0,
            address_len: self.superblock.offset_size.into(),
            length_len: self.superblock.length_size.into(),
        }
    }
}

impl Fields {
    pub(super) fn bytes(&mut self, len: usize) -> Result<&[u8]> {
        let bytes = self.bytes[self.at..].get(..len);
        let bytes = bytes.ok_or_else(|| damaged("group"))?;
        self.at += len;
        Ok(bytes)
    }

    pub(super) fn skip(&mut self, len: usize) -> Result<&mut Self> {
        self.bytes(len)?;
        Ok(self)
    }

    pub(super) fn number(&mut self, len: usize) -> Result<u64> {
        let shift_in = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        Ok(self.bytes(len)?.iter().rev().fold(0, shift_in))
    }

    pub(super) fn address(&mut self) -> Result<u64> {
        self.number(self.address_len)
    }

    /// `None` where all bits are set, which stands for no address.
    pub(super) fn optional_address(&mut self) -> Result<Option<u64>> {
        let address = self.address()?;
        Ok(Some(address).filter(|_| address.count_ones() as usize != 8 * self.address_len))
    }

    pub(super) fn length(&mut self) -> Result<u64> {
        self.number(self.length_len)
    }

    /// The text that begins at `offset` and ends before a zero.
    pub(super) fn text_at(&self, offset: u64) -> Result<String> {
        let rest = self.bytes.get(offset as usize..);
        let text = rest.and_then(|rest| rest.split(|&byte| byte == 0).next());
        Ok(String::from_utf8_lossy(text.ok_or_else(|| damaged("group"))?).into_owned())
    }
}
