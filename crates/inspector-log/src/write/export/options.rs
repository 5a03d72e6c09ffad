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
    /// Gauges for the textfile collector of Prometheus. They give the verdicts of
    /// [`Job::stragglers`](crate::Job::stragglers) and [`Job::ranks`](crate::Job::ranks) and the
    /// median bandwidths, in place of the records.
    Prometheus,
}

/// The format and the content of an [`export`](crate::export).
///
/// ```
/// use inspector_log::{ExportFormat, ExportOptions, Logs, ReadOptions, export};
///
/// // The state of a running job in its last ten minutes, for Prometheus.
/// let options = ExportOptions::new()
///     .format(ExportFormat::Prometheus)
///     .read(ReadOptions::new().last(600.0));
/// let mut text = Vec::new();
/// export(&Logs::open("tests/fixtures/jobs/straggler")?, &options, &mut text)?;
/// let gauge = r#"inspector_log_straggler_waiting_ratio{host="node-b",pid="4202"} 0.1"#;
/// assert!(String::from_utf8_lossy(&text).contains(gauge));
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
    /// Creates options that write every record as CSV.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the format. The default is [`ExportFormat::Csv`].
        format: ExportFormat,
        /// Sets whether to write one row for each *instance*, which is one collective across all
        /// its ranks. By default there is one row for each record.
        ///
        /// The rows are sorted, and an instance whose ranks passed different sizes gets a row for
        /// each size. This needs CSV or Parquet, and cannot be combined with a shard.
        instances: bool,
        /// Exports only one shard of the files: shard K of N gets file i of the sorted list if i
        /// mod N is K. By default all files are exported.
        ///
        /// Duplicates are still looked for among all files, and one of several shards may be empty.
        shard: Shard,
        /// Sets the filters, the handling of invalid lines and the monitor. The default is
        /// [`ReadOptions::new`].
        read: ReadOptions,
    }

    /// Sets the thresholds for stragglers and slow links in [`ExportFormat::Prometheus`]. The
    /// default is [`StragglersOptions::new`].
    #[must_use]
    pub fn stragglers(mut self, stragglers: StragglersOptions) -> Self {
        self.stragglers = stragglers;
        self
    }

    /// Sets the thresholds for missing and silent ranks in [`ExportFormat::Prometheus`]. The
    /// default is [`RanksOptions::new`].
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

/// The counts of what an [`export`](crate::export) read, wrote and left out.
///
/// ```
/// use inspector_log::{ExportOptions, Logs, export};
///
/// // The log holds two collectives and a `Send`, which is part of no instance.
/// let logs = Logs::open("tests/fixtures/v1/v4.0.log")?;
/// let report = export(&logs, &ExportOptions::new().instances(true), std::io::sink())?;
/// assert_eq!((report.records(), report.rows(), report.left_out()), (3, 2, 1));
/// # Ok::<(), inspector_log::Error>(())
/// ```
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
        /// Returns the number of records that passed the filters.
        records: u64,
        /// Returns the number of rows that were written. For a trace these are the operations, and
        /// for Prometheus the samples.
        rows: u64,
        /// Returns how many records an export of instances left out, because they are
        /// point-to-point, have no time, or repeat a sequence number.
        left_out: u64,
        /// Returns how many events of a trace were placed by the time of logging, because the log
        /// has no kernel times.
        approximate: u64,
        /// Returns the counts of skipped lines, truncated files and dropped records.
        losses: Losses,
    }
}

impl Display for ExportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "wrote {}", words::counted(self.rows, "row"))
    }
}
