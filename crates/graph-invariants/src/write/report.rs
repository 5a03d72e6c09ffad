//! Reports as JSON files.

use std::path::Path;

use core_tensor::support::write_json;

use crate::{DescribeReport, DuplicatesReport, Result, ValidateReport};

impl ValidateReport {
    /// Writes the report as JSON, whole or not at all, and creates the folders above it.
    ///
    /// ```
    /// use graph_invariants::{Dataset, ValidateOptions, ValidateReport, validate};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("report.json");
    /// let dataset = Dataset::open("tests/fixtures/list.pt")?;
    /// validate(&dataset, &ValidateOptions::new())?.save(&path)?;
    /// assert!(ValidateReport::open(&path)?.passed());
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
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
    /// ```
    /// use graph_invariants::{Dataset, DuplicatesOptions, duplicates, flagged_graphs};
    ///
    /// # let scratch = tempfile::tempdir()?;
    /// # let path = scratch.path().join("repeats.json");
    /// let datasets = [Dataset::open("tests/fixtures/everyday/splits.pt")?];
    /// duplicates(&datasets, &DuplicatesOptions::new())?.save(&path)?;
    /// assert_eq!(flagged_graphs(&path, &datasets[0])?, [3]);
    /// # Ok::<(), graph_invariants::Error>(())
    /// ```
    ///
    /// # Errors
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(path.as_ref(), self)?.commit()?)
    }
}

impl DescribeReport {
    /// Writes a schema file that this dataset's tensors satisfy. You can edit it, and read it with
    /// [`Schema::open`](crate::Schema::open) to check other data.
    ///
    /// It extends the `pyg` schema with each tensor's dtype and shape. Floats that are all finite
    /// must stay so. Integers between −1,000 and 1,000, other than indices, must stay in the range
    /// that they have here.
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
