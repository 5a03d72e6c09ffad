//! The settings of the readers.

use core_tensor::io::Monitor;

/// The settings of [`Profile::open_all`](crate::Profile::open_all) and the other readers.
///
/// ```
/// use rocpd_compare::{Profile, ReadOptions, SummaryOptions, summary};
///
/// // A summary by name needs only the names, times and GPUs.
/// let options = ReadOptions::new().timings_only(true);
/// let profile = Profile::open_all(["tests/fixtures/results.db"], &options)?;
/// assert_eq!(summary(&profile, &SummaryOptions::new())?.kernels().len(), 5);
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) timings_only: bool,
    pub(super) counters: bool,
    pub(super) monitor: Monitor,
}

impl ReadOptions {
    /// Creates options that read every field of a dispatch but no counter values, and that report
    /// no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether the reader may skip everything of a dispatch except its id, name, times and
    /// GPU. That is several times as fast on a database. The default is `false`.
    ///
    /// It is enough for [`summary`](crate::summary), [`diff`](crate::diff) and
    /// [`gate`](crate::gate), unless they group by launch or kernels are renamed. A function that
    /// needs more returns an error for such a profile.
    #[must_use]
    pub fn timings_only(mut self, timings_only: bool) -> Self {
        self.timings_only = timings_only;
        self
    }

    /// Sets whether to read the values of hardware counters, which [`summary`](crate::summary) then
    /// gives for each kernel. The default is `false`, since they can be many times as large as the
    /// rest of a database.
    #[must_use]
    pub fn counters(mut self, counters: bool) -> Self {
        self.counters = counters;
        self
    }

    /// Sets a monitor, which receives the progress in bytes of input and can cancel. By default
    /// there is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
