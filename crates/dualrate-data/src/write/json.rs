//! Saves the small documents.

use std::path::Path;

use core_tensor::support::write_json;

use crate::{CheckReport, ResumePoint, Statistics};

impl Statistics {
    /// Writes the statistics file, whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl CheckReport {
    /// Writes the report as JSON, whole or not at all, for
    /// [`read_scene_names`](crate::read_scene_names).
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl ResumePoint {
    /// Writes the point as JSON, whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}
