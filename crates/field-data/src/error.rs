//! The crate's error.

use crate::CheckReport;

core_tensor::support::error_type! {
    /// Why some work could not be done. It prints as `file: place: cause`.
}

impl Error {
    /// Every finding, if a split could not be loaded because of them.
    pub fn report(&self) -> Option<&CheckReport> {
        self.0.attachment()
    }
}
