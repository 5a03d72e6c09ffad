//! The other files of a stem: what they add to a CSV trace, and whether they are of the same run.

use std::fs::File;
use std::io::{BufRead, BufReader};

use core_tensor::io::{TextReader, Tracker};
use core_tensor::support::in_file;
use core_tensor::{Error, ErrorKind, Result};

use super::file::{Content, Reading};
use super::file_names::Kind;
use super::inputs::{Input, Stem};
use super::options::ReadOptions;
use super::{csv, json};
use crate::model::Counter;
use crate::{Format, Process};

/// Adds the GPUs' names, the copies and the counters. The kernels' timings do not depend on these,
/// so a file that cannot be read gives only a warning.
pub(super) fn add(
    content: &mut Content,
    stem: &Stem,
    options: &ReadOptions,
    tracker: &Tracker,
) -> Result<Vec<String>> {
    let ([process], Format::Csv | Format::CounterCsv) =
        (&mut content.processes[..], content.format)
    else {
        return Ok(Vec::new());
    };
    let mut outcomes = Vec::new();
    if let Some(file) = stem.files(Kind::Agents).next() {
        outcomes.push(read(file, csv::agent_names).map(|names| process.gpu_names = names));
    }
    if let Some(file) = stem.files(Kind::Copies).next() {
        outcomes.push(read(file, csv::copies).map(|copies| process.copies = Some(copies)));
    }
    if let Some(file) = stem.files(Kind::Counters).next()
        && options.counters
        && content.format == Format::Csv
    {
        let reading = Reading::new(options, tracker, Some(0));
        outcomes
            .push(counters(process, file, &reading).map(|counters| process.counters = counters));
    }
    let warning = |error: Error| match error.kind() {
        ErrorKind::Cancelled => Err(error),
        _ => Ok(format!("passed over {error}")),
    };
    outcomes
        .into_iter()
        .filter_map(Result::err)
        .map(warning)
        .collect()
}

/// Whether a JSON or a kernel trace may hold other processes than these, by the start of the file.
/// Modification times would not tell, since copies lose them.
pub(super) fn may_be_another_run<'a>(
    file: &Input,
    kind: Kind,
    mut processes: impl Iterator<Item = &'a Process>,
) -> Result<bool> {
    if kind == Kind::Json {
        let birth = read(file, |source| json::first_birth(source))?;
        return Ok(birth.is_none() || !processes.any(|process| process.birth() == birth));
    }
    let mut ranges = processes.filter_map(Process::time_range);
    let start = read(file, csv::first_start)?;
    Ok(start.is_some_and(|start| !ranges.any(|range| (range.start..=range.end).contains(&start))))
}

fn read<T>(file: &Input, table: impl FnOnce(&mut dyn BufRead) -> Result<T>) -> Result<T> {
    in_file(&file.path, || {
        table(&mut BufReader::new(TextReader::new(File::open(
            &file.path,
        )?)?))
    })
}

/// Dispatch ids repeat in every run, so the times must show that both files are of one.
fn counters(traced: &Process, file: &Input, reading: &Reading<'_>) -> Result<Vec<Counter>> {
    let overlaps = |counted: &Process| {
        let times = traced.time_range().zip(counted.time_range());
        times.is_some_and(|(one, other)| one.start <= other.end && other.start <= one.end)
    };
    let counted = reading
        .file(&file.path)?
        .processes
        .into_iter()
        .find(overlaps);
    counted.map(|process| process.counters).ok_or_else(|| {
        Error::malformed("its dispatches do not overlap in time with the kernel trace's")
            .with_path(&file.path)
    })
}
