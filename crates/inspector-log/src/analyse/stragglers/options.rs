//! The thresholds of an accusation.

use core_tensor::{Error, Result};

use crate::error::check_setting;

/// The thresholds of [`Job::stragglers`](crate::Job::stragglers). The defaults have been tried
/// only on simulated jobs.
///
/// A rank is *suspect* if it reaches the least score, the least lateness and
/// [`suspect_sigma`](Self::suspect_sigma), and *late* if it also reaches
/// [`late_sigma`](Self::late_sigma). Only late ranks are reported; suspects excuse those who wait
/// for them.
#[derive(Clone, Debug)]
pub struct StragglersOptions {
    pub(super) min_instances: u64,
    pub(super) min_score: f64,
    pub(super) min_lateness_us: f64,
    pub(super) suspect_sigma: f64,
    pub(super) late_sigma: f64,
    pub(super) slow_ratio: f64,
    pub(super) min_slowdown_us: f64,
}

impl Default for StragglersOptions {
    fn default() -> Self {
        Self {
            min_instances: 20,
            min_score: 0.1,
            min_lateness_us: 50.0,
            suspect_sigma: 3.0,
            late_sigma: 5.0,
            slow_ratio: 1.25,
            min_slowdown_us: 50.0,
        }
    }
}

impl StragglersOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The instances needed to judge a rank or a link: 2 or more. The default is 20.
        min_instances: u64,
        /// The least [score](crate::LateRank::score) of a suspect. The default is 0.1.
        min_score: f64,
        /// The least mean lateness of a suspect, in microseconds. The default is 50.
        min_lateness_us: f64,
        /// The least score of a suspect, in standard errors. The default is 3.
        suspect_sigma: f64,
        /// The least score of a late rank, in standard errors. The default is 5.
        late_sigma: f64,
        /// The least ratio of a slow communicator's time to its siblings'. The default is 1.25.
        slow_ratio: f64,
        /// The least excess of that time, in microseconds. The default is 50.
        min_slowdown_us: f64,
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.min_instances < 2 {
            let message = "the least number of instances must be 2 or more";
            return Err(Error::invalid_argument(message));
        }
        check_setting("the least score", self.min_score)?;
        check_setting("the least lateness", self.min_lateness_us)?;
        check_setting("the sigma of a suspect", self.suspect_sigma)?;
        check_setting("the sigma of a late rank", self.late_sigma)?;
        check_setting("the ratio of a slow communicator", self.slow_ratio)?;
        check_setting("the least slowdown", self.min_slowdown_us)
    }
}
