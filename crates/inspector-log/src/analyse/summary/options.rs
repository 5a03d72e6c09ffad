//! How a summary groups records, and what it demands of them.

use core_tensor::{Error, Result};

use super::keys::GroupKey;
use crate::error::check_setting;

/// The grouping and the minimum bandwidth of [`Job::summary`](crate::Job::summary).
///
/// ```
/// use inspector_log::{GroupKey, Job, KeyValue, Logs, ReadOptions, SummaryOptions};
///
/// // Which communicators stay below 30 GB/s?
/// let options = SummaryOptions::new().by([GroupKey::CommName]).min_busbw_gbs(30.0);
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/slow-link")?, &ReadOptions::new())?;
/// let report = job.summary(&options)?;
/// assert!(!report.passed());
///
/// let slow = report.groups().iter().filter(|group| group.too_slow() == Some(true));
/// let names: Vec<_> = slow.filter_map(|group| group.key(GroupKey::CommName)).collect();
/// assert_eq!(names, [&KeyValue::Text("dp-1".into())]);
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SummaryOptions {
    pub(super) by: Vec<GroupKey>,
    pub(super) min_over_ranks: bool,
    pub(super) band_varying_sizes: bool,
    pub(super) min_busbw_gbs: Option<f64>,
}

impl Default for SummaryOptions {
    fn default() -> Self {
        use GroupKey::{CommType, NRanks, Nnodes, Op, Size};
        Self {
            by: vec![Op, Size, NRanks, Nnodes, CommType],
            min_over_ranks: false,
            band_varying_sizes: false,
            min_busbw_gbs: None,
        }
    }
}

impl SummaryOptions {
    /// Creates options that use all measured records, group them by the [default keys](Self::by),
    /// and demand no bandwidth.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the keys to group and sort by. With none, the whole job is one group.
    ///
    /// The default is `Op`, `Size`, `NRanks`, `Nnodes` and `CommType`.
    #[must_use]
    pub fn by(mut self, keys: impl IntoIterator<Item = GroupKey>) -> Self {
        self.by = keys.into_iter().collect();
        self
    }

    setters! {
        /// Sets whether to keep only the shortest record of each collective among its ranks. The
        /// default is `false`.
        ///
        /// That rank arrived last, so its time is the transfer without the waiting. Point-to-point
        /// records and repeated sequence numbers are then left out.
        min_over_ranks: bool,
    }

    /// Groups by [`GroupKey::SizeBand`] in place of [`GroupKey::Size`] if there would be over 30
    /// groups and that at least halves their number.
    /// [`SummaryReport::by`](crate::SummaryReport::by) tells which key was used.
    #[doc(hidden)]
    #[must_use]
    pub fn band_varying_sizes(mut self, band_varying_sizes: bool) -> Self {
        self.band_varying_sizes = band_varying_sizes;
        self
    }

    /// Fails the summary if a group's median bus bandwidth is below this many GB/s. By default
    /// there is no minimum.
    ///
    /// This finds a job that is slow from its start. It implies
    /// [`min_over_ranks`](Self::min_over_ranks), since waiting is no fault of the network.
    ///
    /// Groups without a bus bandwidth are not judged. Nor are those whose messages average under 1
    /// MiB, because latency limits them, unless there are no others.
    #[must_use]
    pub fn min_busbw_gbs(mut self, min_busbw_gbs: f64) -> Self {
        self.min_busbw_gbs = Some(min_busbw_gbs);
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        check_setting("the least bus bandwidth", self.min_busbw_gbs.unwrap_or(0.0))?;
        let mut keys = self.by.iter().enumerate();
        match keys.find(|&(place, key)| self.by[..place].contains(key)) {
            Some((_, key)) => Err(Error::invalid_argument(format_args!(
                "the key {key} is given twice"
            ))),
            None => Ok(()),
        }
    }
}
