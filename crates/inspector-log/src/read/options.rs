//! Which records are read, and what happens to invalid lines.

use core_tensor::io::Monitor;
use core_tensor::{Error, Result};

use super::Block;
use crate::error::check_setting;
use crate::model::{Measurement, Origin};

/// The filters and the handling of invalid lines for [`Job::read`](crate::Job::read),
/// [`count`](crate::count) and [`export`](crate::export).
///
/// A record is kept if it passes all filters. Call [`coll`](Self::coll), [`comm`](Self::comm) or
/// [`host`](Self::host) again to allow a further name.
///
/// ```
/// use inspector_log::{Logs, ReadOptions, count};
///
/// // The four ranks of one communicator, without the first 10 of their 30 collectives.
/// let options = ReadOptions::new().comm("tp-0").skip_first(10);
/// let logs = Logs::open("tests/fixtures/jobs/healthy")?;
/// assert_eq!(count(&logs, &options)?.count(), 4 * 20);
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) skip_invalid: bool,
    colls: Vec<String>,
    comms: Vec<String>,
    hosts: Vec<String>,
    min_size: Option<u64>,
    max_size: Option<u64>,
    pub(super) skip_first: u64,
    since: Option<f64>,
    until: Option<f64>,
    last: Option<f64>,
    pub(crate) monitor: Monitor,
}

impl ReadOptions {
    /// Creates options that keep every record, and that make an invalid line an error.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets whether to leave invalid lines out, and to read the whole lines of a compressed
        /// file that is cut short. Both are counted in [`Losses`](crate::Losses). By default both
        /// are errors.
        skip_invalid: bool,
        /// Keeps only messages of at least this many bytes. By default there is no lower bound.
        min_size: u64,
        /// Keeps only messages of at most this many bytes. By default there is no upper bound.
        max_size: u64,
        /// Leaves out the collectives whose sequence number is below this, as warm-up. The default
        /// is 0.
        ///
        /// Replays of a CUDA graph repeat one sequence number. So that they are not all lost, a
        /// rank loses at most this many records of each collective.
        skip_first: u64,
        /// Keeps only the records written at or after this time, in Unix seconds. By default there
        /// is no start time.
        since: f64,
        /// Keeps only the records written at or before this time, in Unix seconds. By default there
        /// is no end time.
        until: f64,
        /// Sets a monitor, which receives the progress in bytes and can cancel. By default there is
        /// none.
        monitor: Monitor,
    }

    /// Keeps only the last `seconds` of the run, which end at the newest record that passes the
    /// other filters. By default the whole run is kept.
    ///
    /// [`count`](crate::count) and an [`export`](crate::export) of records read the logs twice for
    /// this, so they refuse a stream.
    #[must_use]
    pub fn last(mut self, seconds: f64) -> Self {
        self.last = Some(seconds);
        self
    }

    /// Keeps the operation of this name, such as `AllReduce` or `Send`. By default all operations
    /// are kept.
    #[must_use]
    pub fn coll(mut self, name: impl Into<String>) -> Self {
        self.colls.push(name.into());
        self
    }

    /// Keeps the communicators with this id or name. By default all are kept.
    #[must_use]
    pub fn comm(mut self, id_or_name: impl Into<String>) -> Self {
        self.comms.push(id_or_name.into());
        self
    }

    /// Keeps the processes of this host. By default all hosts are kept.
    #[must_use]
    pub fn host(mut self, name: impl Into<String>) -> Self {
        self.hosts.push(name.into());
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        check_setting("the start time", self.since.unwrap_or(0.0))?;
        check_setting("the end time", self.until.unwrap_or(0.0))?;
        check_setting("the length of the last part", self.last.unwrap_or(0.0))?;
        if self.until.is_some() && self.since > self.until {
            return Err(Error::invalid_argument(
                "the start time is after the end time",
            ));
        }
        if self.max_size.is_some() && self.min_size > self.max_size {
            return Err(Error::invalid_argument(
                "the least size is above the greatest",
            ));
        }
        Ok(())
    }

    pub(super) fn last_us(&self) -> Option<u64> {
        self.last.map(microseconds)
    }

    /// The same options with a start time in place of [`last`](Self::last).
    pub(super) fn starting_at(&self, start_us: u64) -> Self {
        let start = start_us as f64 / 1e6;
        Self {
            since: Some(self.since.map_or(start, |since| since.max(start))),
            last: None,
            ..self.clone()
        }
    }

    /// Removes the rows that do not pass.
    pub(super) fn filter(&self, block: &mut Block) {
        let origins: Vec<_> = block.origins.iter().map(|o| self.keeps_origin(o)).collect();
        let names = block.operations.iter().map(|operation| &operation.name);
        let operations: Vec<_> = names.map(|name| allows(&self.colls, name)).collect();
        let keeps_numbers = self.number_filter();
        block.rows.retain(|row| {
            origins[row.origin] && operations[row.operation] && keeps_numbers(&row.measurement)
        });
    }

    fn keeps_origin(&self, origin: &Origin) -> bool {
        let has_name = origin
            .comm_name
            .as_ref()
            .is_some_and(|name| self.comms.contains(name));
        (has_name || allows(&self.comms, &origin.comm)) && allows(&self.hosts, &origin.process.host)
    }

    fn number_filter(&self) -> impl Fn(&Measurement) -> bool {
        let period = self.since.map_or(0, microseconds)..=self.until.map_or(u64::MAX, microseconds);
        let sizes = self.min_size.unwrap_or(0)..=self.max_size.unwrap_or(u64::MAX);
        move |measurement| {
            sizes.contains(&measurement.size) && period.contains(&measurement.timestamp_us)
        }
    }
}

fn microseconds(seconds: f64) -> u64 {
    (seconds * 1e6).round() as u64
}

fn allows(names: &[String], name: &String) -> bool {
    names.is_empty() || names.contains(name)
}
