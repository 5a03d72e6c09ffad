//! Named tensors in a file of any format.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::torch::{self, Checkpoint};
use super::zip::Archive;
use super::{Container, Format, Source, Storage, StoredTensor, npy, npz, safetensors, sharded};
use crate::{Error, Result, Tensor};

const FREE_EXPANSION: u64 = 2 << 30;
/// A little more than deflate can reach.
const EXPANSION_PER_BYTE: u64 = 1100;

/// The named tensors of a `.npy`, `.npz`, safetensors or PyTorch file, or of a sharded checkpoint.
///
/// The format is told from the content. Opening reads no tensor data, unless the file is tiny,
/// gzipped or a pipe, and nothing in a file is ever run. Tensors can be read from many threads.
///
/// In a PyTorch file, a name joins the keys, list positions and attributes that lead to the tensor
/// with `.`, and a saved model has the names of its `state_dict()`. A bare tensor, like a `.npy`
/// file, is named `array`. For the other values of such a file, see [`Checkpoint`].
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
pub struct TensorFile {
    source: Arc<Source>,
    /// The bytes of the file, or of all its shards.
    stored_len: u64,
    format: Format,
    entries: BTreeMap<String, Entry>,
    metadata: HashMap<String, String>,
}

/// Archives are looked into only when a tensor is asked for, so an unused member does no harm.
enum Entry {
    Known(Result<StoredTensor>),
    Npz(Arc<Archive>),
    Torch(Checkpoint, torch::NodeId),
    Shard(Arc<TensorFile>),
}

