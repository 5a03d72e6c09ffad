//! The processes of one run.

use std::fmt;
use std::path::PathBuf;

use core_tensor::{Error, ErrorKind};
use foldhash::HashMap;

use super::{Dispatch, Process};
use crate::Result;

/// The processes of one run, from one file or many.
///
/// Each process is there once, and has at least one dispatch or copy.
#[derive(Clone, Debug)]
pub struct Profile {
    processes: Vec<Process>,
    /// The paths that were asked for, so that a message can name them even without a process.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Profile {
    /// Gathers processes. Those with neither dispatches nor copies are dropped.
    ///
    /// # Errors
    /// [`ErrorKind::InvalidArgument`] if two have the same guid, or the same host, pid and init
    /// time.
    pub fn from_processes(processes: impl IntoIterator<Item = Process>) -> Result<Self> {
        let processes: Vec<_> = processes
            .into_iter()
            .filter(|process| !process.is_idle())
            .collect();
        refuse_repeated_process(&processes)?;
        Ok(Self {
            processes,
            paths: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// The processes, in input order.
    pub fn processes(&self) -> &[Process] {
        &self.processes
    }

    /// Takes the profile apart, for example to keep some of its ranks.
    pub fn into_processes(self) -> Vec<Process> {
        self.processes
    }

    /// The dispatches of all processes.
    pub fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.processes.iter().flat_map(Process::dispatches)
    }

    /// Sentences that a user should see, such as what a folder holds that was not read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// An error about the profile as a whole.
    pub(crate) fn error(&self, kind: ErrorKind, message: impl fmt::Display) -> Error {
        let error = Error::new(kind, message);
        match self.paths.as_slice() {
            [] => error,
            [path] => error.with_path(path),
            [path, others @ ..] => error
                .context(format_args!("with {} more", others.len()))
                .with_path(path),
        }
    }

    /// Keeps work that needs every field from passing on fields that were never read.
    pub(crate) fn require_all_fields(&self, work: &str) -> core_tensor::Result<()> {
        if self.processes.iter().any(|process| process.is_timings_only) {
            return Err(self.error(
                ErrorKind::InvalidArgument,
                format_args!("{work} needs every field, but the profile was read `timings_only`"),
            ));
        }
        Ok(())
    }
}

fn refuse_repeated_process(processes: &[Process]) -> core_tensor::Result<()> {
    let mut guids = HashMap::default();
    let mut births = HashMap::default();
    for process in processes {
        if let Some(guid) = process.guid()
            && let Some(earlier) = guids.insert(guid, process)
        {
            return Err(repeated(process, earlier, format_args!("guid {guid}")));
        }
        if let (Some(pid), Some(init_time)) = (process.pid, process.init_time)
            && let Some(earlier) = births.insert((process.host(), pid, init_time), process)
        {
            return Err(repeated(process, earlier, format_args!("pid {pid}")));
        }
    }
    Ok(())
}

fn repeated(process: &Process, earlier: &Process, identity: fmt::Arguments<'_>) -> Error {
    let place = match earlier.path() {
        Some(path) if process.path() != Some(path) => format!("also in {}", path.display()),
        _ => "there twice".to_owned(),
    };
    process.error(
        ErrorKind::InvalidArgument,
        format_args!("the same process ({identity}) is {place}, and would be counted twice"),
    )
}
