//! Reports as JSON files.

use std::path::Path;

use core_tensor::support::write_json;

use crate::{DescribeReport, DuplicatesReport, Result, ValidateReport};

impl ValidateReport {
    /// Writes the report as JSON, whole or not at all, and creates the folders above it.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl DuplicatesReport {
    /// Writes the report as JSON, whole or not at all, and creates the folders above it.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl DescribeReport {
    /// Writes a file for [`Schema::open`](crate::Schema::open) that says what is true of this
    /// dataset, for users to edit.
    ///
    /// It extends the `pyg` schema with each tensor's dtype and shape. Floats that are all finite
    /// must stay so, and small integers other than indices must stay in their range.
    ///
    /// ```
    /// use graph_invariants::{Dataset, DescribeOptions, Schema, describe};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("schema.json");
    /// describe(&Dataset::open("tests/fixtures/list.pt")?, &DescribeOptions::new())?.save_schema(&path)?;
    /// assert!(Schema::open(&path)?.check_names().any(|name| name == "x_Nx82"));
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save_schema(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(path.as_ref(), &self.schema_file())?.commit()?)
    }
}
