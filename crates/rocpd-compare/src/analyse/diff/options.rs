//! The limits of a diff.

use core_tensor::{Error, Result};

use crate::GroupBy;

/// The limits and the grouping of [`diff`](crate::diff).
///
/// ```
/// use rocpd_compare::{DiffOptions, Dispatch, Process, Profile, diff};
///
/// let run = |ns: u64| {
///     let calls = (1..=5).map(|id| Dispatch::new(id, "gemm", id * 90_000, id * 90_000 + ns));
///     Profile::from_processes([Process::new(calls)])
/// };
/// let (base, new) = (run(50_000)?, run(54_000)?); // 8% slower
/// assert!(!diff(&base, &new, &DiffOptions::new())?.passed());
/// assert!(diff(&base, &new, &DiffOptions::new().threshold(0.1))?.passed());
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DiffOptions {
    pub(in crate::analyse) threshold: f64,
    pub(in crate::analyse) min_ns: f64,
    pub(in crate::analyse) min_calls: u64,
    pub(in crate::analyse) total_threshold: Option<f64>,
    pub(in crate::analyse) group_by: GroupBy,
    pub(in crate::analyse) skip_invalid: bool,
}

impl Default for DiffOptions {
    fn default() -> Self {
        Self {
            threshold: Self::DEFAULT_THRESHOLD,
            min_ns: Self::DEFAULT_MIN_NS,
            min_calls: Self::DEFAULT_MIN_CALLS,
            total_threshold: None,
            group_by: GroupBy::Name,
            skip_invalid: false,
        }
    }
}

impl DiffOptions {
    /// The default of [`threshold`](Self::threshold).
    #[doc(hidden)]
    pub const DEFAULT_THRESHOLD: f64 = 0.05;
    /// The default of [`min_ns`](Self::min_ns).
    #[doc(hidden)]
    pub const DEFAULT_MIN_NS: f64 = 1000.0;
    /// The default of [`min_calls`](Self::min_calls).
    #[doc(hidden)]
    pub const DEFAULT_MIN_CALLS: u64 = 3;

    /// Creates options that judge each kernel by name, and do not judge the total.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the fraction of its base value by which a mean or median may move. The default is 0.05.
    #[must_use]
    pub fn threshold(mut self, fraction: f64) -> Self {
        self.threshold = fraction;
        self
    }

    /// Sets the nanoseconds by which a mean or median may move, however short the kernel is. The
    /// default is 1000.
    #[must_use]
    pub fn min_ns(mut self, nanoseconds: f64) -> Self {
        self.min_ns = nanoseconds;
        self
    }

    /// Sets how many calls a kernel needs in each run. With fewer, a change is
    /// [inconclusive](crate::Verdict::Inconclusive). The default is 3.
    #[must_use]
    pub fn min_calls(mut self, calls: u64) -> Self {
        self.min_calls = calls;
        self
    }

    /// Also fails the diff if the total time grew by more than this fraction. That catches a kernel
    /// that was replaced by a slower one, or is called more often. By default the total is not
    /// judged.
    #[must_use]
    pub fn total_threshold(mut self, fraction: f64) -> Self {
        self.total_threshold = Some(fraction);
        self
    }

    /// Sets whether kernels are told apart by name, or also by launch size. The default is
    /// [`GroupBy::Name`].
    #[must_use]
    pub fn group_by(mut self, group_by: GroupBy) -> Self {
        self.group_by = group_by;
        self
    }

    /// Sets whether to leave out and count the dispatches that are invalid or have no name. By
    /// default they are an error.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.skip_invalid = skip_invalid;
        self
    }

    pub(in crate::analyse) fn validate(&self) -> Result<()> {
        if self.group_by == GroupBy::Process {
            let message = "a diff cannot group by process, since two runs share none";
            return Err(Error::invalid_argument(message));
        }
        require_limit("threshold", self.threshold)?;
        require_limit("minimum in nanoseconds", self.min_ns)?;
        require_limit("total threshold", self.total_threshold.unwrap_or(0.0))
    }

    /// The fraction by which a gate lets the total grow.
    pub(in crate::analyse) fn total_limit(&self) -> f64 {
        self.total_threshold.unwrap_or(2.0 * self.threshold)
    }
}

pub(in crate::analyse) fn require_limit(name: &str, value: f64) -> Result<()> {
    if value.is_finite() && value >= 0.0 {
        return Ok(());
    }
    Err(Error::invalid_argument(format_args!(
        "the {name} must be finite and not negative, but is {value}"
    )))
}
