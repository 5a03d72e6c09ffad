//! A file whose format is known.

use std::sync::Arc;

use super::Source;
use super::signature::Signature;
use super::zip::Archive;
use crate::io::HEAD_LEN;
use crate::{Error, Result};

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

pub(super) enum Container {
    Npy(Arc<Source>),
    Zip(Archive),
    Safetensors(Arc<Source>),
    /// The older form of `torch.save`.
    Pickles(Arc<Source>),
    Json(Arc<Source>),
}

impl Container {
    /// Looks into a file, through one layer of compression.
    pub(super) fn identify(source: Arc<Source>) -> Result<Self> {
        let head = source.bytes(0, source.len().min(HEAD_LEN as u64))?;
        let signature = Signature::of(&head).map_err(|error| tar_or(error, &source))?;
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

fn tar_or(error: Error, source: &Source) -> Error {
    match source.bytes(257, 5).as_deref() {
        Ok(b"ustar") => Error::unsupported(
            "this is a tar archive, as the earliest PyTorch releases wrote; \
             unpack it, or load it in PyTorch and save it again",
        ),
        _ => error,
    }
}
