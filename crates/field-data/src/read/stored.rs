//! The files that this crate writes, read back.

use std::io::Read;
use std::path::Path;

use core_tensor::ndarray::{Array, Dimension};
use core_tensor::support::{InFile, check_version};
use core_tensor::{Element, TensorFile};
use core_tensor::{Error, ErrorKind, Result};

use super::checksums::Checksums;
use super::recorded::recorded_shape;
use crate::model::{Role, names};
use crate::{Normaliser, Queries, Split, TargetTransform};

impl Split {
    /// Reads all the fields of a file that [`prepare`](crate::prepare) wrote into memory.
    ///
    /// ```
    /// let split = field_data::Split::open("tests/fixtures/v1/prepared.safetensors")?;
    /// assert_eq!(split.names(), ["a.npz", "b.npz", "c.npz"]);
    /// assert_eq!(split.targets().dim(), (3, 9));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, is of a later version, or is not a prepared split.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(decode(&TensorFile::open(path)?, split)?)
    }

    /// Reads a prepared split from any source of bytes.
    ///
    /// ```
    /// let file = std::fs::File::open("tests/fixtures/v1/prepared.safetensors")?;
    /// assert_eq!(field_data::Split::from_reader(file)?.fields(), 3);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The bytes are damaged, are of a later version, or are not a prepared split.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(decode(&TensorFile::from_stream(reader)?, split)?)
    }
}

impl TargetTransform {
    /// Reads the transform from a file that [`save`](Self::save) or [`prepare`](crate::prepare)
    /// wrote, or from any tensor file with a float32 vector `target_mean` and a float64 scalar
    /// `target_std`.
    ///
    /// ```
    /// let transform = field_data::TargetTransform::open("tests/fixtures/v1/prepared.safetensors")?;
    /// assert_eq!(transform.mean().len(), 9);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or holds no valid transform.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(decode(&TensorFile::open(path)?, transform)?)
    }

    /// Reads a stored transform from any source of bytes.
    ///
    /// ```
    /// let file = std::fs::File::open("tests/fixtures/v1/transform.safetensors")?;
    /// assert_eq!(field_data::TargetTransform::from_reader(file)?.mean()[1], 2.0);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The bytes are damaged, are of a later version, or hold no valid transform.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(decode(&TensorFile::from_stream(reader)?, transform)?)
    }
}

impl Normaliser {
    /// Reads the normaliser for inputs from a file that [`save`](Self::save) or
    /// [`prepare`](crate::prepare) wrote.
    ///
    /// ```
    /// let normaliser = field_data::Normaliser::open_inputs("tests/fixtures/v2/prepared.safetensors")?;
    /// assert_eq!(normaliser.scale().shape(), [2, 1, 1]); // one for each of two channels
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or holds no valid normaliser for inputs.
    pub fn open_inputs(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(decode(&TensorFile::open(path)?, |stored| {
            normaliser(stored, Role::Input)
        })?)
    }

    /// Reads the normaliser for targets from a file that [`save`](Self::save) or
    /// [`prepare`](crate::prepare) wrote.
    ///
    /// ```
    /// let normaliser = field_data::Normaliser::open_targets("tests/fixtures/v2/prepared.safetensors")?;
    /// assert_eq!(normaliser.offset().first(), Some(&5.0));
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, of a later version, or holds no valid normaliser for targets.
    pub fn open_targets(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(decode(&TensorFile::open(path)?, |stored| {
            normaliser(stored, Role::Target)
        })?)
    }
}

impl Queries {
    /// Reads the queries from a file that [`save`](Self::save) wrote. A file from
    /// [`save_epochs`](crate::BalancedSchedule::save_epochs) gives its epochs one after another.
    ///
    /// ```
    /// // The file holds two epochs of 7 queries.
    /// let queries = field_data::Queries::open("tests/fixtures/v1/queries.safetensors")?;
    /// assert_eq!(queries.batches(7).len(), 2);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file is unreadable, is of a later version, or holds no valid queries.
    pub fn open(path: impl AsRef<Path>) -> crate::Result<Self> {
        Ok(decode(&TensorFile::open(path)?, queries)?)
    }

    /// Reads stored queries from any source of bytes.
    ///
    /// ```
    /// let file = std::fs::File::open("tests/fixtures/v1/queries.safetensors")?;
    /// assert_eq!(field_data::Queries::from_reader(file)?.len(), 14);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The bytes are damaged, are of a later version, or hold no valid queries.
    pub fn from_reader(reader: impl Read) -> crate::Result<Self> {
        Ok(decode(&TensorFile::from_stream(reader)?, queries)?)
    }
}

