//! What an export writes, and what it reports.

use std::fmt::{self, Display};

use core_tensor::io::Shard;
use core_tensor::{Error, Result};
use serde::Serialize;

use crate::{Losses, RanksOptions, ReadOptions, StragglersOptions, words};

/// The format of an [`export`](crate::export).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ExportFormat {
    /// CSV with a header, LF line ends and six decimals.
    #[default]
    Csv,
    /// Typed columns, compressed with Snappy. Needs the feature `parquet`.
    #[cfg(feature = "parquet")]
    Parquet,
    /// Chrome's trace format, for Perfetto: one track for each process, and in it one row for each
    /// communicator and rank, or several where its operations overlap.
    Trace,
    /// Not the records but the verdicts of [`Job::stragglers`](crate::Job::stragglers) and
    /// [`Job::ranks`](crate::Job::ranks) and the bandwidths, as gauges for the textfile collector
    /// of Prometheus. It holds the records in memory.
    Prometheus,
}

/// What [`export`](crate::export) writes. The default is every record, as CSV.
#[derive(Clone, Debug, Default)]
pub struct ExportOptions {
    pub(super) format: ExportFormat,
    pub(super) instances: bool,
    pub(super) shard: Shard,
    pub(super) read: ReadOptions,
    pub(super) stragglers: StragglersOptions,
    pub(super) ranks: RanksOptions,
}

impl ExportOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// The format.
        format: ExportFormat,
        /// Writes one row for each instance of a collective and each size in it, sorted, and not
        /// one for each record. It goes with neither a trace nor a shard.
        instances: bool,
        /// Exports only file i of the sorted list where i mod N is K. Duplicates are still looked
        /// for among all files, and one of several shards may be empty.
        shard: Shard,
        /// The filters, the handling of invalid lines, and the monitor.
        read: ReadOptions,
    }

    /// Sets the thresholds for stragglers and slow links in [`ExportFormat::Prometheus`].
    #[must_use]
    pub fn stragglers(mut self, stragglers: StragglersOptions) -> Self {
        self.stragglers = stragglers;
        self
    }

    /// Sets the thresholds for missing and silent ranks in [`ExportFormat::Prometheus`].
    #[must_use]
    pub fn ranks(mut self, ranks: RanksOptions) -> Self {
        self.ranks = ranks;
        self
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.format == ExportFormat::Prometheus && (self.instances || self.shard.count() > 1) {
            let message = "Prometheus metrics describe the whole job, so they go with neither \
                           instances nor shards";
            return Err(Error::invalid_argument(message));
        }
        if self.instances && self.format == ExportFormat::Trace {
            let message = "instances make a table, not a trace; use CSV or Parquet";
            return Err(Error::invalid_argument(message));
        }
        if self.instances && self.shard.count() > 1 {
            let message = "instances cannot be exported in shards, as each spans many files";
            return Err(Error::invalid_argument(message));
        }
        self.read.check()
    }
}

/// What an [`export`](crate::export) wrote.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct ExportReport {
    pub(super) records: u64,
    pub(super) rows: u64,
    pub(super) left_out: u64,
    pub(super) approximate: u64,
    #[serde(flatten)]
    pub(super) losses: Losses,
}

impl ExportReport {
    getters! {
        /// The number of records that passed the filters.
        records: u64,
        /// The number of rows, of a trace's events without those that name its tracks, or of
        /// Prometheus samples.
        rows: u64,
        /// Records that are in no row of instances: point-to-point ones, unmeasured ones, and those
        /// with a repeated sequence number.
        left_out: u64,
        /// Events of a trace that are placed by the time of logging, for lack of kernel times.
        approximate: u64,
        /// What was skipped, cut off or dropped.
        losses: Losses,
    }
}

impl Display for ExportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {}", words::counted(self.rows, "row"))
    }
}
