//! One graph as a safetensors file.

use std::path::Path;

use core_tensor::SafetensorsWriter;

use crate::{Graph, Result};

impl Graph {
    /// Writes the tensors, under their names, as a safetensors file that appears whole or not at
    /// all. Those within a [`Nested`](crate::Nested) attribute get names such as `adj_t.values`.
    /// Text and plain values are left out.
    ///
    /// ```
    /// use graph_invariants::Dataset;
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("pose.safetensors");
    /// Dataset::open("tests/fixtures/list.pt")?.get(0)?.export(&path)?;
    /// assert_eq!(core_tensor::TensorFile::open(&path)?.read("pos")?.shape(), [8, 3]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// A tensor could not be decoded, safetensors lacks its dtype, or the file cannot be written.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<()> {
        self.expect_decoded(|_| true)?;
        let mut file = SafetensorsWriter::new();
        for (name, tensor) in self
            .all_tensors()
            .filter(|(_, tensor)| !tensor.dtype().is_text())
        {
            file = file.tensor(&name, tensor.clone());
        }
        Ok(file.save(path)?)
    }
}
