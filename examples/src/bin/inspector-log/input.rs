//! The arguments that choose logs and records.

use std::io;
use std::path::{Path, PathBuf};

use assay_examples::{progress_bar, warn};
use core_tensor::{Error, ErrorKind, Result};
use inspector_log::{
    CompareOptions, Job, Logs, Losses, RanksOptions, ReadOptions, StragglersOptions, SummaryOptions,
};

use crate::time::{parse_length, parse_time};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct Paths {
    /// Log files, folders to search for .log and .jsonl (also .gz and .zst), or - for stdin
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

impl Paths {
    pub(crate) fn logs(&self) -> Result<Logs> {
        find_logs(&self.paths)
    }
}

pub(crate) fn find_logs(paths: &[impl AsRef<Path>]) -> Result<Logs> {
    let logs = Logs::find(paths)?;
    warn(logs.warnings());
    Ok(logs)
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Choosing records")]
pub(crate) struct Filters {
    /// Leave out invalid lines instead of stopping, and read what is whole of a cut .gz or .zst
    #[arg(long)]
    skip_invalid: bool,

    /// Keep this operation, such as AllReduce or Send (repeatable)
    #[arg(long, value_name = "NAME")]
    coll: Vec<String>,

    /// Keep this communicator (repeatable)
    #[arg(long, value_name = "ID_OR_NAME")]
    comm: Vec<String>,

    /// Keep this host (repeatable)
    #[arg(long, value_name = "NAME")]
    host: Vec<String>,

    /// Keep messages of at least this size
    #[arg(long, value_name = "BYTES")]
    min_size: Option<u64>,

    /// Keep messages of at most this size
    #[arg(long, value_name = "BYTES")]
    max_size: Option<u64>,

    /// Leave out the warm-up: collectives whose coll_sn is below N
    #[arg(long, value_name = "N")]
    skip_first: Option<u64>,

    /// Keep records written at or after this time: Unix seconds, or ISO as in 2026-05-28T20:26:40Z
    /// (local time if it has no offset)
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    since: Option<f64>,

    /// Keep records written at or before this time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    until: Option<f64>,

    /// Keep this much time before the newest record, such as 90s, 10m or 2h
    #[arg(long, value_name = "LENGTH", value_parser = parse_length)]
    last: Option<f64>,
}

impl Filters {
    pub(crate) fn options(&self) -> ReadOptions {
        let options = ReadOptions::new()
            .skip_invalid(self.skip_invalid)
            .monitor(progress_bar("reading"))
            .set(self.min_size, ReadOptions::min_size)
            .set(self.max_size, ReadOptions::max_size)
            .set(self.skip_first, ReadOptions::skip_first)
            .set(self.since, ReadOptions::since)
            .set(self.until, ReadOptions::until)
            .set(self.last, ReadOptions::last);
        options
            .set(&self.coll, ReadOptions::coll)
            .set(&self.comm, ReadOptions::comm)
            .set(&self.host, ReadOptions::host)
    }

    pub(crate) fn job(&self, logs: &Logs) -> Result<Job> {
        let job = Job::read(logs, &self.options()).map_err(with_hint)?;
        warn_of(job.losses());
        Ok(job)
    }
}

/// Calls a setter for each value that a flag was given, so that defaults stay the library's.
pub(crate) trait Set: Sized {
    fn set<T>(self, values: impl IntoIterator<Item = T>, setter: fn(Self, T) -> Self) -> Self {
        values.into_iter().fold(self, setter)
    }
}

impl Set for CompareOptions {}
impl Set for RanksOptions {}
impl Set for ReadOptions {}
impl Set for StragglersOptions {}
impl Set for SummaryOptions {}

/// Names the flag that gets past an invalid line or a compressed file that is cut short.
pub(crate) fn with_hint(error: inspector_log::Error) -> Error {
    let is_cut = error.kind() == ErrorKind::Malformed
        && error.io_kind() == Some(io::ErrorKind::UnexpectedEof);
    let hinted = |hint, path| {
        let message = format!("{} (--skip-invalid {hint})", error.message());
        Error::new(error.kind(), message).with_path(path)
    };
    match (error.path(), error.position()) {
        (Some(path), Some(line)) => hinted("leaves such lines out", path).with_position(line),
        (Some(path), None) if is_cut => hinted("reads its whole lines", path),
        _ => error.into(),
    }
}

pub(crate) fn warn_of(losses: Losses) {
    if !losses.is_empty() {
        warn([losses]);
    }
}
