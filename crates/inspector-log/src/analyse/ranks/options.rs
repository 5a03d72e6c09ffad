//! How much lag and silence are tolerated.

use std::time::UNIX_EPOCH;

use core_tensor::Result;

use crate::error::check_setting;

/// The thresholds of [`Job::ranks`](crate::Job::ranks).
#[derive(Clone, Debug)]
pub struct RanksOptions {
    pub(super) max_lag: f64,
    pub(super) min_later: u64,
    pub(super) min_collectives: u64,
    pub(super) max_silence: Option<f64>,
    now: Option<f64>,
}

impl Default for RanksOptions {
    fn default() -> Self {
        Self {
            max_lag: 60.0,
            min_later: 10,
            min_collectives: 10,
            max_silence: None,
            now: None,
        }
    }
}

impl RanksOptions {
    /// The defaults, which do not check for silence.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// A log ended early only if its communicator goes on for more than this many seconds. The
        /// default is 60.
        max_lag: f64,
        /// A log ended early only if its communicator goes on for at least this many collectives.
        /// The default is 10.
        min_later: u64,
        /// Ranks are missed only in communicators with this many collectives or point-to-point
        /// records, since others need not involve or log every rank. The default is 10.
        min_collectives: u64,
        /// The job is silent if its newest record is older than this many seconds.
        max_silence: f64,
        /// The present for [`max_silence`](Self::max_silence), in Unix seconds. The default is
        /// the system's clock.
        now: f64,
    }

    pub(super) fn check(&self) -> Result<()> {
        check_setting("the greatest lag", self.max_lag)?;
        check_setting("the greatest silence", self.max_silence.unwrap_or(0.0))?;
        check_setting("the present time", self.now.unwrap_or(0.0))
    }

    /// The age of the newest record in seconds, if silence is checked.
    pub(super) fn silence(&self, newest_us: u64) -> Option<f64> {
        let clock = || UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
        let now_us = (self.now.unwrap_or_else(clock) * 1e6)
            .round()
            .min(u64::MAX as f64);
        self.max_silence.map(|_| (now_us - newest_us as f64) / 1e6)
    }
}
