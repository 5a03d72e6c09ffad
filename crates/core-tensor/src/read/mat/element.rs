//! The tagged elements of which a MATLAB file consists.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use super::damaged;
use crate::Result;
use crate::read::deflated::MAX_DEFLATE_RATIO;
use crate::read::{Source, Storage};
use crate::support::Limit;

pub(super) const MATRIX: u32 = 14;
const COMPRESSED: u32 = 15;
const TAG_LEN: u64 = 8;
/// Holds all that comes before the values of an ordinary array.
const HEAD_LEN: u64 = 512;
const DESCRIPTION_BYTES: Limit = Limit::new(
    1 << 20,
    "bytes in the name, shape or field names of a MATLAB variable",
);

/// Where a variable lies in the file.
#[derive(Clone)]
pub(super) struct Place {
    stored: Range<u64>,
    /// Present if it is compressed.
    inflated_len: Option<u64>,
    pub(super) is_big_endian: bool,
}

impl Place {
    pub(super) fn at(source: &Arc<Source>, start: u64, is_big_endian: bool) -> Result<Self> {
        let mut tag = [0; TAG_LEN as usize];
        source.read_at(start, &mut tag)?;
        let (kind, len) = split(tag, is_big_endian);
        let body = source.range(start + TAG_LEN, len.into())?;
        let (stored, inflated_len) = match kind {
            MATRIX => (start..body.end, None),
            COMPRESSED => {
                // Only the tag inside tells how long the data is.
                let head = Storage::zlib(Arc::clone(source), body.clone(), TAG_LEN);
                head.stream().read_exact(&mut tag)?;
                let inflated_len = TAG_LEN + u64::from(split(tag, is_big_endian).1);
                if inflated_len / MAX_DEFLATE_RATIO > len.into() {
                    return Err(damaged("variable"));
                }
                (body, Some(inflated_len))
            }
            _ => return Err(damaged("list of variables")),
        };
        Ok(Self {
            stored,
            inflated_len,
            is_big_endian,
        })
    }

    pub(super) fn end(&self) -> u64 {
        self.stored.end
    }

    pub(super) fn storage(&self, source: &Arc<Source>) -> Storage {
        let (source, stored) = (Arc::clone(source), self.stored.clone());
        match self.inflated_len {
            Some(len) => Storage::zlib(source, stored, len),
            None => Storage::plain(source, stored, None),
        }
    }
}

/// A variable's bytes, from its own tag on.
pub(super) struct Element {
    pub(super) storage: Arc<Storage>,
    pub(super) is_big_endian: bool,
    /// The first bytes, so that listing an array does not inflate it.
    head: Vec<u8>,
}

/// The type and the place of one part of a variable.
pub(super) struct Part {
    pub(super) kind: u32,
    pub(super) data: Range<u64>,
}

impl Element {
    pub(super) fn new(storage: Arc<Storage>, is_big_endian: bool) -> Result<Self> {
        let mut head = Vec::new();
        storage.stream().take(HEAD_LEN).read_to_end(&mut head)?;
        Ok(Self {
            storage,
            is_big_endian,
            head,
        })
    }

    /// Takes the first part off `rest`.
    pub(super) fn next(&self, rest: &mut Range<u64>) -> Result<Part> {
        let start = rest.start;
        if start + TAG_LEN > rest.end {
            return Err(damaged("variable"));
        }
        let mut tag = [0; TAG_LEN as usize];
        self.read_at(start, &mut tag)?;
        let (first, second) = split(tag, self.is_big_endian);
        // Up to four bytes of data fit into the tag, whose first word then also holds their number.
        let (kind, data_start, len) = match first >> 16 {
            0 => (first, start + TAG_LEN, second),
            len @ 1..=4 => (first & 0xffff, start + 4, len),
            _ => return Err(damaged("variable")),
        };
        let data = data_start..data_start + u64::from(len);
        if data.end > rest.end {
            return Err(damaged("variable"));
        }
        rest.start = start + (data.end - start).next_multiple_of(TAG_LEN);
        Ok(Part { kind, data })
    }

    /// Takes a short part off `rest`, and reads it.
    pub(super) fn next_bytes(&self, rest: &mut Range<u64>) -> Result<Vec<u8>> {
        let Range { start, end } = self.next(rest)?.data;
        DESCRIPTION_BYTES.check((end - start) as usize)?;
        let mut bytes = vec![0; (end - start) as usize];
        self.read_at(start, &mut bytes)?;
        Ok(bytes)
    }

    pub(super) fn next_words(&self, rest: &mut Range<u64>) -> Result<Vec<u32>> {
        let bytes = self.next_bytes(rest)?;
        let words = bytes.as_chunks().0.iter();
        Ok(words.map(|&one| word(one, self.is_big_endian)).collect())
    }

    fn read_at(&self, start: u64, out: &mut [u8]) -> Result<()> {
        match self.head.get(start as usize..start as usize + out.len()) {
            Some(bytes) => out.copy_from_slice(bytes),
            None => self.storage.read_at(start, out)?,
        }
        Ok(())
    }
}

fn split([a, b, c, d, second @ ..]: [u8; 8], is_big_endian: bool) -> (u32, u32) {
    (
        word([a, b, c, d], is_big_endian),
        word(second, is_big_endian),
    )
}

fn word(bytes: [u8; 4], is_big_endian: bool) -> u32 {
    if is_big_endian {
        u32::from_be_bytes(bytes)
    } else {
        u32::from_le_bytes(bytes)
    }
}
