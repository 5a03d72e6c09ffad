//! Saves the small documents.

use std::io::{self, Write};
use std::path::Path;

use core_tensor::io::AtomicFile;
use serde::Serialize;

use crate::{CheckReport, Result, Statistics};

impl Statistics {
    /// Writes the statistics file, whole or not at all.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_json(path.as_ref(), self)
    }
}

impl CheckReport {
    /// Writes the report as JSON, whole or not at all, for
    /// [`read_scene_names`](crate::read_scene_names).
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_json(path.as_ref(), self)
    }
}

pub(crate) fn save_json(path: &Path, document: &impl Serialize) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    serde_json::to_writer_pretty(&mut file, document).map_err(io::Error::from)?;
    writeln!(file)?;
    Ok(file.commit()?)
}
