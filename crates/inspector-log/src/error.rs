//! The crate's error type.

use std::fmt::Display;
use std::io;
use std::path::Path;

use core_tensor::{ErrorKind, Position};

use crate::Losses;

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work could not be done. It prints as `file: line: cause`.
///
/// Logs that fail a check are no error: they give a report that has not `passed()`.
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

    /// The invalid line, if one is the cause.
    pub fn position(&self) -> Option<Position> {
        self.0.position()
    }

    /// The cause in words, without file and line.
    pub fn message(&self) -> &str {
        self.0.message()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(core_tensor::Error::new(kind, message))
    }

    pub(crate) fn invalid_argument(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub(crate) fn no_records(losses: Losses) -> Self {
        let message = "no records: the logs hold none, or none passes the filters";
        if losses.is_empty() {
            return Self::not_found(message);
        }
        Self::not_found(format_args!("{message} ({losses})"))
    }

    pub(crate) fn with_path(self, path: impl AsRef<Path>) -> Self {
        Self(self.0.with_path(path))
    }
}

/// Refuses a setting that is negative, infinite or not a number.
pub(crate) fn check_setting(name: &str, value: f64) -> Result<()> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(Error::invalid_argument(format_args!(
        "{name} must be a finite number that is not negative, not {value}"
    )))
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
