//! Writes safetensors files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use safetensors::tensor::TensorInfo;
use serde::Serialize;

use crate::io::AtomicFile;
use crate::read::SAFETENSORS_DTYPES;
use crate::{Error, Result, Tensor};

const METADATA_KEY: &str = "__metadata__";

/// Gathers named tensors and writes them as safetensors. The same input gives the same bytes.
///
/// ```
/// use core_tensor::{SafetensorsWriter, Tensor, TensorFile};
///
/// let mut bytes = Vec::new();
/// SafetensorsWriter::new()
///     .tensor("bias", Tensor::from(vec![0.5_f32, -0.5]))
///     .metadata("step", "100")
///     .write_to(&mut bytes)?;
///
/// let file = TensorFile::from_bytes(bytes)?;
/// assert_eq!(file.read("bias")?.shape(), [2]);
/// assert_eq!(file.metadata("step"), Some("100"));
/// # Ok::<(), core_tensor::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct SafetensorsWriter {
    tensors: Vec<(String, Tensor)>,
    metadata: BTreeMap<String, String>,
}

/// The safetensors crate keeps metadata in a `HashMap`, whose order would differ from run to run.
#[derive(Serialize)]
struct Header<'a> {
    #[serde(rename = "__metadata__", skip_serializing_if = "BTreeMap::is_empty")]
    metadata: &'a BTreeMap<String, String>,
    #[serde(flatten)]
    tensors: BTreeMap<&'a str, TensorInfo>,
}

impl SafetensorsWriter {
    /// A writer with no tensors.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tensor.
    #[must_use]
    pub fn tensor(mut self, name: impl Into<String>, tensor: impl Into<Tensor>) -> Self {
        self.tensors.push((name.into(), tensor.into()));
        self
    }

    /// Sets a value of the file's own metadata.
    #[must_use]
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// Writes a file [atomically](AtomicFile).
    ///
    /// # Errors
    /// As for [`write_to`](Self::write_to). What was at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let mut file = AtomicFile::create(path)?;
        self.write_to(&mut file)
            .map_err(|error| error.with_path(path))?;
        file.commit()
    }

    /// Writes to any destination.
    ///
    /// # Errors
    /// Two tensors have one name, safetensors lacks a dtype (text and complex128), or writing
    /// fails.
    pub fn write_to(&self, mut writer: impl Write) -> Result<()> {
        // With the widest elements first, every tensor is aligned.
        let mut tensors: Vec<_> = self.tensors.iter().collect();
        tensors.sort_by_key(|(name, tensor)| (std::cmp::Reverse(tensor.dtype().size()), name));

        let header = self.header(&tensors)?;
        writer.write_all(&(header.len() as u64).to_le_bytes())?;
        writer.write_all(&header)?;
        for (_, tensor) in tensors {
            writer.write_all(&tensor.bytes())?;
        }
        Ok(())
    }

    fn header(&self, tensors: &[&(String, Tensor)]) -> Result<Vec<u8>> {
        let mut header = Header {
            metadata: &self.metadata,
            tensors: BTreeMap::new(),
        };
        let mut start = 0;
        for (name, tensor) in tensors {
            let info = describe(tensor, start)
                .map_err(|error| error.context(format_args!("tensor `{name}`")))?;
            start = info.data_offsets.1;
            if name == METADATA_KEY || header.tensors.insert(name, info).is_some() {
                return Err(Error::invalid_argument(format_args!(
                    "the name `{name}` is taken"
                )));
            }
        }
        let mut text = serde_json::to_vec(&header).map_err(std::io::Error::from)?;
        text.resize(text.len().next_multiple_of(8), b' ');
        Ok(text)
    }
}

fn describe(tensor: &Tensor, start: usize) -> Result<TensorInfo> {
    let dtype = SAFETENSORS_DTYPES
        .iter()
        .find_map(|&(theirs, ours)| (ours == tensor.dtype()).then_some(theirs))
        .ok_or_else(|| {
            Error::unsupported_dtype(format_args!(
                "safetensors cannot hold the dtype {}",
                tensor.dtype()
            ))
        })?;
    Ok(TensorInfo {
        dtype,
        shape: tensor.shape().to_vec(),
        data_offsets: (start, start + tensor.shape().byte_len(tensor.dtype())?),
    })
}
