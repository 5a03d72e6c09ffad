//! The limits of a gate.

use crate::{DiffOptions, GroupBy};

/// Settings of [`gate`](crate::gate).
#[derive(Clone, Debug)]
pub struct GateOptions {
    pub(super) diff: DiffOptions,
    pub(super) min_share: f64,
    pub(super) judge_collectives: bool,
}

impl Default for GateOptions {
    fn default() -> Self {
        Self {
            diff: DiffOptions::new().min_ns(Self::DEFAULT_MIN_NS),
            min_share: Self::DEFAULT_MIN_SHARE,
            judge_collectives: false,
        }
    }
}

impl GateOptions {
    /// The default of [`min_ns`](Self::min_ns).
    #[doc(hidden)]
    pub const DEFAULT_MIN_NS: f64 = 0.0;
    /// The default of [`min_share`](Self::min_share).
    #[doc(hidden)]
    pub const DEFAULT_MIN_SHARE: f64 = 0.01;

    /// Creates options that judge kernels by name, and leave collectives unjudged.
    pub fn new() -> Self {
        Self::default()
    }

    /// The fraction of its base value by which a kernel's time may move. Default 0.05.
    #[must_use]
    pub fn threshold(mut self, fraction: f64) -> Self {
        self.diff.threshold = fraction;
        self
    }

    /// The nanoseconds by which a kernel's time may move, however short it is. Default 0.
    #[must_use]
    pub fn min_ns(mut self, nanoseconds: f64) -> Self {
        self.diff.min_ns = nanoseconds;
        self
    }

    /// With fewer calls on either side, a kernel's change is inconclusive, and counts only in the
    /// total. Default 3.
    #[must_use]
    pub fn min_calls(mut self, calls: u64) -> Self {
        self.diff.min_calls = calls;
        self
    }

    /// The fraction by which the total time may grow. The default is twice the threshold.
    #[must_use]
    pub fn total_threshold(mut self, fraction: f64) -> Self {
        self.diff.total_threshold = Some(fraction);
        self
    }

    /// A slower kernel fails the gate only if it adds this fraction of the base's total time.
    /// Default 0.01.
    #[must_use]
    pub fn min_share(mut self, fraction: f64) -> Self {
        self.min_share = fraction;
        self
    }

    /// Judges collectives like any other kernel, although their time includes waiting for other
    /// ranks.
    #[must_use]
    pub fn judge_collectives(mut self, judge_collectives: bool) -> Self {
        self.judge_collectives = judge_collectives;
        self
    }

    /// Whether rows go by name (the default) or by launch.
    #[must_use]
    pub fn group_by(mut self, group_by: GroupBy) -> Self {
        self.diff.group_by = group_by;
        self
    }

    /// Leaves out and counts dispatches that are invalid or have no name, instead of failing.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.diff.skip_invalid = skip_invalid;
        self
    }
}
