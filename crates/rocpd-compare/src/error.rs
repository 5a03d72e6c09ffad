//! The crate's error type.

use std::io;
use std::path::Path;

use core_tensor::{ErrorKind, Position};

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a profile could not be read or analysed. It prints as `file: place: cause`.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] core_tensor::Error);

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// The file concerned, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path()
    }

    /// The line of a CSV file, or the byte of a JSON file after decompression.
    pub fn position(&self) -> Option<Position> {
        self.0.position()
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
