//! The reasons not to train on a scene, which errors and reports share.

use std::fmt::{self, Display};

use core_tensor::Error;
use serde::{Serialize, Serializer};

/// A reason not to train on a scene. It prints and serialises in snake case: `too_short`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The file is damaged or cannot be opened.
    Unreadable,
    /// An array is missing, or has the wrong shape or type; or a scene file's frames are
    /// misnumbered, or have other objects than its header.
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

impl ProblemKind {
    /// The error for a scene that has this problem.
    pub(crate) fn error(self, message: impl Display) -> Error {
        Error::failed_check(message).attach(self)
    }

    /// The problem behind an error, if it is about an unfit scene.
    pub(crate) fn of(error: &Error) -> Option<Self> {
        error.attachment().copied()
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
