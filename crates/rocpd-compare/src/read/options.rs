//! The settings of the readers.

use core_tensor::io::Monitor;

/// How to read profiles.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) timings_only: bool,
    pub(super) counters: bool,
    pub(super) monitor: Monitor,
}

impl ReadOptions {
    /// Reads every field of a dispatch, but no counter values, and reports no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the reader leave out all of a dispatch but its id, name, times and GPU, which is
    /// several times as fast on a database.
    ///
    /// That is enough for [`summary`](crate::summary), [`diff`](crate::diff) and
    /// [`gate`](crate::gate), unless they group by launch or kernels are renamed. Work
    /// that needs more refuses such a profile.
    #[must_use]
    pub fn timings_only(mut self, timings_only: bool) -> Self {
        self.timings_only = timings_only;
        self
    }

    /// Also reads the values of hardware counters, which [`summary`](crate::summary) then gives for
    /// each kernel. They can be many times as large as the rest of a database.
    #[must_use]
    pub fn counters(mut self, counters: bool) -> Self {
        self.counters = counters;
        self
    }

    /// Receives progress in bytes of input, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
