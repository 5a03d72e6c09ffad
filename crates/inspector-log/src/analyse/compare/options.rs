//! When a difference between two runs is a change.

use core_tensor::Result;

use crate::error::check_setting;

/// The thresholds above which [`compare`](crate::compare) counts a difference as a change.
///
/// ```
/// use inspector_log::{CompareOptions, Job, Logs, ReadOptions, compare};
///
/// let base = Job::read(&Logs::open("tests/fixtures/jobs/healthy")?, &ReadOptions::new())?;
/// let new = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
/// assert!(!compare(&base, &new, &CompareOptions::new())?.passed());
///
/// // No group adds a tenth to the run.
/// assert!(compare(&base, &new, &CompareOptions::new().min_share(0.1))?.passed());
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct CompareOptions {
    pub(super) threshold: f64,
    pub(super) min_difference_us: f64,
    pub(super) min_records: u64,
    min_share: Option<f64>,
}

impl Default for CompareOptions {
    fn default() -> Self {
        Self {
            threshold: 0.1,
            min_difference_us: 5.0,
            min_records: 20,
            min_share: None,
        }
    }
}

impl CompareOptions {
    /// Creates options under which a median must move by 10% and by 5 µs, in a group with 20
    /// records in each run.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the fraction by which one run's time must exceed the other's. The default is 0.1.
        threshold: f64,
        /// Sets the microseconds by which the two times must differ. The default is 5.
        min_difference_us: f64,
        /// Sets how many measured records a group needs in each run to be compared. The default is
        /// 20.
        min_records: u64,
    }

    /// Sets the share of the new run's length that a change must amount to. The default is a fifth
    /// of the [`threshold`](Self::threshold), and so 0.02.
    ///
    /// Waiting differs from run to run, and transfers hardly do. A change in the transfers
    /// therefore needs only a quarter of this share.
    #[must_use]
    pub fn min_share(mut self, min_share: f64) -> Self {
        self.min_share = Some(min_share);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        check_setting("the threshold", self.threshold)?;
        check_setting("the least difference", self.min_difference_us)?;
        check_setting("the least share", self.min_share.unwrap_or(0.0))
    }

    /// The least share of the run for a change in the transfers, or else in the waiting.
    pub(super) fn least_share(&self, is_in_transfers: bool) -> f64 {
        let share = self.min_share.unwrap_or(self.threshold / 5.0);
        if is_in_transfers { share / 4.0 } else { share }
    }

    /// Whether one time exceeds another by both thresholds.
    pub(super) fn exceeds(&self, one_us: f64, other_us: f64) -> bool {
        one_us / other_us > 1.0 + self.threshold && one_us - other_us >= self.min_difference_us
    }
}
