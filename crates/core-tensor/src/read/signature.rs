//! Tells the formats apart by their first bytes.

use std::io::{Cursor, Read};

use crate::io::{Compression, HEAD_LEN, TextReader, decompress, refuse_look_alike};
use crate::{Error, Result};

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
/// The opcode and the ten bytes of the integer with which the older form of `torch.save` starts.
const TORCH_MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Signature {
    Npy,
    Zip,
    Safetensors,
    Pickles,
    Json,
    Compressed,
}

impl Signature {
    pub(super) fn of(head: &[u8]) -> Result<Self> {
        refuse_look_alike(head)?;
        Ok(match head {
            [] => return Err(Error::malformed("the file is empty")),
            _ if head.starts_with(NPY_MAGIC) => Self::Npy,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Zip,
            // The header's length may happen to start like any of the formats below.
            [_, _, _, _, _, _, 0, 0, b'{', ..] => Self::Safetensors,
            _ if Compression::of(head).is_some() => Self::Compressed,
            [0x80, 2..=5, ..] if memchr::memmem::find(head, TORCH_MAGIC).is_some() => Self::Pickles,
            [0x80, 2..=5, ..] => {
                return Err(Error::unsupported(
                    "this is a plain pickle, not what `torch.save` writes",
                ));
            }
            _ if starts_a_json_object(head) => Self::Json,
            [_, _, _, _, _, _, _, _, b'{', ..] => Self::Safetensors,
            _ => {
                return Err(Error::malformed(
                    "this is no .npy, .npz, safetensors or PyTorch file",
                ));
            }
        })
    }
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
