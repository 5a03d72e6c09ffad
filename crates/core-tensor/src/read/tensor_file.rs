//! Named tensors in a file of any format.

use std::fmt;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::{Container, Contents, Format, Source, StoredTensor, folder, single};
use crate::{Error, Result, Tensor};

const FREE_EXPANSION: u64 = 2 << 30;
/// A little more than deflate can reach.
const EXPANSION_PER_BYTE: u64 = 1100;

/// The named tensors of a `.npy`, `.npz`, safetensors or PyTorch file, of a pickle, or of a model's
/// folder. With the feature `hdf5`, also those of an HDF5 or MATLAB file.
///
/// The format is told from the content. Opening reads no tensor data, unless the file is tiny,
/// gzipped, a pickle or a pipe, and nothing in a file is ever run. Tensors can be read from many
/// threads.
///
/// In a PyTorch file, a name joins the keys, list positions and attributes that lead to the tensor
/// with `.`, and a saved model has the names of its `state_dict()`. A bare tensor, like a `.npy`
/// file, is named `array`. For the other values of such a file, see
/// [`Checkpoint`](crate::torch::Checkpoint). In an HDF5 or MATLAB file, a name joins groups or the
/// fields of structs with `/`.
///
/// ```
/// use core_tensor::{DType, TensorFile};
///
/// let file = TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
/// assert!(file.names().any(|name| name == "model.0.weight"));
///
/// let weight = file.get("model.0.weight")?;
/// assert_eq!((weight.dtype(), &weight.shape()[..]), (DType::F32, &[2, 3][..]));
/// let second_row = weight.narrow(0, 1..2)?.read()?;
/// assert_eq!(*second_row.values::<f32>()?, [3.0, 4.0, 5.0]);
/// # Ok::<(), core_tensor::Error>(())
/// ```
pub struct TensorFile(Contents);

