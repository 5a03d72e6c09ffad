//! Tells the formats apart by their first bytes.

use std::io::{Cursor, Read};

use crate::io::{Compression, HEAD_LEN, TextReader, decompress, refuse_look_alike};
use crate::{Error, Result};

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
/// The opcode and the ten bytes of the integer with which the older form of `torch.save` starts.
const TORCH_MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
/// The same number as protocol 1 writes it.
const TORCH_MAGIC_AS_TEXT: &[u8] = b"L119547037146038801333356L\n";
const HDF5_MAGIC: &[u8] = b"\x89HDF\r\n\x1a\n";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signature {
    Npy,
    Zip,
    Safetensors,
    Pickles,
    PlainPickle,
    Json,
    Hdf5,
    Mat5,
    Mat73,
    Compressed,
}

impl Signature {
    pub(super) fn of(head: &[u8]) -> Result<Self> {
        refuse_look_alike(head)?;
        Ok(match head {
            [] => return Err(Error::malformed("the file is empty")),
            _ if head.starts_with(NPY_MAGIC) => Self::Npy,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            _ if head.starts_with(HDF5_MAGIC) => Self::Hdf5,
            _ if head.starts_with(b"MATLAB 7.3") => Self::Mat73,
            _ if head.starts_with(b"MATLAB 5.0") => Self::Mat5,
            _ if head.starts_with(TORCH_MAGIC_AS_TEXT) => Self::Pickles,
            // The header's length may happen to start like any of the formats below.
            [_, _, _, _, _, _, 0, 0, b'{', ..] => Self::Safetensors,
            _ if Compression::of(head).is_some() => Self::Compressed,
            [0x80, 2..=5, ..] if memchr::memmem::find(head, TORCH_MAGIC).is_some() => Self::Pickles,
            [0x80, 2..=5, ..] => Self::PlainPickle,
            _ if starts_a_json_object(head) => Self::Json,
            [_, _, _, _, _, _, _, _, b'{', ..] => Self::Safetensors,
            [_, _, _, _, 0, 0, 0, 0, b' ' | b'\t' | b'\r' | b'\n', ..] => Self::Safetensors,
            _ => return Err(refusal(head)),
        })
    }

    /// Looks beyond first bytes that said nothing. `has` tells whether some bytes lie at an offset.
    pub(super) fn further_in(has: impl Fn(u64, &[u8]) -> bool, refusal: Error) -> Result<Self> {
        // A block of the user's own may come first, whose length is a power of two.
        if (9..40).any(|power| has(1 << power, HDF5_MAGIC)) {
            Ok(Self::Hdf5)
        } else if has(124, b"\x00\x01IM") || has(124, b"\x01\x00MI") {
            Ok(Self::Mat5)
        } else if has(257, b"ustar") {
            Err(Error::unsupported(
                "this is a tar archive, as the earliest PyTorch releases wrote; \
                 unpack it, or load it in PyTorch and save it again",
            ))
        } else {
            Err(refusal)
        }
    }
}

/// Names the format, if it is a well-known one that is not read.
fn refusal(head: &[u8]) -> Error {
    let format = match head {
        [b'G', b'G', b'U', b'F', ..] => "a GGUF file",
        [b'N', b'R', b'U', b'B', ..] => "a burnpack file",
        [b'C', b'D', b'F', 1 | 2 | 5, ..] => "a classic netCDF file",
        // Protocol buffers have no magic number. A model starts with its small `ir_version`.
        [0x08, 3..=20, 0x12 | 0x1a | 0x3a, ..] => "probably an ONNX model",
        _ => {
            return Error::malformed(
                "this is no .npy, .npz, safetensors or PyTorch file, nor HDF5 or MATLAB 5 to 7.3",
            );
        }
    };
    Error::unsupported(format_args!(
        "this is {format}, which is not supported; save its tensors as safetensors or .npz"
    ))
}

/// Decompresses a stream, and refuses it by its first bytes rather than after spooling it all.
pub(super) fn checked_stream(stream: impl Read) -> Result<impl Read> {
    let mut stream = decompress(stream)?;
    let mut head = Vec::new();
    (&mut stream).take(HEAD_LEN as u64).read_to_end(&mut head)?;
    if Signature::of(&head)? == Signature::Compressed {
        return Err(Error::unsupported("the file is compressed twice"));
    }
    Ok(Cursor::new(head).chain(stream))
}

fn starts_a_json_object(head: &[u8]) -> bool {
    let mut text = Vec::new();
    let read = TextReader::new(head).and_then(|mut reader| Ok(reader.read_to_end(&mut text)?));
    read.is_ok() && text.trim_ascii_start().starts_with(b"{")
}
