//! The result of checking every line.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use core_tensor::{Error, ErrorKind, escape_controls};
use serde::{Serialize, Serializer};

use crate::words;

/// The verdict of [`validate`](crate::validate), with the invalid lines that it found.
///
/// ```
/// use std::io::Cursor;
///
/// use inspector_log::{Logs, ValidateOptions, validate};
///
/// let text = std::fs::read_to_string("tests/fixtures/v1/v4.0.log")? + "{\"header\": {}}\n";
/// let report = validate(&Logs::from_reader(Cursor::new(text)), &ValidateOptions::new())?;
/// assert!(!report.passed());
/// assert_eq!((report.records(), report.error_count()), (3, 1));
///
/// let error = &report.errors()[0];
/// assert_eq!(error.line(), Some(4));
/// assert_eq!(error.message(), "Missing top-level section: 'metadata'");
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ValidateReport {
    pub(super) passed: bool,
    pub(super) files: u64,
    pub(super) records: u64,
    pub(super) errors: Vec<LineError>,
    pub(super) error_count: u64,
    pub(super) truncated_files: u64,
    pub(super) dropped_records: u64,
    pub(super) bandwidth_mismatches: u64,
    pub(super) unreadable_files: u64,
    /// It is kept apart, since `errors` may be full before it.
    #[serde(skip)]
    pub(super) first_unreadable: Option<(ErrorKind, LineError)>,
}

impl ValidateReport {
    getters! {
        /// Returns whether there is no error and, if [strict](crate::ValidateOptions::strict), no
        /// warning.
        passed: bool,
        /// Returns the number of files.
        files: u64,
        /// Returns the number of valid collective and point-to-point lines.
        records: u64,
        /// Returns the first 1000 errors, sorted by file and line.
        errors: &[LineError],
        /// Returns the number of all errors.
        error_count: u64,
        /// Returns the number of files that end in the middle of a line or of a batch, whether or
        /// not that is [allowed](crate::ValidateOptions::live).
        truncated_files: u64,
        /// Returns the number of records that the plugin says it dropped. This is a warning.
        dropped_records: u64,
        /// Returns the number of records whose bandwidths do not follow from their size and time.
        /// This is a warning.
        bandwidth_mismatches: u64,
    }

    /// Fails if some file could not be read to its end, so that the check is incomplete.
    ///
    /// Such a file also counts among the [`errors`](Self::errors). Call this to tell it from a log
    /// that was read and is invalid.
    ///
    /// ```
    /// use inspector_log::{Logs, ValidateOptions, validate};
    ///
    /// let logs = Logs::from_reader("not JSON\n".as_bytes());
    /// let report = validate(&logs, &ValidateOptions::new())?;
    /// report.require_readable()?;
    /// assert!(!report.passed());
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// The error names the first unreadable file, and has the kind of that file's failure.
    pub fn require_readable(&self) -> crate::Result<()> {
        let Some((kind, first)) = &self.first_unreadable else {
            return Ok(());
        };
        let mut message = format!("not all logs could be read: {first}");
        if let Some(more) = words::and_more(self.unreadable_files - 1) {
            message = format!("{message}; {more}");
        }
        Err(Error::new(*kind, message).into())
    }
}

impl Display for ValidateReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {} in {}, {}",
            words::verdict(self.passed),
            words::counted(self.records, "valid record"),
            words::counted(self.files, "file"),
            words::counted(self.error_count, "error")
        )?;
        if self.unreadable_files > 0 {
            write!(
                f,
                "; {} could not be read",
                words::counted(self.unreadable_files, "file")
            )?;
        }
        if !self.passed && self.error_count == 0 {
            f.write_str(", but warnings that fail a strict check")?;
        }
        Ok(())
    }
}

/// The first fault of a line, or a file that is unreadable or has no records. It prints as
/// `FILE: Line N: message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineError {
    #[serde(serialize_with = "serialize_lossy")]
    pub(super) file: PathBuf,
    pub(super) line: Option<u64>,
    pub(super) message: Arc<str>,
}

impl LineError {
    getters! {
        /// Returns the path of the log.
        file: &Path,
        /// Returns the line, counted from 1, or `None` if the fault is the whole file's.
        line: Option<u64>,
        /// Returns the cause. It is worded as by the Python validator, where that has the same
        /// check.
        message: &str,
    }
}

impl Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", escape_controls(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, "Line {line}: ")?;
        }
        f.write_str(&escape_controls(&self.message))
    }
}

fn serialize_lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
