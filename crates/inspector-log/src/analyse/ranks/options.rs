//! How much lag and silence are tolerated.

use std::time::UNIX_EPOCH;

use core_tensor::Result;

use crate::error::check_setting;

/// The thresholds of [`Job::ranks`](crate::Job::ranks).
///
/// ```
/// use inspector_log::{Job, Logs, RanksOptions, ReadOptions};
///
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/hung")?, &ReadOptions::new())?;
/// // A hung job looks like one that has ended, unless you say that it should still be logging.
/// assert!(job.ranks(&RanksOptions::new())?.passed());
/// assert!(job.ranks(&RanksOptions::new().max_silence(300.0).now(1_780_000_900.0))?.silent());
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
    /// Creates options that look for missing ranks and for logs that end early, but not for
    /// silence.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets for how many seconds a communicator may go on after a rank's log has ended. The
        /// default is 60.
        max_lag: f64,
        /// Sets how many further collectives a communicator must complete, besides exceeding
        /// [`max_lag`](Self::max_lag), before a rank's log counts as ended early. The default is
        /// 10.
        min_later: u64,
        /// Sets how many collectives or point-to-point records a communicator needs before it is
        /// checked for missing ranks. With fewer, a rank may simply have logged nothing. The
        /// default is 10.
        min_collectives: u64,
        /// Fails the check if the newest record is older than this many seconds. By default silence
        /// is not checked.
        max_silence: f64,
        /// Sets the current time for [`max_silence`](Self::max_silence), in Unix seconds. The
        /// default is the system's clock.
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
