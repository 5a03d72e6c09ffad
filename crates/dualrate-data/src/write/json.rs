//! Saves the small documents.

use std::path::Path;

use core_tensor::support::write_json;

use crate::{CheckReport, ResumePoint, Statistics};

impl Statistics {
    /// Writes the statistics file, whole or not at all.
    ///
    /// ```
    /// use dualrate_data::Statistics;
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("stats.json");
    /// let statistics = Statistics::new([0.0; 6], [100.0; 6], [0.0; 6], [2.0; 6])?;
    /// statistics.save(&path)?;
    /// assert_eq!(Statistics::open(&path)?, statistics);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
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
    /// ```
    /// use dualrate_data::{CheckOptions, Dataset, check, read_scene_names};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("problems.json");
    /// check(&Dataset::open("tests/fixtures/cache")?, &CheckOptions::new())?.save(&path)?;
    /// assert_eq!(read_scene_names(&path)?, ["a10.npz"]);
    /// # Ok::<(), dualrate_data::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl ResumePoint {
    /// Writes the point as JSON, whole or not at all. The example of [`ResumePoint`] shows a
    /// restart.
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> crate::Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}
