//! Writes safetensors files.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::save::save;
use crate::read::ORDER_KEY;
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
    keeps_order: bool,
}

impl SafetensorsWriter {
    /// Creates a writer with no tensors and no metadata.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a tensor under a name. A name that is added twice is an error when the file is written.
    #[must_use]
    pub fn tensor(mut self, name: impl Into<String>, tensor: impl Into<Tensor>) -> Self {
        self.push(name, tensor);
        self
    }

    /// Adds a tensor through a mutable reference, which suits collecting activations during a
    /// forward pass.
    pub fn push(&mut self, name: impl Into<String>, tensor: impl Into<Tensor>) {
        self.tensors.push((name.into(), tensor.into()));
    }

    /// Sets whether to store the order in which the tensors were added, which the format itself
    /// does not keep. It goes into the metadata as `assay.order.v1`, a JSON array of the names. The
    /// default is `false`.
    ///
    /// ```
    /// use core_tensor::{SafetensorsWriter, TensorFile};
    ///
    /// let mut activations = SafetensorsWriter::new().keep_order(true);
    /// activations.push("norm", vec![1.0_f32]);
    /// activations.push("attention", vec![2.0_f32]);
    /// let mut bytes = Vec::new();
    /// activations.write_to(&mut bytes)?;
    /// assert!(TensorFile::from_bytes(bytes)?.names_in_order().eq(["norm", "attention"]));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    #[must_use]
    pub fn keep_order(mut self, keep_order: bool) -> Self {
        self.keeps_order = keep_order;
        self
    }

    /// Sets the value under `key` in the file's metadata, which is empty by default.
    #[must_use]
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// Writes the file to `path`, [atomically](crate::io::AtomicFile).
    ///
    /// ```
    /// use core_tensor::{SafetensorsWriter, TensorFile};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let path = folder.path().join("model.safetensors");
    /// SafetensorsWriter::new().tensor("bias", vec![0.5_f32, -0.5]).save(&path)?;
    /// assert!(TensorFile::open(&path)?.contains("bias"));
    /// # Ok::<(), core_tensor::Error>(())
    /// ```
    ///
    /// # Errors
    /// Two tensors have one name, safetensors lacks a dtype (text and complex128), or writing
    /// fails. What was at `path` is then untouched.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |file| self.write_to(file))
    }

    /// Writes the bytes of the file to any destination.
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
        if self.keeps_order {
            let names: Vec<_> = self.tensors.iter().map(|(name, _)| name).collect();
            let order = serde_json::to_string(&names).map_err(io::Error::from)?;
            layout.metadata(ORDER_KEY, order);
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
