//! Random access to deflated data, which is inflated at most once.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use flate2::read::{DeflateDecoder, ZlibDecoder};

use super::Source;
use super::source::Stream;
use crate::io::read_exact_at;
use crate::model::zeroed;
use crate::support::{copy_to_temporary, temporary_error, temporary_file};
use crate::{Error, Position, Result};

/// Deflate cannot shrink data by more.
pub(super) const MAX_DEFLATE_RATIO: u64 = 1032;
/// Up to this size data is inflated in one call and kept in memory.
pub(super) const MAX_INFLATED_AT_ONCE: u64 = 32 << 20;
/// Larger data goes to a temporary file in steps of this size, as far as it is read.
const STEP: u64 = 1 << 20;

pub(super) struct Deflated {
    source: Arc<Source>,
    stored: Range<u64>,
    len: u64,
    /// Whether zlib's header and checksum surround the data.
    is_zlib: bool,
    inflated: OnceLock<Result<Inflated>>,
}

enum Inflated {
    Whole(Vec<u8>),
    Growing(Box<RwLock<Spool>>),
}

/// The start of the data in a temporary file, and the stream that gives the rest.
struct Spool {
    file: File,
    len: u64,
    rest: Result<Inflater>,
}

impl Deflated {
    pub(super) fn new(source: Arc<Source>, stored: Range<u64>, len: u64, is_zlib: bool) -> Self {
        Self {
            source,
            stored,
            len,
            is_zlib,
            inflated: OnceLock::new(),
        }
    }

    /// Reads a part, which must lie inside the declared length.
    pub(super) fn read_at(&self, start: u64, out: &mut [u8]) -> Result<()> {
        let inflated = self.inflated.get_or_init(|| self.inflate());
        let spool = match inflated.as_ref().map_err(Error::clone)? {
            Inflated::Whole(bytes) => return Ok((&bytes[start as usize..]).read_exact(out)?),
            Inflated::Growing(spool) => spool,
        };
        let shared = || spool.read().unwrap_or_else(PoisonError::into_inner);
        let end = start + out.len() as u64;
        if shared().len < end {
            let mut spool = spool.write().unwrap_or_else(PoisonError::into_inner);
            spool.grow_to(end.next_multiple_of(STEP))?;
        }
        read_exact_at(&shared().file, out, start).map_err(temporary_error)
    }

    /// Checks zlib's checksum, which takes inflating the data to its end.
    pub(super) fn verify(&self) -> Result<()> {
        match self.len.checked_sub(1) {
            Some(last) if self.is_zlib => self.read_at(last, &mut [0]),
            _ => Ok(()),
        }
    }

    pub(super) fn stream(&self) -> Inflater {
        let stored = Stream::new(Arc::clone(&self.source), self.stored.clone());
        let decoder: Box<dyn Read + Send + Sync> = if self.is_zlib {
            Box::new(ZlibDecoder::new(stored))
        } else {
            Box::new(DeflateDecoder::new(stored))
        };
        Inflater {
            decoder: decoder.take(self.len),
            is_zlib: self.is_zlib,
            start: self.stored.start,
        }
    }

    fn inflate(&self) -> Result<Inflated> {
        if self.len > MAX_INFLATED_AT_ONCE {
            return Ok(Inflated::Growing(Box::new(RwLock::new(Spool {
                file: temporary_file()?,
                len: 0,
                rest: Ok(self.stream()),
            }))));
        }
        let mut bytes = zeroed(self.len as usize)?;
        // On any surprise, the slower stream finds out what is wrong.
        if !self.inflate_at_once(&mut bytes)? {
            self.stream().read_exact(&mut bytes)?;
        }
        Ok(Inflated::Whole(bytes))
    }

    fn inflate_at_once(&self, out: &mut [u8]) -> Result<bool> {
        let stored_len = self.stored.end - self.stored.start;
        if stored_len > MAX_INFLATED_AT_ONCE {
            return Ok(false);
        }
        let stored = self.source.bytes(self.stored.start, stored_len)?;
        let mut decompressor = libdeflater::Decompressor::new();
        let inflated = if self.is_zlib {
            decompressor.zlib_decompress(&stored, out)
        } else {
            decompressor.deflate_decompress(&stored, out)
        };
        Ok(inflated == Ok(out.len()))
    }
}

impl Spool {
    fn grow_to(&mut self, end: u64) -> Result<()> {
        if end <= self.len {
            return Ok(());
        }
        let rest = self.rest.as_mut().map_err(|error| error.clone())?;
        // On Windows, reading moves the cursor.
        let placed = self.file.seek(SeekFrom::Start(self.len));
        placed.map_err(temporary_error)?;
        let copied = copy_to_temporary(rest.take(end - self.len), &self.file);
        self.len += copied.inspect_err(|error| self.rest = Err(error.clone()))?;
        Ok(())
    }
}

/// Gives exactly the declared number of bytes, or an error.
pub(super) struct Inflater {
    decoder: io::Take<Box<dyn Read + Send + Sync>>,
    is_zlib: bool,
    start: u64,
}

impl Inflater {
    /// Lets the decoder meet zlib's checksum. Some MATLAB files end without one.
    fn finish(&mut self) -> io::Result<()> {
        match io::copy(&mut self.decoder.get_mut().take(8), &mut io::sink()) {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(error),
            _ => Ok(()),
        }
    }
}

impl Read for Inflater {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut result = self.decoder.read(buffer);
        if self.is_zlib && self.decoder.limit() == 0 && matches!(result, Ok(1..)) {
            result = self.finish().and(result);
        }
        let damaged = |cause: &str| {
            let error = Error::malformed(format_args!("the deflated data {cause}"));
            error.with_position(Position::Byte(self.start)).into()
        };
        match result {
            Ok(0) if !buffer.is_empty() && self.decoder.limit() > 0 => {
                Err(damaged("ends too soon"))
            }
            Err(error) if !error.get_ref().is_some_and(|cause| cause.is::<Error>()) => {
                Err(damaged("is damaged"))
            }
            result => result,
        }
    }
}
