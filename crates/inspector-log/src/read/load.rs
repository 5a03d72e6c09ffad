//! Reading for the analyses: invalid lines stop it or are skipped, and filters apply.

use std::sync::{Arc, Mutex, PoisonError};

use core_tensor::{Error, Result};

use super::warm_up::WarmUp;
use super::{Block, Fault, FirstRecords, Input, Logs, ReadOptions, Scan, Sink};
use crate::model::{Job, LossCounter, Losses, Record, SeriesSet};

/// What reading a file finds besides its records.
pub(crate) struct Outcome {
    /// The first record, whether or not it passes the filters.
    pub(crate) first: Option<Record>,
    pub(crate) losses: LossCounter,
}

type Take<'a> = dyn FnMut(&[Block]) -> Result<()> + Send + 'a;

struct Selection<'a, 't> {
    input: &'a Input,
    options: &'a ReadOptions,
    warm_up: WarmUp,
    first: Option<Record>,
    skipped_lines: u64,
    take: &'a mut Take<'t>,
}

impl Sink for Selection<'_, '_> {
    fn accepts_cut_streams(&self) -> bool {
        self.options.skip_invalid
    }

    fn fault(&mut self, fault: Fault) -> Result<()> {
        if !fault.is_truncation && !self.options.skip_invalid {
            return Err(Error::from(fault).with_path(&self.input.path));
        }
        self.skipped_lines += u64::from(!fault.is_truncation);
        Ok(())
    }

    fn blocks(&mut self, blocks: &mut [Block]) -> Result<()> {
        for block in &mut *blocks {
            if self.first.is_none() {
                self.first = block.rows.first().map(|row| block.record(row));
            }
            self.warm_up.remove_from(block);
            self.options.filter(block);
        }
        (self.take)(blocks)
    }
}

/// Hands the chosen records of one input to `take`, in order.
pub(crate) fn read_one(
    scan: &Scan,
    input: &Input,
    options: &ReadOptions,
    take: &mut Take,
) -> Result<Outcome> {
    let mut selection = Selection {
        input,
        options,
        warm_up: WarmUp::new(options.skip_first),
        first: None,
        skipped_lines: 0,
        take,
    };
    let mut losses = scan.read(input, &mut selection)?;
    losses.skipped_lines = selection.skipped_lines;
    let first = selection.first;
    Ok(Outcome { first, losses })
}

/// Reads all inputs at once. Each is folded into a state of its own, which `finish` turns into its
/// result.
pub(crate) fn read_each<S: Default + Send, T: Send>(
    logs: &Logs,
    options: &ReadOptions,
    add: impl Fn(&mut S, &Block) -> Result<()> + Sync,
    finish: impl Fn(S) -> T + Sync,
) -> Result<(Vec<T>, Losses)> {
    options.check()?;
    let inputs = logs.inputs();
    let scan = Scan::new(&inputs, false, &options.monitor);
    let files = Mutex::new(Vec::new());
    scan.for_each_input(&|index| {
        let mut state = S::default();
        let outcome = read_one(&scan, inputs[index], options, &mut |blocks| {
            blocks.iter().try_for_each(|block| add(&mut state, block))
        })?;
        let file = (index, finish(state), outcome);
        files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(file);
        Ok(())
    })?;

    let mut files = files.into_inner().unwrap_or_else(PoisonError::into_inner);
    files.sort_unstable_by_key(|file| file.0);
    let (mut firsts, mut losses) = (FirstRecords::default(), LossCounter::default());
    let mut results = Vec::with_capacity(files.len());
    for (index, result, outcome) in files {
        firsts.add(inputs[index], outcome.first)?;
        losses.merge(outcome.losses);
        results.push(result);
    }
    Ok((results, losses.total()))
}

/// For work that keeps no records: turns [`ReadOptions::last`] into a start time, by a first pass.
pub(crate) fn resolve_last(logs: &Logs, options: &ReadOptions) -> Result<ReadOptions> {
    let Some(length_us) = options.last_us() else {
        return Ok(options.clone());
    };
    if let Some(stream) = logs.inputs().iter().find(|input| !input.is_file()) {
        let message = "finding the last part takes two passes, and a stream can be read only once";
        return Err(Error::invalid_argument(message).with_path(&stream.path));
    }
    let note_newest = |newest_us: &mut u64, block: &Block| {
        let timestamps = block.rows.iter().map(|row| row.measurement.timestamp_us);
        *newest_us = timestamps.fold(*newest_us, u64::max);
        Ok(())
    };
    let (newest_us, _) = read_each(logs, options, note_newest, |newest_us| newest_us)?;
    let newest_us = newest_us.into_iter().fold(0, u64::max);
    Ok(options.starting_at(newest_us.saturating_sub(length_us)))
}

impl Job {
    /// Reads the records of `logs` that pass the filters of `options`, on all threads of the
    /// current rayon pool.
    ///
    /// Truncated and empty files are accepted, and so is a job without records. A compressed file
    /// that is cut short needs [`skip_invalid`](ReadOptions::skip_invalid).
    ///
    /// ```
    /// use inspector_log::{Job, Logs, ReadOptions};
    ///
    /// let logs = Logs::open("tests/fixtures/jobs/healthy")?;
    /// let job = Job::read(&logs, &ReadOptions::new())?;
    /// assert_eq!((job.records(), job.processes().len()), (480, 8));
    /// assert!(job.losses().is_empty());
    /// # Ok::<(), inspector_log::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails if a log cannot be read, has damaged compression, has an invalid line that is not to
    /// be [skipped](ReadOptions::skip_invalid), or starts with the same record as another log. It
    /// also fails if an option is out of range, or if the records do not fit into memory.
    pub fn read(logs: &Logs, options: &ReadOptions) -> crate::Result<Self> {
        let (files, losses) = read_each(logs, options, add_block, SeriesSet::finish)?;
        let mut job = Self::new(files.into_iter().flatten().collect(), losses);
        if let Some(length_us) = options.last_us() {
            job.keep_last(length_us);
        }
        Ok(job)
    }
}

fn add_block(set: &mut SeriesSet, block: &Block) -> Result<()> {
    let origins = block.origins.iter().map(Arc::clone);
    let origins: Vec<_> = origins.map(|origin| set.origins.intern(origin)).collect();
    let operations = block.operations.iter().map(Arc::clone);
    let operations: Vec<_> = operations.map(|op| set.operations.intern(op)).collect();
    for row in &block.rows {
        set.try_push(
            origins[row.origin],
            operations[row.operation],
            &row.measurement,
        )?;
    }
    Ok(())
}
