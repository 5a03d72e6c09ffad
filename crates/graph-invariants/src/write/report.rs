//! Reports as JSON files.

use std::path::Path;

use core_tensor::support::write_json;

use crate::{Result, ValidateReport};

impl ValidateReport {
    /// Writes the report as JSON, whole or not at all, and creates the folders above it.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}
