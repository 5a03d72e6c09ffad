//! One fault that a check found.

use std::fmt;

use core_tensor::escape_controls;
use serde::Serialize;

use super::field::Mismatch;

/// What is wrong with a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FindingKind {
    /// Only the left side has this dispatch id.
    OnlyLeft,
    /// Only the right side has this dispatch id.
    OnlyRight,
    /// A record repeats the id of an earlier one. Only the first is compared.
    Duplicate,
    /// A dispatch or copy has a [`Flaw`](crate::Flaw). Its other fields are still compared.
    Invalid,
    /// A dispatch [refers to something absent](crate::Dispatch::is_dangling). It is still compared.
    Dangling,
    /// The two sides give a dispatch different starts or ends.
    TimeMismatch,
    /// The two sides differ in another field of a dispatch.
    FieldMismatch,
    /// A copy of the left side has no equal on the right.
    CopiesOnlyLeft,
    /// A copy of the right side has no equal on the left.
    CopiesOnlyRight,
}

/// One of the two profiles of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Side {
    /// The first argument of [`check`](crate::check).
    Left,
    /// The second argument of [`check`](crate::check).
    Right,
}

/// One fault that [`check`](crate::check) found, and where.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub(super) kind: FindingKind,
    pub(super) host: Option<String>,
    pub(super) pid: Option<u64>,
    pub(super) dispatch_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) side: Option<Side>,
    #[serde(flatten)]
    pub(super) mismatch: Option<Mismatch>,
    /// The whole finding in words.
    pub(super) message: String,
}

impl FindingKind {
    /// Every kind, in the order of the report's `counts`.
    pub const ALL: &[Self] = &[
        Self::OnlyLeft,
        Self::OnlyRight,
        Self::Duplicate,
        Self::Invalid,
        Self::Dangling,
        Self::TimeMismatch,
        Self::FieldMismatch,
        Self::CopiesOnlyLeft,
        Self::CopiesOnlyRight,
    ];
}

impl Finding {
    /// Returns what is wrong.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// Returns the process's machine, if either side names it.
    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// Returns the process's id, if either side gives it.
    pub fn pid(&self) -> Option<u64> {
        self.pid
    }

    /// Returns the dispatch's id, or `None` for a copy.
    pub fn dispatch_id(&self) -> Option<u64> {
        self.dispatch_id
    }

    /// Returns the side that has the record, or `None` for a mismatch.
    pub fn side(&self) -> Option<Side> {
        self.side
    }

    /// Returns the field and its two values, for a time or field mismatch.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.mismatch.as_ref()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape_controls(&self.message))
    }
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