/// A file's transform, and its normalisers for inputs and for targets. It must have at least one.
pub(crate) fn open_statistics(
    path: &Path,
) -> Result<(Option<TargetTransform>, [Option<Normaliser>; 2])> {
    decode(&TensorFile::open(path)?, |stored| {
        let [inputs, targets] = [Role::Input, Role::Target].map(|role| {
            let is_there = stored.file.contains(names::of(role).offset);
            is_there.then(|| normaliser(stored, role)).transpose()
        });
        let normalisers = [inputs?, targets?];
        let needs_transform = stored.file.contains(names::MEAN) || normalisers == [None, None];
        Ok((
            needs_transform.then(|| transform(stored)).transpose()?,
            normalisers,
        ))
    })
}

/// A file of this crate's, whose version is known and whose metadata is sound.
struct Stored<'a> {
    file: &'a TensorFile,
    checksums: Checksums,
}

impl<'a> Stored<'a> {
    fn new(file: &'a TensorFile) -> Result<Self> {
        if let Some(version) = file.metadata(names::VERSION_KEY) {
            let unknown = |_| Error::unsupported(format_args!("version {version} is unknown"));
            check_version(version.parse::<u64>().map_err(unknown)?, 2, "file")?;
        }
        let checksums = Checksums::of(file)?;
        Ok(Self { file, checksums })
    }

    fn array<T: Element, D: Dimension>(&self, name: &str) -> Result<Array<T, D>> {
        let tensor = self.file.read(name)?;
        self.checksums.check(name, &tensor.bytes())?;
        tensor.to_array().map_err(|error| error.context(name))
    }
}

fn decode<T>(file: &TensorFile, read: fn(&Stored<'_>) -> Result<T>) -> Result<T> {
    // What the constructors refuse came from the file, not from the caller.
    let blame_file = |error: Error| match error.kind() {
        ErrorKind::InvalidArgument | ErrorKind::FailedCheck => Error::malformed(error.message()),
        _ => error,
    };
    let value = Stored::new(file).and_then(|stored| read(&stored));
    match file.path() {
        Some(path) => value.map_err(blame_file).in_file(path),
        None => value.map_err(blame_file),
    }
}

fn split(stored: &Stored<'_>) -> Result<Split> {
    let listed = stored.file.metadata(names::NAMES_KEY);
    let listed = listed.ok_or_else(|| Error::malformed("the metadata has no list of names"))?;
    let listed = serde_json::from_str(listed)
        .map_err(|error| Error::malformed(error).context("the list of names"))?;
    let [inputs, targets, masks] = names::ARRAYS.map(|name| stored.array(name));
    let mut split = Split::from_arrays(listed, inputs?, targets?, masks?)?;
    split.geometry.is_masked = stored.file.metadata(names::MASKED_KEY).is_some();
    let input = recorded_shape(stored.file, Role::Input)?;
    match input.zip(recorded_shape(stored.file, Role::Target)?) {
        Some((input, target)) => Ok(split.with_shapes(input, target)?),
        None => Ok(split),
    }
}

fn transform(stored: &Stored<'_>) -> Result<TargetTransform> {
    let std = stored.array(names::STD)?.into_scalar();
    let mut transform = TargetTransform::new(stored.array(names::MEAN)?, std)?;
    let points = transform.mean().len();
    transform.shape = recorded_shape(stored.file, Role::Target)?;
    if transform
        .shape
        .as_ref()
        .is_some_and(|shape| shape.values() != points)
    {
        return Err(Error::malformed("the recorded shape does not fit the mean"));
    }
    Ok(transform)
}

fn normaliser(stored: &Stored<'_>, role: Role) -> Result<Normaliser> {
    let names = names::of(role);
    Normaliser::new(
        role,
        stored.array(names.offset)?,
        stored.array(names.scale)?,
    )
}

fn queries(stored: &Stored<'_>) -> Result<Queries> {
    let fields = stored.file.read(names::FIELD_INDICES)?;
    let points = stored.file.read(names::COORDINATE_INDICES)?;
    if fields.shape() != points.shape() {
        return Err(Error::malformed(
            "the two arrays of indices differ in shape",
        ));
    }
    let (fields, points) = (fields.values()?, points.values()?);
    Ok(Queries::new(fields.into_owned(), points.into_owned())?)
}
