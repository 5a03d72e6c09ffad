//! The settings of a cache's building.

use core_tensor::io::{Monitor, Shard};

use crate::Precision;

/// How [`build_cache`](crate::build_cache) runs.
#[derive(Clone, Debug, Default)]
pub struct CacheOptions {
    pub(super) precision: Precision,
    pub(super) shard: Shard,
    pub(super) keep_going: bool,
    pub(super) skip_existing: bool,
    pub(super) monitor: Monitor,
}

impl CacheOptions {
    /// Options that convert every input to float64, and stop at one that fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// The float type of the states.
    #[must_use]
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Builds only part K of N: of the sorted inputs, those whose place is K modulo N. An
    /// archive is one input. Name clashes are still looked for among all the files outside archives.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// Whether the other scenes are still converted when one cannot be read or is unfit. The report
    /// then lists the [failures](crate::CacheReport::failures).
    #[must_use]
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.keep_going = keep_going;
        self
    }

    /// Whether a scene is passed over if its cache file exists, so that a job which was stopped can
    /// go on. The file's content is not looked at.
    #[must_use]
    pub fn skip_existing(mut self, skip: bool) -> Self {
        self.skip_existing = skip;
        self
    }

    /// Receives the number of scenes done, and can cancel.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
