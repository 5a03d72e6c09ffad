//! The crate's error type.

use std::fmt::Display;
use std::io;
use std::path::Path;

use core_tensor::{ErrorKind, Position};

use crate::ProblemKind;

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why some work could not be done. It prints as `file: place: cause`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    cause: core_tensor::Error,
    problem: Option<ProblemKind>,
}

impl Error {
    /// The broad cause. A scene that was read but is unfit for training gives
    /// [`ErrorKind::FailedCheck`].
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    /// The file concerned, or the name of a scene in memory.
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

    /// What makes the scene unfit for training, if that is the cause.
    pub fn problem(&self) -> Option<ProblemKind> {
        self.problem
    }

    pub(crate) fn unfit(problem: ProblemKind, message: impl Display) -> Self {
        Self {
            cause: core_tensor::Error::failed_check(message),
            problem: Some(problem),
        }
    }

    pub(crate) fn malformed(message: impl Display) -> Self {
        core_tensor::Error::malformed(message).into()
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        core_tensor::Error::unsupported(message).into()
    }

    pub(crate) fn invalid_argument(message: impl Display) -> Self {
        core_tensor::Error::invalid_argument(message).into()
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

    /// The place and the cause, without the file.
    pub(crate) fn detail(&self) -> String {
        match self.position() {
            Some(position) => format!("{position}: {}", self.message()),
            None => self.message().to_owned(),
        }
    }
}

/// Runs `work`, and names `path` in its error.
pub(crate) fn in_file<T>(path: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    work().map_err(|error| error.with_path(path))
}

/// Refuses a setting of zero.
pub(crate) fn require_positive(setting: &str, value: usize) -> Result<()> {
    match value {
        0 => Err(Error::invalid_argument(format_args!(
            "{setting} must be at least 1"
        ))),
        _ => Ok(()),
    }
}

impl From<core_tensor::Error> for Error {
    fn from(cause: core_tensor::Error) -> Self {
        Self {
            cause,
            problem: None,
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
