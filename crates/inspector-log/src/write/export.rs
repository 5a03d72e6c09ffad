//! Carries logs to query engines, trace viewers and monitoring.

mod options;

use std::io::Write;
use std::path::Path;

use core_tensor::Result;
use core_tensor::io::AtomicFile;

pub use self::options::{ExportFormat, ExportOptions, ExportReport};
use super::csv::CsvWriter;
use super::instances::{INSTANCE_COLUMNS, rows_of};
use super::table::{TableWriter, as_rows};
use super::trace::TraceWriter;
use crate::model::{Column, LossCounter, RECORD_COLUMNS};
use crate::read::{Block, FirstRecords, Scan, read_one, resolve_last};
use crate::{Job, Logs};

/// The instances that one thread formats at a time, and the number of such parts held at once.
const PART_LEN: usize = 1024;
const PARTS_AT_ONCE: usize = 64;

/// Writes the records of `logs` to `out` in the format that `options` names, and flushes it.
///
/// Records keep their input order, and are streamed in constant memory.
/// [Instances](ExportOptions::instances) and [Prometheus gauges](ExportFormat::Prometheus) describe
/// the whole job, so they hold its records in memory.
///
/// ```
/// use inspector_log::{ExportOptions, Logs, export};
///
/// let mut csv = Vec::new();
/// export(&Logs::open("tests/fixtures/v1/v4.0.log")?, &ExportOptions::new(), &mut csv)?;
/// let csv = String::from_utf8_lossy(&csv);
/// assert!(csv.starts_with("id,comm_name,rank,n_ranks,"));
/// assert!(csv.contains("\n0x1f,dp/0,1,4,2,mixed,AllReduce,"));
/// # Ok::<(), inspector_log::Error>(())
/// ```
///
/// # Errors
/// Fails if a log cannot be read, has an invalid line that is not to be skipped, or is given twice.
/// It also fails if there is no record, if the options contradict each other, or if `out` fails.
/// Part of the output may have been written by then, which [`export_to_file`] avoids.
pub fn export(
    logs: &Logs,
    options: &ExportOptions,
    mut out: impl Write + Send,
) -> crate::Result<ExportReport> {
    Ok(write_export(logs, options, &mut out)?)
}

/// Writes an [`export`] to the file at `path`, which appears only once it is whole.
///
/// ```
/// use inspector_log::{ExportFormat, ExportOptions, Logs, export_to_file};
///
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("trace.json");
/// let options = ExportOptions::new().format(ExportFormat::Trace);
/// export_to_file(&Logs::open("tests/fixtures/jobs/healthy")?, &options, &path)?;
/// assert!(std::fs::read_to_string(path)?.contains("traceEvents"));
/// # Ok::<(), inspector_log::Error>(())
/// ```
///
/// # Errors
/// Fails for the same reasons as [`export`], if the file cannot be written, and if `path` is one of
/// the logs. Whatever was at `path` is then unchanged.
pub fn export_to_file(
    logs: &Logs,
    options: &ExportOptions,
    path: impl AsRef<Path>,
) -> crate::Result<ExportReport> {
    logs.check_output(&path)?;
    let mut file = AtomicFile::create(path)?;
    let report = write_export(logs, options, &mut file)?;
    file.commit()?;
    Ok(report)
}

fn write_export(
    logs: &Logs,
    options: &ExportOptions,
    out: &mut (dyn Write + Send),
) -> Result<ExportReport> {
    options.check()?;
    let report = if options.instances {
        write_instances(logs, options, out)?
    } else if options.format == ExportFormat::Prometheus {
        write_metrics(logs, options, out)?
    } else if options.format == ExportFormat::Trace {
        let mut trace = TraceWriter::new(out);
        let report = stream_records(logs, options, &mut |blocks| trace.write(blocks))?;
        let approximate = trace.finish()?;
        ExportReport {
            approximate,
            ..report
        }
    } else {
        let mut table = table_writer(options.format, out, &RECORD_COLUMNS)?;
        let report = stream_records(logs, options, &mut |blocks| table.write(&as_rows(blocks)))?;
        table.finish()?;
        report
    };
    out.flush()?;
    Ok(report)
}

fn table_writer<'a>(
    format: ExportFormat,
    out: &'a mut (dyn Write + Send),
    columns: &'static [Column],
) -> Result<Box<dyn TableWriter + 'a>> {
    match format {
        #[cfg(feature = "parquet")]
        ExportFormat::Parquet => Ok(Box::new(super::parquet::ParquetWriter::new(out, columns)?)),
        ExportFormat::Csv | ExportFormat::Trace | ExportFormat::Prometheus => {
            Ok(Box::new(CsvWriter::new(out, columns)))
        }
    }
}

/// Hands the records to `write`, one file after another and never none at all.
fn stream_records(
    logs: &Logs,
    options: &ExportOptions,
    write: &mut (dyn FnMut(&[Block]) -> Result<()> + Send),
) -> Result<ExportReport> {
    FirstRecords::check_ahead(&logs.inputs())?;
    let (inputs, read) = (
        logs.shard(options.shard),
        resolve_last(logs, &options.read)?,
    );
    let scan = Scan::new(&inputs, false, &read.monitor);
    let (mut records, mut firsts, mut losses) =
        (0, FirstRecords::default(), LossCounter::default());
    for &input in &inputs {
        let outcome = read_one(&scan, input, &read, &mut |blocks| {
            let count: usize = blocks.iter().map(|block| block.rows.len()).sum();
            records += count as u64;
            if count == 0 { Ok(()) } else { write(blocks) }
        })?;
        // A stream could not be looked at ahead.
        firsts.add(input, outcome.first)?;
        losses.merge(outcome.losses);
    }
    if records == 0 && options.shard.count() == 1 {
        return Err(losses.total().no_records());
    }
    Ok(ExportReport {
        records,
        rows: records,
        losses: losses.total(),
        ..ExportReport::default()
    })
}

fn write_metrics(
    logs: &Logs,
    options: &ExportOptions,
    out: &mut (dyn Write + Send),
) -> Result<ExportReport> {
    let job = Job::read(logs, &options.read)?;
    Ok(ExportReport {
        records: job.records(),
        rows: super::prometheus::write(&job, &options.stragglers, &options.ranks, out)?,
        losses: job.losses(),
        ..ExportReport::default()
    })
}

fn write_instances(
    logs: &Logs,
    options: &ExportOptions,
    out: &mut (dyn Write + Send),
) -> Result<ExportReport> {
    let job = Job::read(logs, &options.read)?;
    job.require_records()?;
    let mut report = ExportReport {
        records: job.records(),
        left_out: job.records(),
        losses: job.losses(),
        ..ExportReport::default()
    };
    let mut table = table_writer(options.format, out, &INSTANCE_COLUMNS)?;
    for comm in job.comms() {
        let rows = rows_of(comm);
        report.rows += rows.len() as u64;
        report.left_out -= rows.iter().map(|row| row.count).sum::<u64>();
        let parts: Vec<_> = rows.chunks(PART_LEN).collect();
        parts
            .chunks(PARTS_AT_ONCE)
            .try_for_each(|parts| table.write(&as_rows(parts)))?;
    }
    table.finish()?;
    Ok(report)
}
