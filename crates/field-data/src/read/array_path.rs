//! One array of a tensor file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::support::in_file;
use core_tensor::{Result, TensorFile};

use super::StoredArray;
use super::lookup::lookup;
use super::slices::split_slices;
use crate::Tensor;

/// An array, or a part of one, in any tensor file: `.npy`, `.npz`, safetensors or PyTorch, and with
/// the feature `hdf5` also HDF5 or `.mat`.
///
/// | name | array |
/// | --- | --- |
/// | `u`, `t0_fields/pressure` | the array of that name |
/// | `u[:100, -1, ..., ::4]` | the part that NumPy gives; steps must be positive |
/// | `u.T` | the array with its axes reversed, for files whose last axis counts the fields |
/// | `u[None]` | the array as one field |
/// | `*/data` | all arrays that match, stacked along a new first axis |
/// | `p+velocity`, `(p+velocity)[:, 0]` | arrays on one grid, joined as the channels of a last axis |
///
/// ```
/// use field_data::ArrayPath;
///
/// let array = ArrayPath::locate("tests/fixtures/v1/prepared.safetensors:targets[-1, ::4]");
/// assert_eq!(*array.read()?.values::<f32>()?, [0.0, 12.0, 24.0]);
/// # Ok::<(), field_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayPath {
    file: PathBuf,
    /// With its slices. Without a name before them, they are those of the file's only array.
    name: String,
}

impl ArrayPath {
    /// Refers to the only array of `file`. For a file with several, add a [`name`](Self::name). The
    /// file is not opened yet.
    ///
    /// ```
    /// let array = field_data::ArrayPath::new("tests/fixtures/stacks/waves.npz").name("u[:, -1]");
    /// assert_eq!(array.read()?.shape(), [6, 4, 8]);
    /// # Ok::<(), field_data::Error>(())
    /// ```
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            name: String::new(),
        }
    }

    /// Chooses the array by a name in any of the forms that [`ArrayPath`] lists. The default is the
    /// file's only array.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Parses `FILE`, `FILE[SLICES]` or `FILE:NAME`, as the command line takes them. Both the file
    /// and the name may hold colons: the longest `FILE` that exists is taken.
    pub fn locate(text: impl AsRef<Path>) -> Self {
        let path = text.as_ref();
        match path.to_str() {
            Some(text) => Self::locate_in(Path::new(""), text),
            None => Self::new(path),
        }
    }

    /// Returns the file that holds the array.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Reads the array into memory.
    ///
    /// An array of a prepared split comes back as it is stored, with a flat row for each field. If
    /// the name has slices, they apply to the axes of the shape that the split recorded.
    ///
    /// # Errors
    /// The file is unreadable or lacks the array, the slices do not fit it, or no name was given
    /// and the file does not hold exactly one.
    pub fn read(&self) -> crate::Result<Tensor> {
        let read = || {
            let file = Arc::new(TensorFile::open(&self.file)?);
            let array = lookup(&file, &self.name)?;
            let mut tensor = array.read()?;
            array.verify()?;
            if array.has_recorded_shape() && file.contains(&self.name) {
                tensor = tensor.reshape(file.get(&self.name)?.shape())?;
            }
            Ok(tensor)
        };
        Ok(in_file(&self.file, read)?)
    }

    /// Finds the array without reading its values.
    pub(crate) fn open(&self) -> Result<StoredArray> {
        in_file(&self.file, || {
            lookup(&Arc::new(TensorFile::open(&self.file)?), &self.name)
        })
    }

    pub(super) fn locate_in(folder: &Path, text: &str) -> Self {
        let exists = |file: &str| folder.join(file).exists();
        let unsliced = split_slices(text).0;
        let is_outside_brackets = |&at: &usize| {
            let name = &text[at..];
            name.matches('[').count() == name.matches(']').count()
        };
        let colons = || {
            text.rmatch_indices(':')
                .map(|(at, _)| at)
                .filter(is_outside_brackets)
        };
        let ends = [text.len(), unsliced.len()].into_iter().chain(colons());
        let existing = ends
            .into_iter()
            .find(|&end| end > 0 && exists(&text[..end]));
        let end = existing.or(colons().next()).unwrap_or(unsliced.len());
        let (file, name) = text.split_at(end);
        Self::new(folder.join(file)).name(name.strip_prefix(':').unwrap_or(name))
    }

    /// The name, with its slices.
    pub(super) fn full_name(&self) -> &str {
        &self.name
    }
}

impl Display for ArrayPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_name = !split_slices(&self.name).0.is_empty();
        let colon = if has_name { ":" } else { "" };
        write!(f, "{}{colon}{}", self.file.display(), self.name)
    }
}
