//! What can be wrong with a scene.

use std::fmt::{self, Display};

use core_tensor::escape_controls;
use serde::{Serialize, Serializer};

use crate::Error;

/// A reason not to train on a scene. It prints and serialises in snake case: `too_short`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The file is damaged or cannot be opened.
    Unreadable,
    /// An array is missing, or has the wrong shape or type.
    Schema,
    /// There are too few frames to draw a sample.
    TooShort,
    /// The scene has no objects.
    NoObjects,
    /// A number of the scene, or one computed from it, is not finite as float32.
    NonFinite,
    /// Two objects have one id.
    DuplicateIds,
    /// The time step is zero or negative.
    BadDt,
    /// The number of static features differs from the first scene's.
    StaticWidth,
    /// The header and the closing prompt alone exceed the token budget.
    HeaderOverBudget,
    /// A frame that can end a context does not fit beside the header.
    FrameOverBudget,
}

/// One kind of fault in one scene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    file: String,
    kind: ProblemKind,
    message: String,
}

impl Problem {
    pub(crate) fn new(file: String, error: &Error) -> Self {
        Self {
            file,
            kind: error.problem().unwrap_or(ProblemKind::Unreadable),
            message: error.detail(),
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

impl Display for ProblemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unreadable => "unreadable",
            Self::Schema => "schema",
            Self::TooShort => "too_short",
            Self::NoObjects => "no_objects",
            Self::NonFinite => "non_finite",
            Self::DuplicateIds => "duplicate_ids",
            Self::BadDt => "bad_dt",
            Self::StaticWidth => "static_width",
            Self::HeaderOverBudget => "header_over_budget",
            Self::FrameOverBudget => "frame_over_budget",
        })
    }
}

impl Serialize for ProblemKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
