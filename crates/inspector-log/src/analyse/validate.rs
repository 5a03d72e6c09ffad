//! Checks every line of some logs.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use core_tensor::escape_controls;
use core_tensor::io::{Monitor, Shard};
use serde::{Serialize, Serializer};

use super::MAX_LISTED;
use crate::model::LossCounter;
use crate::read::{Block, Fault, Input, Scan, Sink};
use crate::{Logs, Result};

/// Stands for the line of an error that concerns a whole file, and so comes last in it.
const WHOLE_FILE: u64 = u64::MAX;

/// How [`validate`] judges. By default nothing is forgiven, and warnings do not fail the logs.
#[derive(Clone, Debug, Default)]
pub struct ValidateOptions {
    require_trace: bool,
    live: bool,
    strict: bool,
    shard: Shard,
    monitor: Monitor,
}

impl ValidateOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Makes a record invalid unless it has the event traces of verbose mode.
        require_trace: bool,
        /// Forgives truncation, as in the logs of a running or killed job.
        live: bool,
        /// Lets bandwidth mismatches and dropped records fail the logs.
        strict: bool,
        /// Checks only file i of the sorted list where i mod N is K.
        shard: Shard,
        /// Receives the progress in bytes, and can cancel.
        monitor: Monitor,
    }
}

/// What [`validate`] found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ValidateReport {
    passed: bool,
    files: u64,
    records: u64,
    errors: Vec<LineError>,
    error_count: u64,
    truncated_files: u64,
    dropped_records: u64,
    bandwidth_mismatches: u64,
}

impl ValidateReport {
    getters! {
        /// Whether there is no error and, if [strict](ValidateOptions::strict), no warning.
        passed: bool,
        /// The number of files.
        files: u64,
        /// The number of valid collective and point-to-point lines.
        records: u64,
        /// The first 1000 errors, by file and line.
        errors: &[LineError],
        /// The number of all errors.
        error_count: u64,
        /// Files that end in mid-line or mid-batch, whether or not that is forgiven.
        truncated_files: u64,
        /// A warning: records that the plugin says it dropped.
        dropped_records: u64,
        /// A warning: records whose bandwidths do not follow from their size and time.
        bandwidth_mismatches: u64,
    }
}

/// The first fault of a line, or a file without records. It prints as `FILE: Line N: message`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LineError {
    #[serde(serialize_with = "serialize_lossy")]
    file: PathBuf,
    line: Option<u64>,
    message: Arc<str>,
}

impl LineError {
    getters! {
        /// The file.
        file: &Path,
        /// The line, counted from 1, or `None` for a file without records.
        line: Option<u64>,
        /// The cause, in the Python script's words where it has some.
        message: &str,
    }
}

impl Display for LineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", escape_controls(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, "Line {line}: ")?;
        }
        f.write_str(&escape_controls(&self.message))
    }
}

fn serialize_lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

/// Checks every line of `logs`, in constant memory and on all threads of the current rayon pool.
///
/// # Errors
/// A log cannot be read, or its compression is damaged. Invalid lines are in the report.
pub fn validate(logs: &Logs, options: &ValidateOptions) -> Result<ValidateReport> {
    let inputs = logs.shard(options.shard);
    let scan = Scan::new(&inputs, options.require_trace, &options.monitor);
    let total = Mutex::new(Tally::default());
    scan.for_each_input(&|index| {
        let mut file = FileCheck {
            index,
            live: options.live,
            tally: Tally::default(),
        };
        file.tally.losses = scan.read(inputs[index], &mut file)?;
        if file.tally.records == 0 {
            file.add_error(WHOLE_FILE, "No valid records found in file".into());
        }
        total
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .merge(file.tally);
        Ok(())
    })?;
    let total = total.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(total.into_report(&inputs, options.strict))
}

#[derive(Default)]
struct Tally {
    records: u64,
    bandwidth_mismatches: u64,
    error_count: u64,
    /// The first messages, by file and line.
    errors: BTreeMap<(usize, u64), Arc<str>>,
    losses: LossCounter,
}

impl Tally {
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
        ValidateReport {
            passed: self.error_count == 0 && !(strict && has_warnings),
            files: inputs.len() as u64,
            records: self.records,
            errors: errors.collect(),
            error_count: self.error_count,
            truncated_files: losses.truncated_files(),
            dropped_records: losses.dropped_records(),
            bandwidth_mismatches: self.bandwidth_mismatches,
        }
    }
}

struct FileCheck {
    index: usize,
    live: bool,
    tally: Tally,
}

impl FileCheck {
    fn add_error(&mut self, line: u64, message: Arc<str>) {
        self.tally.error_count += 1;
        self.tally.list_error((self.index, line), message);
    }
}

impl Sink for FileCheck {
    fn fault(&mut self, fault: Fault) -> Result<()> {
        if !(fault.is_truncation && self.live) {
            self.add_error(fault.line, fault.message);
        }
        Ok(())
    }

    fn blocks(&mut self, blocks: &mut [Block]) -> Result<()> {
        for block in blocks {
            self.tally.records += block.rows.len() as u64;
            self.tally.bandwidth_mismatches += count_mismatches(block);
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
