//! A stretch of a file that holds elements, perhaps deflated and perhaps with a checksum.

use std::io::Read;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Source;
use super::deflated::{Deflated, MAX_INFLATED_AT_ONCE};
use super::source::MAX_REUSED_MEMORY;
use crate::model::zeroed;
use crate::{Error, Position, Result};

/// Up to this size, inflating all of a member costs little more than setting up a stream.
const SMALL: u64 = 256 << 10;
const CHECKSUM_BLOCK_LEN: u64 = 128 << 10;

pub(crate) struct Storage {
    source: Arc<Source>,
    stored: Range<u64>,
    len: u64,
    crc: Option<u32>,
    deflated: Option<Deflated>,
    verdict: OnceLock<Result<()>>,
}

impl Storage {
    pub(crate) fn plain(source: Arc<Source>, stored: Range<u64>, crc: Option<u32>) -> Self {
        Self {
            source,
            len: stored.end - stored.start,
            stored,
            crc,
            deflated: None,
            verdict: OnceLock::new(),
        }
    }

    pub(super) fn deflated(
        source: Arc<Source>,
        stored: Range<u64>,
        len: u64,
        crc: Option<u32>,
    ) -> Self {
        Self {
            len,
            deflated: Some(Deflated::new(source.clone(), stored.clone(), len, false)),
            ..Self::plain(source, stored, crc)
        }
    }

    /// Deflated data between zlib's header and checksum.
    #[cfg(feature = "hdf5")]
    pub(super) fn zlib(source: Arc<Source>, stored: Range<u64>, len: u64) -> Self {
        Self {
            len,
            deflated: Some(Deflated::new(source.clone(), stored.clone(), len, true)),
            ..Self::plain(source, stored, None)
        }
    }

    pub(crate) fn whole(source: Arc<Source>) -> Self {
        let len = source.len();
        Self::plain(source, 0..len, None)
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn is_deflated(&self) -> bool {
        self.deflated.is_some()
    }

    pub(super) fn source(&self) -> &Source {
        &self.source
    }

    /// Reads a part, and checks nothing.
    pub(super) fn read_at(&self, start: u64, out: &mut [u8]) -> Result<()> {
        match &self.deflated {
            None => self.source.read_at(self.stored.start + start, out),
            Some(deflated) => deflated.read_at(start, out),
        }
    }

    /// Reads the first bytes, without inflating much more than those.
    pub(super) fn read_start(&self, out: &mut [u8]) -> Result<()> {
        if self.len <= SMALL {
            return self.read_at(0, out);
        }
        Ok(self.stream().read_exact(out)?)
    }

    /// Reads the last bytes, which are all but a short header, and checks the checksum.
    pub(super) fn read_end(&self, out: &mut [u8]) -> Result<()> {
        let header_len = self.len - out.len() as u64;
        if self.crc.is_none() && self.deflated.is_none() {
            return self.read_at(header_len, out);
        }
        let mut header = vec![0; header_len as usize];
        let mut stream = (self.len > MAX_INFLATED_AT_ONCE).then(|| self.stream());
        let mut hasher = crc32fast::Hasher::new();
        let mut position = 0;
        // Each block is summed while it is still in the cache.
        for block in [&mut header, out]
            .into_iter()
            .flat_map(|part| part.chunks_mut(CHECKSUM_BLOCK_LEN as usize))
        {
            match &mut stream {
                Some(stream) => stream.read_exact(block)?,
                None => self.read_at(position, block)?,
            }
            hasher.update(block);
            position += block.len() as u64;
        }
        self.record(hasher.finalize())
    }

    /// Like [`read_end`](Self::read_end), into a new vector of `len` bytes.
    pub(super) fn end(&self, len: usize) -> Result<Vec<u8>> {
        if self.is_deflated() || len > MAX_REUSED_MEMORY {
            let mut bytes = zeroed(len)?;
            self.read_end(&mut bytes)?;
            return Ok(bytes);
        }
        let (start, header_len) = (self.stored.start, self.len - len as u64);
        let bytes = self.source.bytes(start + header_len, len as u64)?;
        if self.crc.is_some() {
            let mut hasher = crc32fast::Hasher::new();
            hasher.update(&self.source.bytes(start, header_len)?);
            hasher.update(&bytes);
            self.record(hasher.finalize())?;
        }
        Ok(bytes.into_owned())
    }

    /// Checks the checksum, if there is one, in little memory and only once.
    pub(crate) fn verify(&self) -> Result<()> {
        if self.crc.is_none() {
            return self.deflated.as_ref().map_or(Ok(()), Deflated::verify);
        }
        self.verdict
            .get_or_init(|| self.check(self.checksum()?))
            .clone()
    }

    pub(crate) fn checksum(&self) -> Result<u32> {
        Ok(self.scan(&mut |_, _| true)?.unwrap_or_default())
    }

    /// Whether the last bytes are these. If so, the checksum has been checked on the way.
    pub(super) fn ends_with(&self, expected: &[u8]) -> Result<bool> {
        let header_len = self.len - expected.len() as u64;
        let mut is_equal = |start: u64, block: &[u8]| {
            let in_header = header_len.saturating_sub(start).min(block.len() as u64) as usize;
            expected[start.saturating_sub(header_len) as usize..].starts_with(&block[in_header..])
        };
        match self.scan(&mut is_equal)? {
            Some(checksum) => self.record(checksum).map(|()| true),
            None => Ok(false),
        }
    }

    /// The checksum, unless `go_on` refuses one of the blocks, which it gets with their start.
    fn scan(&self, go_on: &mut dyn FnMut(u64, &[u8]) -> bool) -> Result<Option<u32>> {
        let mut hasher = crc32fast::Hasher::new();
        let mut block = vec![0; self.len.min(CHECKSUM_BLOCK_LEN) as usize];
        for start in (0..self.len).step_by(CHECKSUM_BLOCK_LEN as usize) {
            block.truncate((self.len - start).min(CHECKSUM_BLOCK_LEN) as usize);
            self.read_at(start, &mut block)?;
            if !go_on(start, &block) {
                return Ok(None);
            }
            hasher.update(&block);
        }
        Ok(Some(hasher.finalize()))
    }

    /// The bytes from the start, unchecked. A failure to read them is an [`Error`] inside.
    pub(crate) fn stream(&self) -> Box<dyn Read + '_> {
        match &self.deflated {
            None => Box::new(self.source.stream(self.stored.clone())),
            Some(deflated) => Box::new(deflated.stream()),
        }
    }

    fn record(&self, checksum: u32) -> Result<()> {
        self.verdict.get_or_init(|| self.check(checksum)).clone()
    }

    fn check(&self, found: u32) -> Result<()> {
        match self.crc {
            Some(declared) if declared != found => Err(Error::malformed(format_args!(
                "the data is damaged: its CRC-32 checksum is {found:08x}, not {declared:08x}"
            ))
            .with_position(Position::Byte(self.stored.start))),
            _ => Ok(()),
        }
    }
}
