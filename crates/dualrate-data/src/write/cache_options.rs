//! The settings of a cache's building.

use core_tensor::io::{Monitor, Shard};

use crate::Precision;

/// The settings of [`build_cache`](crate::build_cache).
///
/// ```
/// use dualrate_data::{CacheOptions, Precision, build_cache};
///
/// # let scratch = tempfile::tempdir()?;
/// # let out = scratch.path().join("cache");
/// let scenes = ["tests/fixtures/scene.jsonl"];
/// let options = CacheOptions::new().precision(Precision::F32).skip_existing(true);
/// assert_eq!(build_cache(scenes, &out, &options)?.scenes(), 1);
/// assert_eq!(build_cache(scenes, &out, &options)?.skipped(), 1);
/// # Ok::<(), dualrate_data::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CacheOptions {
    pub(super) precision: Precision,
    pub(super) shard: Shard,
    pub(super) keep_going: bool,
    pub(super) skip_existing: bool,
    pub(super) monitor: Monitor,
}

impl CacheOptions {
    /// Creates options that convert every input to float64, and stop at the first that fails.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the float type in which the states are stored. The default is [`Precision::F64`].
    #[must_use]
    pub fn precision(mut self, precision: Precision) -> Self {
        self.precision = precision;
        self
    }

    /// Converts only part K of N, for one job of an array: input i of the sorted inputs belongs to
    /// part i mod N. By default every input is converted.
    ///
    /// An archive counts as one input. Name clashes are still looked for among all the files
    /// outside archives.
    #[must_use]
    pub fn shard(mut self, shard: Shard) -> Self {
        self.shard = shard;
        self
    }

    /// Sets whether the other scenes are still converted when one cannot be read or is unfit. The
    /// report then lists the [failures](crate::CacheReport::failures). The default is `false`.
    #[must_use]
    pub fn keep_going(mut self, keep_going: bool) -> Self {
        self.keep_going = keep_going;
        self
    }

    /// Sets whether a scene is skipped if its cache file exists, so that a job that was stopped can
    /// continue. The file's content is not checked. The default is `false`.
    #[must_use]
    pub fn skip_existing(mut self, skip: bool) -> Self {
        self.skip_existing = skip;
        self
    }

    /// Sets a callback that receives the number of scenes converted, and can cancel. By default
    /// there is none.
    #[must_use]
    pub fn monitor(mut self, monitor: Monitor) -> Self {
        self.monitor = monitor;
        self
    }
}
