//! Decompression, chosen by a stream's first bytes.

use std::io::{self, Chain, Cursor, Read};

use flate2::read::MultiGzDecoder;

use super::HEAD_LEN;
use crate::{Error, Result};

/// Wraps `reader` so that gzip is decompressed, and zstd with the feature `zstd`. The first bytes
/// tell the compression, and data that has none passes unchanged.
///
/// Concatenated members and frames are read to the end.
///
/// ```
/// use std::{fs::File, io::Read};
///
/// let compressed = File::open("tests/fixtures/files/gzipped.npy.gz")?;
/// let mut bytes = Vec::new();
/// core_tensor::io::decompress(compressed)?.read_to_end(&mut bytes)?;
/// assert!(bytes.starts_with(b"\x93NUMPY"));
/// # Ok::<(), core_tensor::Error>(())
/// ```
///
/// # Errors
/// [`Unsupported`](crate::ErrorKind::Unsupported) for another well-known compression. Reading a
/// damaged or cut stream gives an `io::Error` that converts into
/// [`Malformed`](crate::ErrorKind::Malformed). If the stream is cut, that error's
/// [`io_kind`](Error::io_kind) is `UnexpectedEof`.
pub fn decompress<R: Read>(reader: R) -> Result<impl Read> {
    Decompressed::new(reader)
}

/// The well-known ways to compress a whole file.
pub(crate) enum Compression {
    Gzip,
    Zstd,
    Xz,
    Bzip2,
}

impl Compression {
    /// The compression of a file that starts with `head`.
    pub(crate) fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second pattern is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some(Self::Bzip2),
            _ => None,
        }
    }
}

/// A stream whose first bytes were looked at and put back.
pub(super) type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

pub(super) fn peek<R: Read>(mut reader: R) -> io::Result<Peeked<R>> {
    let mut head = Vec::with_capacity(HEAD_LEN);
    (&mut reader).take(HEAD_LEN as u64).read_to_end(&mut head)?;
    Ok(Cursor::new(head).chain(reader))
}

pub(super) fn head<R>(peeked: &Peeked<R>) -> &[u8] {
    peeked.get_ref().0.get_ref()
}

pub(super) enum Decompressed<R> {
    Plain(Peeked<R>),
    Gzip(Box<MultiGzDecoder<Peeked<R>>>),
    #[cfg(feature = "zstd")]
    Zstd(Box<zstd::Decoder<'static, io::BufReader<Peeked<R>>>>),
}

impl<R: Read> Decompressed<R> {
    pub(super) fn new(reader: R) -> Result<Self> {
        let reader = peek(reader)?;
        match Compression::of(head(&reader)) {
            None => Ok(Self::Plain(reader)),
            Some(Compression::Gzip) => Ok(Self::Gzip(Box::new(MultiGzDecoder::new(reader)))),
            Some(Compression::Zstd) => Self::zstd(reader),
            Some(Compression::Xz) => Err(unreadable("xz")),
            Some(Compression::Bzip2) => Err(unreadable("bzip2")),
        }
    }

    #[cfg(feature = "zstd")]
    fn zstd(reader: Peeked<R>) -> Result<Self> {
        Ok(Self::Zstd(Box::new(zstd::Decoder::new(reader)?)))
    }

    #[cfg(not(feature = "zstd"))]
    fn zstd(_: Peeked<R>) -> Result<Self> {
        Err(Error::unsupported(
            "the file is compressed with zstd; decompress it, or build with the feature `zstd`",
        ))
    }
}

impl<R: Read> Read for Decompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(reader) => reader.read(buffer),
            Self::Gzip(reader) => reader.read(buffer).map_err(|error| damaged("gzip", error)),
            #[cfg(feature = "zstd")]
            Self::Zstd(reader) => reader.read(buffer).map_err(|error| damaged("zstd", error)),
        }
    }
}

fn unreadable(method: &str) -> Error {
    Error::unsupported(format_args!(
        "the file is compressed with {method}; decompress it first"
    ))
}

fn damaged(method: &str, error: io::Error) -> io::Error {
    if error.raw_os_error().is_some() || error.kind() == io::ErrorKind::Interrupted {
        return error;
    }
    let damage = Error::malformed(format_args!(
        "the {method} stream is damaged or cut short ({error})"
    ));
    match error.kind() {
        cut @ io::ErrorKind::UnexpectedEof => damage.caused_by(cut).into(),
        _ => damage.into(),
    }
}
