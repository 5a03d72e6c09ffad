//! A file whose format is known.

use std::sync::Arc;

use super::Source;
use super::signature::Signature;
use super::zip::Archive;
use crate::Result;
use crate::io::HEAD_LEN;

pub(crate) enum Container {
    Npy(Arc<Source>),
    Zip(Archive),
    Safetensors(Arc<Source>),
    /// The older form of `torch.save`.
    Pickles(Arc<Source>),
    /// What `pickle.dump` writes.
    PlainPickle(Arc<Source>),
    Json(Arc<Source>),
    Hdf5(Arc<Source>),
    Mat5(Arc<Source>),
    Mat73(Arc<Source>),
}

impl Container {
    /// Looks into a file, through one layer of compression.
    pub(super) fn identify(source: Arc<Source>) -> Result<Self> {
        let head = source.bytes(0, source.len().min(HEAD_LEN as u64))?;
        let has = |start, magic: &[u8]| {
            let found = source.bytes(start, magic.len() as u64);
            found.is_ok_and(|found| *found == *magic)
        };
        let signature = Signature::of(&head).or_else(|error| Signature::further_in(has, error))?;
        Ok(match signature {
            Signature::Npy => Self::Npy(source),
            Signature::Zip => Self::Zip(Archive::open(source)?),
            Signature::Safetensors => Self::Safetensors(source),
            Signature::Pickles => Self::Pickles(source),
            Signature::PlainPickle => Self::PlainPickle(source),
            Signature::Json => Self::Json(source),
            Signature::Hdf5 => Self::Hdf5(source),
            Signature::Mat5 => Self::Mat5(source),
            Signature::Mat73 => Self::Mat73(source),
            Signature::Compressed => {
                let inner = Source::from_stream(source.stream(0..source.len()))?;
                return Self::identify(Arc::new(inner.with_path(source.path())));
            }
        })
    }
}
