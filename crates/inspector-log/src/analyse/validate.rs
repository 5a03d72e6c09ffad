//! Checks every line of some logs.

mod report;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use core_tensor::io::{Monitor, Shard};
use core_tensor::{Error, ErrorKind, Result};

pub use self::report::{LineError, ValidateReport};
use super::MAX_LISTED;
use crate::Logs;
use crate::model::LossCounter;
use crate::read::{Block, Fault, Input, Scan, Sink};

/// Stands for the line of an error that concerns a whole file, and so comes last in it.
const WHOLE_FILE: u64 = u64::MAX;

/// The settings of [`validate`].
///
/// ```
/// use inspector_log::{Logs, ValidateOptions, validate};
///
/// // The plugin dropped records from this log, which only a strict check holds against it.
/// let logs = Logs::open("tests/fixtures/v1/v4.1.log")?;
/// assert!(validate(&logs, &ValidateOptions::new())?.passed());
/// assert!(!validate(&logs, &ValidateOptions::new().strict(true))?.passed());
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ValidateOptions {
    require_trace: bool,
    live: bool,
    strict: bool,
    shard: Shard,
    monitor: Monitor,
}

impl ValidateOptions {
    /// Creates options that check every file, fail on truncation, and do not fail on warnings.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets whether a record is invalid without the event traces of verbose mode. The default
        /// is `false`.
        require_trace: bool,
        /// Sets whether a file may be cut off, as those of a running or killed job are. The default
        /// is `false`.
        live: bool,
        /// Sets whether bandwidth mismatches and dropped records fail the logs. By default they are
        /// only counted.
        strict: bool,
        /// Checks only one shard of the files: shard K of N gets file i of the sorted list if i mod
        /// N is K. By default all files are checked.
        shard: Shard,
        /// Sets a monitor, which receives the progress in bytes and can cancel. By default there is
        /// none.
        monitor: Monitor,
    }
}

/// Checks every line of `logs`, in constant memory and on all threads of the current rayon pool.
///
/// Invalid lines are listed in the report. So is a log that cannot be read or whose compression is
/// damaged; [`ValidateReport::require_readable`] turns that into an error.
///
/// ```
/// use inspector_log::{Logs, ValidateOptions, validate};
///
/// let logs = Logs::open("tests/fixtures/jobs/healthy")?;
/// let report = validate(&logs, &ValidateOptions::new())?;
/// assert_eq!(report.to_string(), "PASSED: 480 valid records in 2 files, 0 errors");
/// # Ok::<(), inspector_log::Error>(())
/// ```
///
/// # Errors
/// Fails if none of the logs can be read, or if the monitor cancels.
pub fn validate(logs: &Logs, options: &ValidateOptions) -> crate::Result<ValidateReport> {
    let inputs = logs.shard(options.shard);
    let scan = Scan::new(&inputs, options.require_trace, &options.monitor);
    let total = Mutex::new(Counts::default());
    scan.for_each_input(&|index| {
        let mut file = FileCheck {
            index,
            live: options.live,
            counts: Counts::default(),
        };
        let outcome = scan.read(inputs[index], &mut file);
        file.finish(outcome)?;
        total
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .merge(file.counts);
        Ok(())
    })?;
    let mut total = total.into_inner().unwrap_or_else(PoisonError::into_inner);
    if total.unreadable.len() == inputs.len()
        && let Some((_, error)) = total.unreadable.pop_first()
    {
        return Err(error.into());
    }
    Ok(total.into_report(&inputs, options.strict))
}

#[derive(Default)]
struct Counts {
    records: u64,
    bandwidth_mismatches: u64,
    error_count: u64,
    /// The first messages, by file and line.
    errors: BTreeMap<(usize, u64), Arc<str>>,
    /// Why files could not be read, by file.
    unreadable: BTreeMap<usize, Error>,
    losses: LossCounter,
}

impl Counts {
    fn list_error(&mut self, place: (usize, u64), message: Arc<str>) {
        self.errors.insert(place, message);
        if self.errors.len() > MAX_LISTED {
            self.errors.pop_last();
        }
    }

    fn merge(&mut self, other: Self) {
        self.records += other.records;
        self.bandwidth_mismatches += other.bandwidth_mismatches;
        self.error_count += other.error_count;
        self.unreadable.extend(other.unreadable);
        self.losses.merge(other.losses);
        for (place, message) in other.errors {
            self.list_error(place, message);
        }
    }

    fn into_report(self, inputs: &[&Input], strict: bool) -> ValidateReport {
        let losses = self.losses.total();
        let has_warnings = self.bandwidth_mismatches > 0 || losses.dropped_records() > 0;
        let errors = self
            .errors
            .into_iter()
            .map(|((index, line), message)| LineError {
                file: inputs[index].path.clone(),
                line: (line != WHOLE_FILE).then_some(line),
                message,
            });
        let first_unreadable = self.unreadable.first_key_value().map(|(&index, error)| {
            let cause = LineError {
                file: inputs[index].path.clone(),
                line: None,
                message: error.message().into(),
            };
            (error.kind(), cause)
        });
        ValidateReport {
            passed: self.error_count == 0 && !(strict && has_warnings),
            files: inputs.len() as u64,
            records: self.records,
            errors: errors.collect(),
            error_count: self.error_count,
            truncated_files: losses.truncated_files(),
            dropped_records: losses.dropped_records(),
            bandwidth_mismatches: self.bandwidth_mismatches,
            unreadable_files: self.unreadable.len() as u64,
            first_unreadable,
        }
    }
}

struct FileCheck {
    index: usize,
    live: bool,
    counts: Counts,
}

impl FileCheck {
    fn finish(&mut self, outcome: Result<LossCounter>) -> Result<()> {
        match outcome {
            Ok(losses) => {
                self.counts.losses = losses;
                if self.counts.records == 0 {
                    self.add_error(WHOLE_FILE, "No valid records found in file".into());
                }
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => {
                self.add_error(WHOLE_FILE, error.message().into());
                self.counts.unreadable.insert(self.index, error);
            }
        }
        Ok(())
    }

    fn add_error(&mut self, line: u64, message: Arc<str>) {
        self.counts.error_count += 1;
        self.counts.list_error((self.index, line), message);
    }
}

impl Sink for FileCheck {
    fn accepts_cut_streams(&self) -> bool {
        self.live
    }

    fn fault(&mut self, fault: Fault) -> Result<()> {
        if !(fault.is_truncation && self.live) {
            self.add_error(fault.line, fault.message);
        }
        Ok(())
    }

    fn blocks(&mut self, blocks: &mut [Block]) -> Result<()> {
        for block in blocks {
            self.counts.records += block.rows.len() as u64;
            self.counts.bandwidth_mismatches += count_mismatches(block);
        }
        Ok(())
    }
}

fn count_mismatches(block: &Block) -> u64 {
    // The plugin prints six decimals.
    let differs = |logged: f64, exact: f64| (logged - exact).abs() > 1e-6 + 1e-6 * exact;
    let mismatches = block.rows.iter().filter(|row| {
        let (logged, n_ranks) = (&row.measurement, block.origins[row.origin].n_ranks);
        block.operations[row.operation]
            .bandwidths(logged.size, logged.time_us, n_ranks)
            .is_some_and(|[algobw, busbw]| {
                differs(logged.algobw_gbs, algobw) || differs(logged.busbw_gbs, busbw)
            })
    });
    mismatches.count() as u64
}
