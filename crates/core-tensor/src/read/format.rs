//! Tells the formats apart by their content.

use std::io::{Cursor, Read};
use std::sync::Arc;

use super::zip::Archive;
use super::{Source, npy};
use crate::io::{Compression, HEAD_LEN, decompress, refuse_look_alike};
use crate::{Error, Result, torch};

/// The format of a [`TensorFile`](crate::TensorFile).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One NumPy array, named `array`.
    Npy,
    /// An archive of NumPy arrays.
    Npz,
    /// A safetensors file.
    Safetensors,
    /// What `torch.save` writes, in the zip form or the older one.
    Torch,
    /// Several files and the `*.index.json` that lists them.
    Sharded,
}

/// A file whose format is known.
pub(crate) enum Container {
    Npy(Arc<Source>),
    Zip(Archive),
    Safetensors(Arc<Source>),
    /// The older form of `torch.save`.
    Pickles(Arc<Source>),
    Json(Arc<Source>),
}

/// What the first bytes say.
#[derive(Clone, Copy, PartialEq)]
enum Signature {
    Npy,
    Zip,
    Safetensors,
    Pickles,
    Json,
    Compressed,
}

impl Container {
    /// Looks into a file, through one layer of compression.
    pub(crate) fn identify(source: Arc<Source>) -> Result<Self> {
        let head = source.bytes(0, source.len().min(HEAD_LEN as u64))?;
        let signature = signature(&head).map_err(|error| tar_or(error, &source))?;
        Ok(match signature {
            Signature::Npy => Self::Npy(source),
            Signature::Zip => Self::Zip(Archive::open(source)?),
            Signature::Safetensors => Self::Safetensors(source),
            Signature::Pickles => Self::Pickles(source),
            Signature::Json => Self::Json(source),
            Signature::Compressed => {
                let inner = Source::from_stream(source.stream(0..source.len()))?;
                return Self::identify(Arc::new(inner.with_path(source.path())));
            }
        })
    }
}

/// Decompresses a stream, and refuses it by its first bytes rather than after spooling it all.
pub(super) fn checked_stream(stream: impl Read) -> Result<impl Read> {
    let mut stream = decompress(stream)?;
    let mut head = Vec::new();
    (&mut stream).take(HEAD_LEN as u64).read_to_end(&mut head)?;
    if signature(&head)? == Signature::Compressed {
        return Err(Error::unsupported("the file is compressed twice"));
    }
    Ok(Cursor::new(head).chain(stream))
}

fn signature(head: &[u8]) -> Result<Signature> {
    refuse_look_alike(head)?;
    Ok(match head {
        [] => return Err(Error::malformed("the file is empty")),
        _ if head.starts_with(npy::MAGIC) => Signature::Npy,
        [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Signature::Zip,
        // The header's length may happen to start like any of the formats below.
        [_, _, _, _, _, _, 0, 0, b'{', ..] => Signature::Safetensors,
        _ if Compression::of(head).is_some() => Signature::Compressed,
        [0x80, 2..=5, ..] if torch::has_magic_number(head) => Signature::Pickles,
        [0x80, 2..=5, ..] => {
            return Err(Error::unsupported(
                "this is a plain pickle, not what `torch.save` writes",
            ));
        }
        [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, b'{', ..] | [0xfe, 0xff, 0, b'{', ..] => {
            Signature::Json
        }
        _ if head.trim_ascii_start().starts_with(b"{") => Signature::Json,
        [_, _, _, _, _, _, _, _, b'{', ..] => Signature::Safetensors,
        _ => {
            return Err(Error::malformed(
                "this is no .npy, .npz, safetensors or PyTorch file",
            ));
        }
    })
}

fn tar_or(error: Error, source: &Source) -> Error {
    match source.bytes(257, 5).as_deref() {
        Ok(b"ustar") => Error::unsupported(
            "this is a tar archive, as the earliest PyTorch releases wrote; \
             unpack it, or load it in PyTorch and save it again",
        ),
        _ => error,
    }
}