impl TensorFile {
    /// Opens a file, the `*.index.json` of a sharded checkpoint, or a folder. A folder holds a
    /// Hugging Face model, a distributed checkpoint, or one `.npy` file for each array.
    ///
    /// ```
    /// use core_tensor::{Format, TensorFile};
    ///
    /// let model = TensorFile::open("tests/fixtures/files/sharded")?;
    /// assert_eq!((model.format(), model.names().len()), (Format::Sharded, 7));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is in no known format or is damaged; two tensors have one name;
    /// or a folder holds no model, or several.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Asking first would cost each of a million small files another call to the file system.
        match Source::open(path) {
            Err(_) if path.is_dir() => folder::open(path).map(Self),
            source => Self::from_source(source?),
        }
    }

    /// Opens a file whose bytes are in memory.
    ///
    /// ```
    /// let bytes = std::fs::read("tests/fixtures/files/version1.npy")?;
    /// assert!(core_tensor::TensorFile::from_bytes(bytes)?.contains("array"));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data cannot be read, is in no known format or is damaged, or two tensors have one name.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::from_source(Source::from_bytes(bytes))
    }

    /// Opens a file that spans all of `reader`. Tensors are read from it on demand, by one thread
    /// at a time.
    ///
    /// ```
    /// let reader = std::fs::File::open("tests/fixtures/files/model.safetensors")?;
    /// let file = core_tensor::TensorFile::from_reader(reader)?;
    /// assert_eq!(file.metadata("format"), Some("pt"));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data cannot be read, is in no known format or is damaged, or two tensors have one name.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::from_source(Source::from_reader(reader)?)
    }

    /// Opens a file from a stream that cannot seek. The stream is read to its end, and beyond
    /// 32 MiB is kept in a temporary file.
    ///
    /// ```
    /// let bytes = std::fs::read("tests/fixtures/files/gzipped.npy.gz")?;
    /// let file = core_tensor::TensorFile::from_stream(bytes.as_slice())?;
    /// assert_eq!(file.read("array")?.shape(), [2, 3]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data cannot be read, is in no known format or is damaged, or two tensors have one name.
    pub fn from_stream(stream: impl Read) -> Result<Self> {
        Self::from_source(Source::from_stream(stream)?)
    }

    fn from_source(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        let open = || match Container::identify(Arc::clone(&source))? {
            Container::Json(index) => folder::open_index(&index),
            container => single::contents(container),
        };
        open().map(Self).map_err(|error| source.locate(error))
    }

    /// Returns the file's format, as told from its content.
    pub fn format(&self) -> Format {
        self.0.format
    }

    /// Returns the file's path, if it was opened by one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Returns the tensors' names, sorted by their bytes.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.positions.keys().map(String::as_str)
    }

    /// Returns the tensors' names in the order in which they were saved. Where the format keeps no
    /// order, as in HDF5 and most safetensors files, they are sorted with digits as numbers.
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
    /// assert_eq!(file.names().next(), Some("model.0.bias"));
    /// assert_eq!(file.names_in_order().next(), Some("model.0.weight"));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    pub fn names_in_order(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.in_order().into_iter().map(|(name, _)| name)
    }

    /// Returns what the file holds besides its [tensors](Self::names), as pairs of a name and a
    /// description.
    ///
    /// These are the plain values of a PyTorch file, the text, attributes and links of an HDF5 or
    /// MATLAB file, and the other members of an archive or folder.
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
    /// assert_eq!(file.left_out()?[0], ("epoch".to_owned(), "an int".to_owned()));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, or its values expand beyond the limit for its size.
    pub fn left_out(&self) -> Result<Vec<(String, String)>> {
        self.0.left_out()
    }

    /// Returns the same file with the plain numbers of a PyTorch file as further tensors. A `bool`,
    /// an `int` or a `float`, or a rectangular list of them, gets the dtype bool, int64 or float64.
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
    /// let epoch = file.with_plain_numbers()?.read("epoch")?;
    /// assert_eq!(*epoch.values::<i64>()?, [7]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// Two values have one name, or the values expand beyond the limit for the file's size.
    pub fn with_plain_numbers(&self) -> Result<Self> {
        self.0.with_plain_numbers().map(Self)
    }

    /// Returns whether there is a tensor of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// Looks up a tensor by name, without reading its elements. The result has its dtype and shape,
    /// and reads all or part of it.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) for an unknown name;
    /// [`UnsupportedDType`](crate::ErrorKind::UnsupportedDType) for an object or record array;
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for a sparse or quantised tensor, or an
    /// unknown compression; [`Malformed`](crate::ErrorKind::Malformed) if its data is absent or
    /// cut short.
    pub fn get(&self, name: &str) -> Result<StoredTensor> {
        let tensor = match self.position(name) {
            Some(position) => self.0.open(position),
            None => Err(self.absence(name)),
        };
        match tensor {
            Ok(tensor) => Ok(tensor.named(name)),
            Err(error) => Err(self.locate(error).context(format_args!("tensor `{name}`"))),
        }
    }

    /// Reads the whole tensor of this name into memory.
    ///
    /// ```
    /// let file = core_tensor::TensorFile::open("tests/fixtures/files/checkpoint.pt")?;
    /// assert_eq!(*file.read("model.0.bias")?.values::<f32>()?, [0.0, 1.0]);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// There is no such tensor, it is of a kind that cannot be decoded, its data is damaged or
    /// cannot be read, or there is not enough memory. [`get`](Self::get) lists the kinds of error.
    pub fn read(&self, name: &str) -> Result<Tensor> {
        self.get(name)?.read()
    }

    /// Returns the value under `key` in a safetensors file's metadata, if there is one.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.0.metadata.get(key).map(String::as_str)
    }

    fn position(&self, name: &str) -> Option<usize> {
        // HDF5's tools print names with a slash in front.
        let name = match self.format() {
            Format::Hdf5 | Format::Mat => name.trim_start_matches('/'),
            _ => name,
        };
        self.0.positions.get(name).copied()
    }

    /// Why there is no tensor of this name.
    fn absence(&self, name: &str) -> Error {
        let explained = self.0.reader.explain_absence(name).err();
        explained.unwrap_or_else(|| Error::not_found("the file has no tensor of this name"))
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        self.0.locate(error)
    }

    /// Refuses to read far more bytes than the file can hold, as views of one storage could ask.
    pub(crate) fn check_expansion(&self, bytes: u64) -> Result<()> {
        let limit = self
            .0
            .stored_len
            .saturating_mul(EXPANSION_PER_BYTE)
            .saturating_add(FREE_EXPANSION);
        if bytes > limit {
            return Err(self.locate(Error::limit_exceeded(format_args!(
                "the tensors expand to {bytes} bytes, above the limit of {limit} for a file of this size"
            ))));
        }
        Ok(())
    }
}

impl fmt::Debug for TensorFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TensorFile")
            .field("path", &self.path())
            .field("format", &self.format())
            .field("names", &self.0.positions.keys())
            .finish_non_exhaustive()
    }
}
