//! What can be wrong with a scene.

use std::fmt::{self, Display};

use core_tensor::{Error, escape_controls};
use serde::Serialize;

use crate::ProblemKind;

/// One kind of fault in one scene.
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
        Self {
            file,
            kind: ProblemKind::of(error).unwrap_or(ProblemKind::Unreadable),
            message,
        }
    }

    /// The scene's name in its dataset.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The kind of fault.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// The first place where the fault occurs, and the values found there.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (escape_controls(&self.file), escape_controls(&self.message));
        write!(f, "{file}: {}: {message}", self.kind)
    }
}
