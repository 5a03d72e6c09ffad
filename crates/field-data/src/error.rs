//! The crate's error.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::{CheckReport, ErrorKind, Position};

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work could not be done. It prints as `file: place: cause`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    cause: core_tensor::Error,
    report: Option<Box<CheckReport>>,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    /// The file or folder concerned, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.cause.path()
    }

    /// The place in the file, if it is known.
    pub fn position(&self) -> Option<Position> {
        self.cause.position()
    }

    /// The cause in words, without file and place.
    pub fn message(&self) -> &str {
        self.cause.message()
    }

    /// Every finding, if a split could not be loaded because of them.
    pub fn report(&self) -> Option<&CheckReport> {
        self.report.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        core_tensor::Error::new(kind, message).into()
    }

    pub(crate) fn invalid_argument(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn failed_check(message: impl Display) -> Self {
        Self::new(ErrorKind::FailedCheck, message)
    }

    pub(crate) fn malformed(message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn limit_exceeded(message: impl Display) -> Self {
        Self::new(ErrorKind::LimitExceeded, message)
    }

    pub(crate) fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.cause = self.cause.with_path(path);
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.cause = self.cause.with_position(Position::Line(line));
        self
    }

    pub(crate) fn context(mut self, context: impl Display) -> Self {
        self.cause = self.cause.context(context);
        self
    }

    pub(crate) fn with_report(mut self, report: CheckReport) -> Self {
        self.report = Some(Box::new(report));
        self
    }
}

/// Refuses a size of zero, naming it.
pub(crate) fn require_positive(what: &str, number: usize) -> Result<()> {
    if number == 0 {
        return Err(Error::invalid_argument(format_args!(
            "{what} must be at least 1"
        )));
    }
    Ok(())
}

impl From<core_tensor::Error> for Error {
    fn from(cause: core_tensor::Error) -> Self {
        Self {
            cause,
            report: None,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        core_tensor::Error::from(error).into()
    }
}

impl From<Error> for core_tensor::Error {
    fn from(error: Error) -> Self {
        error.cause
    }
}
