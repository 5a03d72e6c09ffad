//! The thresholds of an accusation.

use core_tensor::{Error, Result};

use crate::error::check_setting;

/// The thresholds of [`Job::stragglers`](crate::Job::stragglers). The defaults have been tried only
/// on simulated jobs.
///
/// A rank is *late* if it reaches [`min_score`](Self::min_score),
/// [`min_lateness_us`](Self::min_lateness_us) and [`late_sigma`](Self::late_sigma). A process is a
/// *straggler* if it is late and the others wait for it for at least [`min_share`](Self::min_share)
/// of the run, or for four times that share of an [episode](crate::Episode).
///
/// ```
/// use inspector_log::{Job, Logs, ReadOptions, StragglersOptions};
///
/// // In this job, the others wait a tenth of the run for one process.
/// let job = Job::read(&Logs::open("tests/fixtures/jobs/straggler")?, &ReadOptions::new())?;
/// assert!(!job.stragglers(&StragglersOptions::new())?.passed());
/// assert!(job.stragglers(&StragglersOptions::new().min_share(0.2))?.passed());
/// # Ok::<(), inspector_log::Error>(())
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
    /// Creates options that name a process if the others wait 4% of the run for it, and a link if
    /// it costs 1% of the run.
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
        /// Sets in how many collectives a rank or a link must take part to be judged. It must be 2
        /// or more, and the default is 20.
        min_instances: u64,
        /// Sets the lowest [score](crate::LateRank::score) of a late rank. The default is 0.1.
        min_score: f64,
        /// Sets the lowest mean lateness of a late rank, in microseconds. The default is 50.
        min_lateness_us: f64,
        /// Sets a second bound like [`late_sigma`](Self::late_sigma). The higher of the two
        /// applies, so this matters only if you raise it above that one or lower that one below it.
        /// The default is 3.
        suspect_sigma: f64,
        /// Sets by how many standard errors a late rank's score must lie above 0. The default is 5.
        late_sigma: f64,
        /// Sets how many times as long as those of its [siblings](crate::SlowCommunicator) a slow
        /// communicator's transfers must take. The default is 1.25.
        slow_ratio: f64,
        /// Sets how many microseconds longer than its siblings' a slow communicator's transfers
        /// must take. The default is 50.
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