impl TensorFile {
    /// Opens a file, the `*.index.json` of a sharded checkpoint, or the folder that holds one.
    ///
    /// # Errors
    /// The file cannot be read, is in no known format or is damaged, or two tensors have one name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if path.is_dir() {
            let index = sharded::find_index(path).map_err(|error| error.with_path(path))?;
            return Self::from_source(Source::open(&index)?, true);
        }
        Self::from_source(Source::open(path)?, true)
    }

    /// Opens a file that is in memory.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::from_source(Source::from_bytes(bytes), true)
    }

    /// Opens a file that spans all of `reader`. Threads take turns at reading it.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::from_source(Source::from_reader(reader)?, true)
    }

    /// Opens a file from a stream that cannot seek. The stream is read to its end, and beyond
    /// 32 MiB is kept in a temporary file.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_stream(stream: impl Read) -> Result<Self> {
        Self::from_source(Source::from_stream(stream)?, true)
    }

    pub(super) fn open_shard(source: Source) -> Result<Self> {
        Self::from_source(source, false)
    }

    fn from_source(source: Source, may_be_index: bool) -> Result<Self> {
        let source = Arc::new(source);
        let open = || match Container::identify(Arc::clone(&source))? {
            Container::Npy(data) => Self::of_npy(data),
            Container::Zip(archive) if !torch::is_checkpoint(&archive) => Ok(Self::of_npz(archive)),
            Container::Safetensors(data) => Self::of_safetensors(data),
            Container::Json(index) if may_be_index => Self::of_shards(index),
            Container::Json(_) => Err(Error::malformed("the shard is JSON, not a tensor file")),
            container => Self::of_checkpoint(&Checkpoint::from_container(container)?),
        };
        open().map_err(|error| source.locate(error))
    }

    fn new(
        source: Arc<Source>,
        format: Format,
        entries: impl IntoIterator<Item = (String, Entry)>,
    ) -> Self {
        Self {
            stored_len: source.len(),
            source,
            format,
            entries: entries.into_iter().collect(),
            metadata: HashMap::new(),
        }
    }

    fn of_npy(source: Arc<Source>) -> Result<Self> {
        let array = npy::open(Storage::whole(Arc::clone(&source)))?;
        Ok(Self::new(
            source,
            Format::Npy,
            [("array".to_owned(), Entry::Known(Ok(array)))],
        ))
    }

    fn of_npz(archive: Archive) -> Self {
        let archive = Arc::new(archive);
        let entries =
            npz::names(&archive).map(|name| (name.to_owned(), Entry::Npz(Arc::clone(&archive))));
        Self::new(Arc::clone(archive.source()), Format::Npz, entries)
    }

    fn of_safetensors(source: Arc<Source>) -> Result<Self> {
        let file = safetensors::open(&source)?;
        let entries = file
            .tensors
            .into_iter()
            .map(|(name, tensor)| (name, Entry::Known(tensor)));
        Ok(Self {
            metadata: file.metadata,
            ..Self::new(source, Format::Safetensors, entries)
        })
    }

    fn of_checkpoint(checkpoint: &Checkpoint) -> Result<Self> {
        let named = checkpoint.named_tensors()?.into_iter();
        let entries = named.map(|(name, node)| (name, Entry::Torch(checkpoint.clone(), node)));
        Ok(Self::new(
            Arc::clone(checkpoint.source()),
            Format::Torch,
            entries,
        ))
    }

    fn of_shards(index: Arc<Source>) -> Result<Self> {
        let shards: Vec<_> = sharded::open_shards(&index)?
            .into_iter()
            .map(Arc::new)
            .collect();
        let entries = shards.iter().flat_map(|shard| {
            shard
                .names()
                .map(|name| (name.to_owned(), Entry::Shard(Arc::clone(shard))))
        });
        Ok(Self {
            stored_len: shards.iter().map(|shard| shard.stored_len).sum(),
            ..Self::new(index, Format::Sharded, entries)
        })
    }

    /// The format that the content turned out to have.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The file's path, if it was opened by one.
    pub fn path(&self) -> Option<&Path> {
        self.source.path()
    }

    /// The tensors' names, sorted by their bytes.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.entries.keys().map(String::as_str)
    }

    /// Whether there is a tensor of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// A tensor's dtype and shape, and the means to read all or part of it.
    ///
    /// # Errors
    /// [`NotFound`](crate::ErrorKind::NotFound) for an unknown name;
    /// [`UnsupportedDType`](crate::ErrorKind::UnsupportedDType) for an object or record array;
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for a sparse or quantised tensor, or an
    /// unknown compression; [`Malformed`](crate::ErrorKind::Malformed) if its data is absent or
    /// cut short.
    pub fn get(&self, name: &str) -> Result<StoredTensor> {
        let tensor = match self.entries.get(name) {
            Some(Entry::Known(tensor)) => tensor.clone(),
            Some(Entry::Npz(archive)) => npz::open(archive, name),
            Some(Entry::Torch(checkpoint, node)) => checkpoint.tensor_at(*node),
            Some(Entry::Shard(shard)) => return shard.get(name),
            None => Err(self.absence()),
        };
        match tensor {
            Ok(tensor) => Ok(tensor.named(name)),
            Err(error) => Err(self.locate(error).context(format_args!("tensor `{name}`"))),
        }
    }

    /// Reads a whole tensor.
    ///
    /// # Errors
    /// Those of [`get`](Self::get) and [`StoredTensor::read`].
    pub fn read(&self, name: &str) -> Result<Tensor> {
        self.get(name)?.read()
    }

    /// A value of a safetensors file's own metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.metadata.get(key).map(String::as_str)
    }

    /// Why there is no tensor of some name.
    fn absence(&self) -> Error {
        if let Some(Entry::Npz(archive)) = self.entries.values().next()
            && let Err(damage) = archive.check_names()
        {
            return damage;
        }
        Error::not_found("the file has no tensor of this name")
    }

    pub(crate) fn locate(&self, error: Error) -> Error {
        self.source.locate(error)
    }

    /// Refuses to read far more bytes than the file can hold, as views of one storage could ask.
    pub(crate) fn check_expansion(&self, bytes: u64) -> Result<()> {
        let limit = self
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
            .field("format", &self.format)
            .field("names", &self.entries.keys())
            .finish_non_exhaustive()
    }
}
