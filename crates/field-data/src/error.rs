//! The crate's error.

use crate::CheckReport;

core_tensor::support::error_type! {
    /// The error of this crate, which says why some work could not be done. It prints as
    /// `file: place: cause`.
    ///
    /// ```
    /// use field_data::{ErrorKind, Split};
    ///
    /// let error = Split::open("absent.safetensors").unwrap_err();
    /// assert_eq!(error.kind(), ErrorKind::Io);
    /// assert_eq!(error.path(), Some("absent.safetensors".as_ref()));
    /// ```
}

impl Error {
    /// Returns the report with every finding, if [`Split::load`](crate::Split::load) failed because
    /// of them.
    ///
    /// ```
    /// use field_data::{Split, SplitOptions, SplitSpec};
    ///
    /// let options = SplitOptions::new().points(9);
    /// let error = Split::load("tests/fixtures/splits", &SplitSpec::new("bad"), &options).unwrap_err();
    /// assert_eq!(error.report().unwrap().findings().len(), 7);
    /// ```
    pub fn report(&self) -> Option<&CheckReport> {
        self.0.attachment()
    }
}
