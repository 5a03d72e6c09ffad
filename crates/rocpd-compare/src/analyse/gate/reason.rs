//! Why a gate failed.

use std::fmt;

use core_tensor::escape_controls;
use serde::Serialize;

/// The rule by which a [`gate`](crate::gate) failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// Both sides hold the same process, so nothing was compared.
    SameProcess,
    /// The runs have different numbers of processes.
    ProcessCount,
    /// Calls that took over half of the base's time vanished, and nothing took their place.
    MissingWork,
    /// A side has nothing but collectives, which were not to be judged.
    OnlyCollectives,
    /// The sides have no judged kernel in common.
    NoCommonKernel,
    /// The total time of the judged kernels grew by more than its limit.
    Total,
    /// The total of the busiest process grew by more than its limit.
    SlowestRank,
    /// A kernel got slower, and that adds enough time to matter.
    SlowerKernel,
    /// Slower kernels that are too small to matter alone add more than the threshold together.
    SlowerKernels,
}

/// One reason why a [`gate`](crate::gate) failed. It prints as its message and its kernel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reason {
    kind: ReasonKind,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) kernel: Option<String>,
}

impl Reason {
    pub(super) fn new(kind: ReasonKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            kernel: None,
        }
    }

    /// Returns the rule that failed.
    pub fn kind(&self) -> ReasonKind {
        self.kind
    }

    /// Returns a sentence on what happened and how much it matters. It holds no text from the
    /// profiles, so it needs no escaping.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns the kernel's whole name if the kind is [`ReasonKind::SlowerKernel`].
    pub fn kernel(&self) -> Option<&str> {
        self.kernel.as_deref()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kernel {
            Some(kernel) => write!(f, "{}: {}", self.message, escape_controls(kernel)),
            None => f.write_str(&self.message),
        }
    }
}
