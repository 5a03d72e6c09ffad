//! The settings of the readers.

use core_tensor::io::Monitor;

/// How to read profiles.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) timings_only: bool,
    pub(super) monitor: Monitor,
}

impl ReadOptions {
    /// Reads every field, and reports no progress.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets the reader leave out all of a dispatch but its id, name and times, which is
    /// several times as fast on a database.
    ///
    /// That is enough for [`summary`](crate::summary) and [`diff`](crate::diff) unless they group
    /// by launch. Work that needs more refuses such a profile.
    #[must_use]
    pub fn timings_only(mut self, timings_only: bool) -> Self {
        self.timings_only = timings_only;
        self
    }

    /// Receives progress in bytes of input, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
