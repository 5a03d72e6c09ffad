//! The crate's error type.

use std::io;
use std::path::Path;

use core_tensor::{ErrorKind, Position};

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work could not be done. It prints as `file: place: cause`.
///
/// A graph that fails a check is no error: it is a finding in a report.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(core_tensor::Error);

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// The file concerned, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// The place in the file, if it is known.
    pub fn position(&self) -> Option<Position> {
        self.0.position()
    }

    /// The cause in words, without file and place.
    pub fn message(&self) -> &str {
        self.0.message()
    }
}

impl From<core_tensor::Error> for Error {
    fn from(error: core_tensor::Error) -> Self {
        Self(error)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self(error.into())
    }
}

impl From<Error> for core_tensor::Error {
    fn from(error: Error) -> Self {
        error.0
    }
}

/// Names the file in the error of a result.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> core_tensor::Result<T>;
}

impl<T, E: Into<core_tensor::Error>> InFile<T> for Result<T, E> {
    fn in_file(self, path: &Path) -> core_tensor::Result<T> {
        self.map_err(|error| error.into().with_path(path))
    }
}
