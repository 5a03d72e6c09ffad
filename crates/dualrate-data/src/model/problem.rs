//! What can be wrong with a scene.

use std::fmt::{self, Display};

use core_tensor::support::words;
use core_tensor::{Error, ErrorKind, Result, escape_controls};
use serde::Serialize;

use crate::ProblemKind;

/// One kind of fault in one scene. It prints as `file: kind: message`.
///
/// [`CheckReport`](crate::CheckReport) has an example.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    file: String,
    kind: ProblemKind,
    message: String,
}

impl Problem {
    pub(crate) fn new(file: String, error: &Error) -> Self {
        let message = match error.position() {
            Some(position) => format!("{position}: {}", error.message()),
            None => error.message().to_owned(),
        };
        let broadly = match error.kind() {
            ErrorKind::FailedCheck => ProblemKind::Schema,
            _ => ProblemKind::Unreadable,
        };
        Self {
            file,
            kind: ProblemKind::of(error).unwrap_or(broadly),
            message,
        }
    }

    /// Returns the scene's name in its dataset. In a [`CacheReport`](crate::CacheReport), it is the
    /// path of the input.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Returns the kind of fault.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// Returns the first place where the fault occurs, and the values found there.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Refuses a verdict on files that were never read.
pub(crate) fn require_readable(problems: &[Problem]) -> Result<()> {
    let is_unreadable = |problem: &&Problem| problem.kind == ProblemKind::Unreadable;
    let files = problems.iter().filter(is_unreadable).map(Problem::file);
    match files.clone().count() {
        0 => Ok(()),
        count => Err(Error::malformed(format_args!(
            "{} could not be read: {}",
            words::counted(count, "file"),
            words::listed(files, count)
        ))),
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (escape_controls(&self.file), escape_controls(&self.message));
        write!(f, "{file}: {}: {message}", self.kind)
    }
}
