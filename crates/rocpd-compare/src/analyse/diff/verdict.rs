//! The rule that tells a change from noise.

use std::fmt;

use serde::Serialize;

use super::change::{Change, Changes};
use super::options::DiffOptions;

/// What became of a kernel between two runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its mean or its median rose by more than the limit. A gate also looks at paired calls and at
    /// the slowest rank.
    Slower,
    /// Nothing rose by more than its limit, and something fell by more.
    Faster,
    /// Everything stayed within its limit.
    Same,
    /// It would be slower or faster, but a run has too few calls of it. A gate also gives this
    /// verdict if only some calls got slower and a collective ran beside them.
    Inconclusive,
    /// Only the new run has it.
    Added,
    /// Only the base run has it.
    Removed,
}

impl Verdict {
    /// Every verdict, in the order of the report's `counts`.
    pub const ALL: &[Self] = &[
        Self::Slower,
        Self::Faster,
        Self::Same,
        Self::Inconclusive,
        Self::Added,
        Self::Removed,
    ];

    pub(in crate::analyse) fn of(
        changes: &Changes,
        fewest_calls: u64,
        options: &DiffOptions,
    ) -> Self {
        let verdict = if changes.all().into_iter().flatten().any(Change::rose) {
            Self::Slower
        } else if changes.all().into_iter().flatten().any(Change::fell) {
            Self::Faster
        } else {
            return Self::Same;
        };
        if fewest_calls < options.min_calls {
            Self::Inconclusive
        } else {
            verdict
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // serde's `Serializer` for formatters prints a variant's JSON name.
        self.serialize(f)
    }
}
