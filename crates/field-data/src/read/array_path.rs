//! One array of a tensor file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use core_tensor::support::words;
use core_tensor::{Error, ErrorKind, Result};
use core_tensor::{StoredTensor, TensorFile};

use crate::Tensor;

const NAMES_SHOWN: usize = 50;

/// An array in an `.npy`, `.npz`, safetensors or PyTorch file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ArrayPath {
    file: PathBuf,
    name: Option<String>,
}

impl ArrayPath {
    /// The only array of `file`.
    pub fn new(file: impl Into<PathBuf>) -> Self {
        Self {
            file: file.into(),
            name: None,
        }
    }

    /// Picks the array with this name.
    #[must_use]
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Reads `FILE` or `FILE:NAME`. Both may hold colons: the longest `FILE` that exists is taken.
    pub fn locate(text: impl AsRef<Path>) -> Self {
        let path = text.as_ref();
        let split = path.to_str().filter(|_| !path.exists()).and_then(|text| {
            let mut cuts = text
                .rmatch_indices(':')
                .map(|(at, _)| (&text[..at], &text[at + 1..]));
            cuts.find(|(file, _)| Path::new(file).exists())
                .or(text.rsplit_once(':'))
        });
        match split {
            Some((file, name)) => Self::new(file).name(name),
            None => Self::new(path),
        }
    }

    /// The file that holds the array.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// Reads the array.
    ///
    /// # Errors
    /// The file is unreadable or lacks the array, or no name was given and it does not hold
    /// exactly one.
    pub fn read(&self) -> crate::Result<Tensor> {
        Ok(self.open()?.read()?)
    }

    /// Finds the array without reading its values.
    pub(crate) fn open(&self) -> Result<StoredTensor> {
        let file = TensorFile::open(&self.file)?;
        let only = file.names().next().filter(|_| file.names().len() == 1);
        let (kind, complaint) = match self.name.as_deref().or(only) {
            Some(name) if file.contains(name) => return file.get(name),
            Some(name) => (ErrorKind::NotFound, format!("there is no array {name}")),
            None => (
                ErrorKind::InvalidArgument,
                "an array must be named".to_owned(),
            ),
        };
        let message = format!("{complaint}; {}", contents(&file));
        Err(Error::new(kind, message).with_path(&self.file))
    }
}

/// The names of a file's arrays, for a message.
pub(super) fn contents(file: &TensorFile) -> String {
    let names = file.names();
    let shown = names
        .clone()
        .take(NAMES_SHOWN)
        .collect::<Vec<_>>()
        .join(", ");
    match words::and_more(names.len().saturating_sub(NAMES_SHOWN)) {
        Some(more) => format!("the file holds {shown} {more}"),
        None if shown.is_empty() => "the file holds none".to_owned(),
        None => format!("the file holds {shown}"),
    }
}

impl Display for ArrayPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        self.name.iter().try_for_each(|name| write!(f, ":{name}"))
    }
}
