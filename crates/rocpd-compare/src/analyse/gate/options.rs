//! The limits of a gate.

use crate::{DiffOptions, GroupBy};

/// The limits and the grouping of [`gate`](crate::gate).
///
/// ```
/// use rocpd_compare::{Dispatch, GateOptions, Process, Profile, gate};
///
/// let run = |ns: u64| {
///     let calls = (1..=5).map(|id| Dispatch::new(id, "gemm", id * 90_000, id * 90_000 + ns));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let (base, new) = (run(50_000)?, run(54_000)?); // 8% slower
/// assert!(!gate(&base, &new, &GateOptions::new())?.passed());
///
/// // On a noisy machine, allow each kernel 10%, and the total 15%.
/// let lenient = GateOptions::new().threshold(0.1).total_threshold(0.15);
/// assert!(gate(&base, &new, &lenient)?.passed());
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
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

    /// Sets the fraction of its base value by which a kernel's time may move. The default is 0.05.
    #[must_use]
    pub fn threshold(mut self, fraction: f64) -> Self {
        self.diff.threshold = fraction;
        self
    }

    /// Sets the nanoseconds by which a kernel's time may move, however short it is. The default is
    /// 0.
    #[must_use]
    pub fn min_ns(mut self, nanoseconds: f64) -> Self {
        self.diff.min_ns = nanoseconds;
        self
    }

    /// Sets how many calls a kernel needs on each side. With fewer, its change is inconclusive and
    /// counts only in the total. The default is 3.
    #[must_use]
    pub fn min_calls(mut self, calls: u64) -> Self {
        self.diff.min_calls = calls;
        self
    }

    /// Sets the fraction by which the total time may grow. The default is twice the
    /// [threshold](Self::threshold).
    #[must_use]
    pub fn total_threshold(mut self, fraction: f64) -> Self {
        self.diff.total_threshold = Some(fraction);
        self
    }

    /// Sets the fraction of the base's total time that a slower kernel must add to fail the gate.
    /// The default is 0.01.
    #[must_use]
    pub fn min_share(mut self, fraction: f64) -> Self {
        self.min_share = fraction;
        self
    }

    /// Sets whether to judge collectives like any other kernel. The default is `false`, since their
    /// time includes waiting for other ranks.
    #[must_use]
    pub fn judge_collectives(mut self, judge_collectives: bool) -> Self {
        self.judge_collectives = judge_collectives;
        self
    }

    /// Sets whether kernels are told apart by name, or also by launch size. The default is
    /// [`GroupBy::Name`].
    #[must_use]
    pub fn group_by(mut self, group_by: GroupBy) -> Self {
        self.diff.group_by = group_by;
        self
    }

    /// Sets whether to leave out and count the dispatches that are invalid or have no name. By
    /// default they are an error.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.diff.skip_invalid = skip_invalid;
        self
    }
}
