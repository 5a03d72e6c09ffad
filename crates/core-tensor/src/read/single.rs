//! Hands a single file to the reader of its format.

use std::sync::Arc;

use super::contents::ONLY_NAME;
use super::{Container, Contents, Format, Source, Storage, npy, npz, safetensors, torch};
#[cfg(feature = "hdf5")]
use super::{hdf5, mat};
use crate::{Error, Result};

pub(super) fn open(source: Source) -> Result<Contents> {
    let source = Arc::new(source);
    Container::identify(Arc::clone(&source))
        .and_then(contents)
        .map_err(|error| source.locate(error))
}

pub(super) fn contents(container: Container) -> Result<Contents> {
    match container {
        Container::Npy(source) => {
            let array = npy::open(Storage::whole(Arc::clone(&source)))?;
            let contents = Contents::new(Format::Npy, [ONLY_NAME.to_owned()], vec![Ok(array)])?;
            Ok(contents.found_in(&source))
        }
        Container::Zip(archive) if !torch::is_checkpoint(&archive) => npz::open(archive),
        Container::Zip(_) | Container::Pickles(_) | Container::PlainPickle(_) => {
            torch::contents(container)
        }
        Container::Safetensors(source) => safetensors::open(&source),
        Container::Json(_) => Err(Error::malformed("the file is JSON, not a tensor file")),
        #[cfg(feature = "hdf5")]
        Container::Hdf5(source) => hdf5::open(source, Format::Hdf5),
        #[cfg(feature = "hdf5")]
        Container::Mat73(source) => hdf5::open(source, Format::Mat),
        #[cfg(feature = "hdf5")]
        Container::Mat5(source) => mat::open(source),
        #[cfg(not(feature = "hdf5"))]
        Container::Hdf5(source) | Container::Mat5(source) | Container::Mat73(source) => Err(source
            .locate(Error::unsupported(
                "this is an HDF5 or MATLAB file; build with the feature `hdf5` to read it",
            ))),
    }
}
