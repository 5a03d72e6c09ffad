//! The crate's error type.

use crate::ProblemKind;

core_tensor::support::error_type! {
    /// Why some work could not be done. It prints as `file: place: cause`.
    ///
    /// A scene that was read but is unfit for training gives
    /// [`ErrorKind::FailedCheck`](crate::ErrorKind::FailedCheck). A scene in memory has its name in
    /// place of a file.
}

impl Error {
    /// Returns what makes the scene unfit for training, if that is the cause.
    pub fn problem(&self) -> Option<ProblemKind> {
        ProblemKind::of(&self.0)
    }
}
