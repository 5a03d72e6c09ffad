//! Bytes that any number of threads can read at any offset.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Deref, Range};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::open_files::{OpenFiles, PooledFile};
use super::signature::checked_stream;
use crate::io::read_exact_at;
use crate::model::zeroed;
use crate::support::{copy_to_temporary, in_file, temporary_file};
use crate::{Error, Position, Result};

/// Up to this size, one read of the whole file costs less than a read for each header.
const MAX_READ_AT_ONCE: u64 = 64 << 10;
/// A stream that is longer goes to a temporary file.
const MAX_SPOOLED_IN_MEMORY: u64 = 32 << 20;
/// A larger buffer comes straight from the system, already zeroed.
pub(super) const MAX_REUSED_MEMORY: usize = 32 << 20;

pub(crate) struct Source {
    medium: Medium,
    len: u64,
    path: Option<PathBuf>,
}

enum Medium {
    File(File),
    Pooled(PooledFile),
    Memory(Vec<u8>),
    /// Another source, from this offset on.
    Part(Arc<Source>, u64),
    Reader(Mutex<Box<dyn ReadSeek>>),
}

trait ReadSeek: Read + Seek + Send {}

impl<R: Read + Seek + Send> ReadSeek for R {}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let source = in_file(path, || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            if !metadata.is_file() {
                return Self::from_stream(file);
            }
            let source = Self::new(Medium::File(file), metadata.len());
            if source.len > MAX_READ_AT_ONCE {
                return Ok(source);
            }
            Ok(Self::from_bytes(source.bytes(0, source.len)?.into_owned()))
        })?;
        Ok(source.with_path(Some(path)))
    }

    /// Opens one of the many files that a checkpoint names, which keeps no descriptor of its own.
    pub(super) fn open_inside(folder: &Path, file: &Path, others: &OpenFiles) -> Result<Self> {
        let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
        if !file.components().all(stays_inside) {
            return Err(Error::malformed(format_args!(
                "the shard {} lies outside the checkpoint's folder",
                file.display()
            )));
        }
        let path = &folder.join(file);
        let source = Self::open(path)?;
        let medium = match source.medium {
            Medium::File(file) if path.is_file() => {
                Medium::Pooled(in_file(path, || Ok(others.add(path, file)?))?)
            }
            medium => medium,
        };
        Ok(Self { medium, ..source })
    }

    pub(crate) fn from_bytes(bytes: Vec<u8>) -> Self {
        let len = bytes.len() as u64;
        Self::new(Medium::Memory(bytes), len)
    }

    pub(super) fn part_of(whole: Arc<Self>, start: u64, len: u64) -> Result<Self> {
        whole.range(start, len)?;
        Ok(Self {
            path: whole.path.clone(),
            ..Self::new(Medium::Part(whole, start), len)
        })
    }

    pub(super) fn from_file(file: File, len: u64) -> Self {
        Self::new(Medium::File(file), len)
    }

    pub(crate) fn from_reader(mut reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        let len = reader.seek(SeekFrom::End(0))?;
        Ok(Self::new(Medium::Reader(Mutex::new(Box::new(reader))), len))
    }

    /// Takes in a tensor file that cannot be read at offsets, decompressing it if need be.
    pub(super) fn from_stream(stream: impl Read) -> Result<Self> {
        Self::spool(&mut checked_stream(stream)?)
    }

    /// Gives random access to a stream, in bounded memory.
    fn spool(stream: &mut dyn Read) -> Result<Self> {
        let mut start = Vec::new();
        if (stream.take(MAX_SPOOLED_IN_MEMORY).read_to_end(&mut start)? as u64)
            < MAX_SPOOLED_IN_MEMORY
        {
            return Ok(Self::from_bytes(start));
        }
        let file = temporary_file()?;
        let len = copy_to_temporary(&start[..], &file)?;
        drop(start);
        let len = len + copy_to_temporary(stream, &file)?;
        Ok(Self::new(Medium::File(file), len))
    }

    fn new(medium: Medium, len: u64) -> Self {
        Self {
            medium,
            len,
            path: None,
        }
    }

    pub(crate) fn with_path(mut self, path: Option<&Path>) -> Self {
        self.path = path.map(Path::to_owned);
        self
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Adds the file's name to an error.
    pub(crate) fn locate(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.with_path(path),
            None => error,
        }
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// The range of `len` bytes from `start`, if the file has it.
    pub(crate) fn range(&self, start: u64, len: u64) -> Result<Range<u64>> {
        match start.checked_add(len) {
            Some(end) if end <= self.len => Ok(start..end),
            _ => Err(Error::malformed(format_args!(
                "the file is cut short: it has {} bytes, but {len} are needed from here",
                self.len
            ))
            .with_position(Position::Byte(start))),
        }
    }

    pub(crate) fn read_at(&self, start: u64, out: &mut [u8]) -> Result<()> {
        self.range(start, out.len() as u64)?;
        let read = match &self.medium {
            Medium::File(file) => read_exact_at(file, out, start),
            Medium::Pooled(file) => file
                .open()
                .and_then(|file| read_exact_at(&file, out, start)),
            Medium::Memory(bytes) => (&bytes[start as usize..]).read_exact(out),
            Medium::Part(whole, offset) => return whole.read_at(offset + start, out),
            Medium::Reader(reader) => {
                let mut reader = reader.lock().unwrap_or_else(PoisonError::into_inner);
                reader
                    .seek(SeekFrom::Start(start))
                    .and_then(|_| reader.read_exact(out))
            }
        };
        read.map_err(|error| Error::from(error).with_position(Position::Byte(start)))
    }

    pub(crate) fn bytes(&self, start: u64, len: u64) -> Result<Cow<'_, [u8]>> {
        let range = self.range(start, len)?;
        if let Medium::Memory(bytes) = &self.medium {
            return Ok(Cow::Borrowed(
                &bytes[range.start as usize..range.end as usize],
            ));
        }
        let len = usize::try_from(len).unwrap_or(usize::MAX);
        if len <= MAX_REUSED_MEMORY
            && let Some(bytes) = self.read_into_fresh_memory(start, len)
        {
            return Ok(Cow::Owned(bytes));
        }
        let mut bytes = zeroed(len)?;
        self.read_at(start, &mut bytes)?;
        Ok(Cow::Owned(bytes))
    }

    /// Zeroing a buffer first costs nearly as much as filling it from the page cache. `None` unless
    /// one call gives everything.
    #[cfg(unix)]
    fn read_into_fresh_memory(&self, start: u64, len: usize) -> Option<Vec<u8>> {
        let Medium::File(file) = &self.medium else {
            return None;
        };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(len).ok().filter(|()| len > 0)?;
        let count = rustix::io::pread(file, rustix::buffer::spare_capacity(&mut bytes), start);
        (count == Ok(len)).then_some(bytes)
    }

    #[cfg(not(unix))]
    fn read_into_fresh_memory(&self, _: u64, _: usize) -> Option<Vec<u8>> {
        None
    }

    /// An unbuffered stream of a part of the file.
    pub(crate) fn stream(&self, range: Range<u64>) -> Stream<&Self> {
        Stream::new(self, range)
    }
}

pub(crate) struct Stream<S> {
    source: S,
    rest: Range<u64>,
}

impl<S> Stream<S> {
    pub(super) fn new(source: S, rest: Range<u64>) -> Self {
        Self { source, rest }
    }
}

impl<S: Deref<Target = Source>> Read for Stream<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = (self.rest.end - self.rest.start).min(buffer.len() as u64) as usize;
        self.source.read_at(self.rest.start, &mut buffer[..len])?;
        self.rest.start += len as u64;
        Ok(len)
    }
}
