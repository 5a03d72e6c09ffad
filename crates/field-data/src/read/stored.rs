//! The files that this crate writes, read back.

use std::io::Read;
use std::path::Path;

use core_tensor::ndarray::{Array, Dimension};
use core_tensor::{Element, TensorFile};

use crate::{Error, ErrorKind, Queries, Result, Split, TargetTransform};

/// The names in the stored formats. They can never change.
pub(crate) mod names {
    pub(crate) const VERSION_KEY: &str = "version";
    pub(crate) const VERSION: &str = "1";
    pub(crate) const NAMES_KEY: &str = "names";

    /// In the order of [`Role::ALL`](crate::read::Role::ALL).
    pub(crate) const ARRAYS: [&str; 3] = ["inputs", TARGETS, "masks"];
    pub(crate) const TARGETS: &str = "targets";
    pub(crate) const MEAN: &str = "target_mean";
    pub(crate) const STD: &str = "target_std";
    pub(crate) const COORDINATES: &str = "coordinates";
    pub(crate) const FIELD_INDICES: &str = "field_indices";
    pub(crate) const COORDINATE_INDICES: &str = "coordinate_indices";
}

impl Split {
    /// Reads the fields of a file that [`prepare`](crate::prepare) wrote.
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or not such a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        decode(&TensorFile::open(path)?, split)
    }

    /// Like [`open`](Self::open), from any source.
    ///
    /// # Errors
    /// As for `open`.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        decode(&TensorFile::from_stream(reader)?, split)
    }
}

impl TargetTransform {
    /// Reads what [`save`](Self::save) or [`prepare`](crate::prepare) wrote, or any tensor file
    /// with a float32 vector `target_mean` and a float64 scalar `target_std`.
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or holds no valid transform.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        decode(&TensorFile::open(path)?, transform)
    }

    /// Like [`open`](Self::open), from any source.
    ///
    /// # Errors
    /// As for `open`.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        decode(&TensorFile::from_stream(reader)?, transform)
    }
}

impl Queries {
    /// Reads what [`save`](Self::save) wrote. A file from
    /// [`save_epochs`](crate::BalancedSchedule::save_epochs) gives its epochs one after another.
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or not such a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        decode(&TensorFile::open(path)?, queries)
    }

    /// Like [`open`](Self::open), from any source.
    ///
    /// # Errors
    /// As for `open`.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        decode(&TensorFile::from_stream(reader)?, queries)
    }
}

fn decode<T>(file: &TensorFile, read: fn(&TensorFile) -> Result<T>) -> Result<T> {
    let result = match file.metadata(names::VERSION_KEY) {
        None | Some(names::VERSION) => read(file),
        Some(version) => Err(Error::new(
            ErrorKind::Unsupported,
            format_args!("the file is of version {version}; this release reads version 1"),
        )),
    };
    // What the constructors refuse came from the file, not from the caller.
    let blame_file = |error: Error| match error.kind() {
        ErrorKind::InvalidArgument | ErrorKind::FailedCheck => Error::malformed(error.message()),
        _ => error,
    };
    result.map_err(|error| {
        file.path()
            .into_iter()
            .fold(blame_file(error), Error::with_path)
    })
}

fn split(file: &TensorFile) -> Result<Split> {
    let listed = file
        .metadata(names::NAMES_KEY)
        .ok_or_else(|| Error::malformed("the metadata has no list of names"))?;
    let listed = serde_json::from_str(listed)
        .map_err(|error| Error::malformed(error).context("the list of names"))?;
    let [inputs, targets, masks] = names::ARRAYS.map(|name| array(file, name));
    Split::from_arrays(listed, inputs?, targets?, masks?)
}

fn transform(file: &TensorFile) -> Result<TargetTransform> {
    let std = array(file, names::STD)?.into_scalar();
    TargetTransform::new(array(file, names::MEAN)?, std)
}

fn queries(file: &TensorFile) -> Result<Queries> {
    let fields = file.read(names::FIELD_INDICES)?;
    let points = file.read(names::COORDINATE_INDICES)?;
    if fields.shape() != points.shape() {
        return Err(Error::malformed(
            "the two arrays of indices differ in shape",
        ));
    }
    Queries::new(fields.values()?.into_owned(), points.values()?.into_owned())
}

fn array<T: Element, D: Dimension>(file: &TensorFile, name: &str) -> Result<Array<T, D>> {
    Ok(file
        .read(name)?
        .to_array()
        .map_err(|error| error.context(name))?)
}
