//! The thresholds of an accusation.

use core_tensor::{Error, Result};

use crate::error::check_setting;

/// The thresholds of [`Job::stragglers`](crate::Job::stragglers). The defaults have been tried
/// only on simulated jobs.
///
/// A rank is *late* if it reaches the least score, the least lateness and both numbers of standard
/// errors. A process is a straggler if it is late and the others wait for it for at least
/// [`min_share`](Self::min_share) of the run, or for four times that share of an episode.
///
/// ```
/// use inspector_log::StragglersOptions;
///
/// // Name only a process for which the others wait a tenth of the run.
/// let options = StragglersOptions::new().min_share(0.1);
/// ```
#[derive(Clone, Debug)]
pub struct StragglersOptions {
    pub(super) min_share: f64,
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
            min_share: 0.04,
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

    /// Sets the least [waiting share](crate::Straggler::waiting_share) of a straggler or a slow
    /// stage. The default is 0.04.
    ///
    /// The other floors follow from it. A slow link must cost a quarter of this share of the run.
    /// Episodes must cost a sixteenth of it, or else 30 seconds.
    #[must_use]
    pub fn min_share(mut self, min_share: f64) -> Self {
        self.min_share = min_share;
        self
    }

    setters! {
        /// The instances needed to judge a rank or a link: 2 or more. The default is 20.
        min_instances: u64,
        /// The least [score](crate::LateRank::score) of a late rank. The default is 0.1.
        min_score: f64,
        /// The least mean lateness of a late rank, in microseconds. The default is 50.
        min_lateness_us: f64,
        /// A second bound on the score of a late rank, in standard errors. The higher of this
        /// and [`late_sigma`](Self::late_sigma) holds. The default is 3.
        suspect_sigma: f64,
        /// The least score of a late rank, in standard errors. The default is 5.
        late_sigma: f64,
        /// The least ratio of a slow communicator's time to its siblings'. The default is 1.25.
        slow_ratio: f64,
        /// The least excess of that time, in microseconds. The default is 50.
        min_slowdown_us: f64,
    }

    /// The least waiting share of a straggler within an episode.
    pub(super) fn min_episode_share(&self) -> f64 {
        4.0 * self.min_share
    }

    /// The instances at which a rank must be late for an episode.
    pub(super) fn min_episode_instances(&self) -> u64 {
        (self.min_instances / 4).max(2)
    }

    /// A link's cost is measured, where a straggler's is an upper bound, and so its floor is lower.
    pub(super) fn min_link_share(&self) -> f64 {
        self.min_share / 4.0
    }

    /// Whether the time that episodes cost is worth acting on, in a run of this length.
    pub(super) fn episodes_matter(&self, cost_us: f64, run_us: f64) -> bool {
        cost_us >= (self.min_share / 16.0 * run_us).min(30e6)
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.min_instances < 2 {
            let message = "the least number of instances must be 2 or more";
            return Err(Error::invalid_argument(message));
        }
        check_setting("the least share", self.min_share)?;
        check_setting("the least score", self.min_score)?;
        check_setting("the least lateness", self.min_lateness_us)?;
        check_setting("the sigma of a suspect", self.suspect_sigma)?;
        check_setting("the sigma of a late rank", self.late_sigma)?;
        check_setting("the ratio of a slow communicator", self.slow_ratio)?;
        check_setting("the least slowdown", self.min_slowdown_us)
    }
}
