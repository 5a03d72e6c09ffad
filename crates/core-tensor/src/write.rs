//! Writes safetensors files.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use crate::io::AtomicFile;
use crate::support::SafetensorsLayout;
use crate::{Result, Tensor};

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

        let mut layout = SafetensorsLayout::new();
        for (key, value) in &self.metadata {
            layout.metadata(key, value);
        }
        for (name, tensor) in &tensors {
            layout.tensor(name, tensor.dtype(), tensor.shape())?;
        }
        writer.write_all(&layout.header()?)?;
        for (_, tensor) in tensors {
            writer.write_all(&tensor.bytes())?;
        }
        Ok(())
    }
}
