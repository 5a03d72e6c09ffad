//! The error type, whose kinds and positions all Assay crates share.

use std::any::Any;
use std::fmt::{self, Debug, Display};
use std::io;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::escape_controls;

/// A result whose error is [`Error`] unless stated otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The error of this crate, which says why some work could not be done.
///
/// It prints as `file: place: cause`, with control characters escaped. The errors of the other
/// Assay crates convert into this one, so one `?` serves them all.
///
/// ```
/// use core_tensor::{Error, ErrorKind, Position};
///
/// let error = Error::malformed("expected a number")
///     .context("rank")
///     .with_position(Position::Line(3))
///     .with_path("job.log");
/// assert_eq!(error.kind(), ErrorKind::Malformed);
/// assert_eq!(error.to_string(), "job.log: line 3: rank: expected a number");
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, thiserror::Error)]
struct Details {
    kind: ErrorKind,
    io_kind: Option<io::ErrorKind>,
    path: Option<PathBuf>,
    position: Option<Position>,
    message: String,
    attachment: Option<Arc<dyn Attachment>>,
}

/// What another Assay crate knows about an error, such as the report behind it.
trait Attachment: Any + Debug + Send + Sync + RefUnwindSafe {}

impl<T: Any + Debug + Send + Sync + RefUnwindSafe> Attachment for T {}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system could not open, read or write something.
    Io,
    /// The input is damaged, cut short or not in the expected format.
    Malformed,
    /// The input is sound, but uses something that is not implemented.
    Unsupported,
    /// The input is sound, but a tensor's element type cannot be read, as in an object array.
    UnsupportedDType,
    /// The input exceeds a documented limit of size, nesting or expansion.
    LimitExceeded,
    /// An argument or option is invalid.
    InvalidArgument,
    /// The input does not hold what was asked for, such as a tensor of that name.
    NotFound,
    /// The input was read, but its values fail a check without which the work cannot go on.
    FailedCheck,
    /// The progress callback asked to stop.
    Cancelled,
}

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// A line, counted from 1.
    Line(u64),
    /// A byte offset, counted from 0.
    Byte(u64),
}

impl Error {
    /// Creates an error of the given kind, with no file or position yet.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            io_kind: None,
            path: None,
            position: None,
            message: message.to_string(),
            attachment: None,
        }))
    }

    /// Creates an error of kind [`ErrorKind::Malformed`].
    pub fn malformed(message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// Creates an error of kind [`ErrorKind::Unsupported`].
    pub fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    pub(crate) fn unsupported_dtype(message: impl Display) -> Self {
        Self::new(ErrorKind::UnsupportedDType, message)
    }

    /// Creates an error of kind [`ErrorKind::LimitExceeded`].
    pub fn limit_exceeded(message: impl Display) -> Self {
        Self::new(ErrorKind::LimitExceeded, message)
    }

    /// Creates an error of kind [`ErrorKind::InvalidArgument`].
    pub fn invalid_argument(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// Creates an error of kind [`ErrorKind::NotFound`].
    pub fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    /// Creates an error of kind [`ErrorKind::FailedCheck`].
    pub fn failed_check(message: impl Display) -> Self {
        Self::new(ErrorKind::FailedCheck, message)
    }

    pub(crate) fn caused_by(mut self, io_kind: io::ErrorKind) -> Self {
        self.0.io_kind = Some(io_kind);
        self
    }

    /// Names the file that the error concerns. If the error names a file already, that one is kept.
    #[must_use]
    pub fn with_path(mut self, path: impl AsRef<Path>) -> Self {
        self.0.path.get_or_insert_with(|| path.as_ref().to_owned());
        self
    }

    /// Names the place in the file, unless one is named already.
    #[must_use]
    pub fn with_position(mut self, position: Position) -> Self {
        self.0.position.get_or_insert(position);
        self
    }

    /// Puts `context` and a colon before the message.
    #[must_use]
    pub fn context(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Returns the broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Returns the operating system's cause, if the error came from there.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// Returns the file concerned, if there is one.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// Returns the place in the file, if it is known.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }

    /// Returns the cause in words, without file and place, and not escaped.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// For the Assay crates only, like the module `support`.
    #[doc(hidden)]
    #[must_use]
    pub fn attach(mut self, attachment: impl Any + Debug + Send + Sync + RefUnwindSafe) -> Self {
        self.0.attachment = Some(Arc::new(attachment));
        self
    }

    /// For the Assay crates only, like the module `support`.
    #[doc(hidden)]
    pub fn attachment<T: Any>(&self) -> Option<&T> {
        let attachment: &dyn Any = self.0.attachment.as_deref()?;
        attachment.downcast_ref()
    }
}

impl Display for Details {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", escape_controls(&path.to_string_lossy()))?;
        }
        if let Some(position) = self.position {
            write!(f, "{position}: ")?;
        }
        f.write_str(&escape_controls(&self.message))
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
        }
    }
}

/// An [`Error`] that travelled through a `Read` or `Write` comes back as it was.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error
            .downcast()
            .unwrap_or_else(|error| Self::new(ErrorKind::Io, &error).caused_by(error.kind()))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::new(error.io_kind().unwrap_or(io::ErrorKind::InvalidData), error)
    }
}
