//! A file that `torch.save` or `pickle.dump` wrote.

use std::fmt;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;

use super::older_form::OlderForm;
use super::pickle::{NodeId, Pickle};
use super::zip_form::ZipForm;
use super::{Value, plain_form, rebuild};
use crate::read::shared_storages::SharedStorages;
use crate::read::{Container, Source, Storage};
use crate::{Error, Result, StoredTensor};

/// A file that `torch.save` wrote, in the zip form or the older one, or that `pickle.dump` wrote
/// with one of the protocols 2 to 5.
///
/// Opening it reads the structure and keeps no tensor data. Clones are cheap, and share the open file.
#[derive(Clone)]
pub struct Checkpoint(Arc<Contents>);

struct Contents {
    source: Arc<Source>,
    pickle: Pickle,
    form: Form,
    shared_storages: SharedStorages,
}

enum Form {
    Zip(ZipForm),
    Older(OlderForm),
    /// The storages lie inside the pickle.
    Plain,
}

impl Checkpoint {
    /// Opens a PyTorch file or a pickle, and reads its structure. Nothing in the file is run.
    ///
    /// ```
    /// use core_tensor::torch::{Checkpoint, ValueKind};
    ///
    /// let checkpoint = Checkpoint::open("tests/fixtures/files/checkpoint.pt")?;
    /// assert_eq!(checkpoint.root().kind(), ValueKind::Dict);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read, is damaged, or is of another format, such as TorchScript.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_source(Source::open(path.as_ref())?)
    }

    /// Opens a file whose bytes are in memory.
    ///
    /// ```
    /// let bytes = std::fs::read("tests/fixtures/files/checkpoint.pt")?;
    /// let checkpoint = core_tensor::torch::Checkpoint::from_bytes(bytes)?;
    /// assert_eq!(checkpoint.root().describe(), "a dict of 3 items");
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The bytes are damaged, or are of another format, such as TorchScript.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::from_source(Source::from_bytes(bytes))
    }

    /// Opens a file that spans all of `reader`. Tensors are read from it on demand, by one thread
    /// at a time.
    ///
    /// ```
    /// let reader = std::fs::File::open("tests/fixtures/files/checkpoint.pt")?;
    /// let checkpoint = core_tensor::torch::Checkpoint::from_reader(reader)?;
    /// assert!(checkpoint.root().get("optimizer").is_some());
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The data cannot be read, is damaged, or is of another format, such as TorchScript.
    pub fn from_reader(reader: impl Read + Seek + Send + 'static) -> Result<Self> {
        Self::from_source(Source::from_reader(reader)?)
    }

    /// Returns the object that was saved.
    pub fn root(&self) -> Value<'_> {
        Value::new(self, self.pickle().root)
    }

    /// Returns the value whose [`id`](Value::id) this is.
    #[doc(hidden)]
    pub fn value_at(&self, id: usize) -> Option<Value<'_>> {
        (id < self.pickle().ids().len()).then(|| Value::new(self, NodeId(id as u32)))
    }

    /// Returns a number that tells this file's content from that of others, and stays the same in
    /// every release. It is no defence against forgery.
    ///
    /// Its upper half is the low 32 bits of the file's length. The lower is the CRC-32 of the zip
    /// directory, or, where that holds no checksums, of the whole file, which is then read.
    ///
    /// ```
    /// use core_tensor::torch::Checkpoint;
    ///
    /// let weights = Checkpoint::open("tests/fixtures/files/checkpoint.pt")?;
    /// let model = Checkpoint::open("tests/fixtures/files/whole_model.pt")?;
    /// assert_ne!(weights.fingerprint()?, model.fingerprint()?);
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be read.
    pub fn fingerprint(&self) -> Result<u64> {
        let source = self.source();
        let directory = match &self.0.form {
            Form::Zip(form) => form.archive.directory_with_checksums(),
            Form::Older(_) | Form::Plain => None,
        };
        let summed = Storage::plain(
            Arc::clone(source),
            directory.unwrap_or(0..source.len()),
            None,
        );
        let checksum = summed.checksum().map_err(|error| source.locate(error))?;
        Ok(source.len() << 32 | u64::from(checksum))
    }

    fn from_source(source: Source) -> Result<Self> {
        let source = Arc::new(source);
        Container::identify(Arc::clone(&source))
            .and_then(Self::from_container)
            .and_then(|checkpoint| match checkpoint.torchscript() {
                Some(_) => Err(Error::unsupported(
                    "this is a TorchScript archive, not what `torch.save` writes",
                )),
                None => Ok(checkpoint),
            })
            .map_err(|error| source.locate(error))
    }

    pub(crate) fn from_container(container: Container) -> Result<Self> {
        let other = |what| {
            Err(Error::malformed(format_args!(
                "this is {what}, not a PyTorch file"
            )))
        };
        let (source, form, pickle) = match container {
            Container::Zip(archive) => {
                let source = Arc::clone(archive.source());
                let (form, pickle) = ZipForm::open(archive)?;
                (source, Form::Zip(form), pickle)
            }
            Container::Pickles(source) => {
                let (form, pickle) = OlderForm::open(Arc::clone(&source), source.len())?;
                (source, Form::Older(form), pickle)
            }
            Container::PlainPickle(source) => {
                let pickle = plain_form::load(&source)?;
                (source, Form::Plain, pickle)
            }
            Container::Npy(_) => return other("a NumPy array"),
            Container::Safetensors(_) => return other("a safetensors file"),
            Container::Hdf5(_) => return other("an HDF5 file"),
            Container::Mat5(_) | Container::Mat73(_) => return other("a MATLAB file"),
            Container::Json(_) => return other("JSON or other text"),
        };
        Ok(Self::new(source, form, pickle))
    }

    fn new(source: Arc<Source>, form: Form, pickle: Pickle) -> Self {
        Self(Arc::new(Contents {
            source,
            pickle,
            form,
            shared_storages: SharedStorages::new(),
        }))
    }

    /// The tuple of a TorchScript archive's constants. `None` for any other file.
    pub(super) fn constants(&self) -> Result<Option<Self>> {
        let constants = self.torchscript().map(ZipForm::constants).transpose()?;
        let source = Arc::clone(self.source());
        Ok(constants.map(|(form, pickle)| Self::new(source, Form::Zip(form), pickle)))
    }

    fn torchscript(&self) -> Option<&ZipForm> {
        match &self.0.form {
            Form::Zip(form) if form.is_torchscript() => Some(form),
            _ => None,
        }
    }

    pub(crate) fn source(&self) -> &Arc<Source> {
        &self.0.source
    }

    pub(super) fn value(&self, id: NodeId) -> Value<'_> {
        Value::new(self, id)
    }

    pub(crate) fn tensor_at(&self, id: NodeId) -> Result<StoredTensor> {
        rebuild::tensor(self, id).map_err(|error| self.source().locate(error))
    }

    pub(super) fn pickle(&self) -> &Pickle {
        &self.0.pickle
    }

    pub(super) fn storage(&self, key: &str) -> Result<Storage> {
        match &self.0.form {
            Form::Zip(form) => form.storage(key),
            Form::Older(form) => form.storage(key),
            Form::Plain => Err(Error::malformed(format_args!(
                "storage {key} is missing: this is only the pickle of a PyTorch file"
            ))),
        }
    }

    pub(super) fn shared_storages(&self) -> &SharedStorages {
        &self.0.shared_storages
    }

    pub(super) fn is_big_endian(&self) -> bool {
        matches!(&self.0.form, Form::Zip(form) if form.is_big_endian)
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("path", &self.source().path())
            .field("root", &self.root())
            .finish()
    }
}
