//! The settings of a comparison of files.

use crate::Tolerance;
use crate::io::Monitor;

/// How [`diff`](crate::diff()) pairs and judges tensors.
///
/// Prefixes are stripped first. In a pattern `*` stands for any text, and the rest must match the
/// whole of the stripped name.
#[derive(Clone, Debug, Default)]
pub struct DiffOptions {
    pub(super) tolerance: Tolerance,
    pub(super) actual_prefix: String,
    pub(super) expected_prefix: String,
    pub(super) selected: Vec<String>,
    pub(super) excluded: Vec<String>,
    pub(super) monitor: Monitor,
}

impl DiffOptions {
    /// Every tensor, under [`Tolerance::new`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets when two tensors count as the same.
    #[must_use]
    pub fn tolerance(mut self, tolerance: Tolerance) -> Self {
        self.tolerance = tolerance;
        self
    }

    /// Takes a prefix such as `module.` off the actual names that have it.
    #[must_use]
    pub fn strip_actual_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.actual_prefix = prefix.into();
        self
    }

    /// Takes a prefix off the expected names that have it.
    #[must_use]
    pub fn strip_expected_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.expected_prefix = prefix.into();
        self
    }

    /// Compares only the names that match this or another selected pattern.
    #[must_use]
    pub fn select(mut self, pattern: impl Into<String>) -> Self {
        self.selected.push(pattern.into());
        self
    }

    /// Leaves out the names that match, even if they are selected.
    #[must_use]
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.excluded.push(pattern.into());
        self
    }

    /// Reports progress in bytes of the expected tensors.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
