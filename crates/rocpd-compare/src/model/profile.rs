//! The processes of one run.

use std::fmt;
use std::path::PathBuf;

use core_tensor::{Error, ErrorKind};
use foldhash::HashMap;

use super::{Dispatch, Process, Runs};
use crate::Result;

/// The first dispatch to start is among this many records. Looking at it settles most comparisons
/// of two processes at once.
const EARLY_RECORDS: usize = 64;

/// The processes of one run, read from one file or many.
///
/// [Open](Self::open) a profile or [build it](Self::from_processes) from your own records, and
/// [`select`](Self::select) a part of it if you like. Then give it to [`summary`](crate::summary),
/// [`kernels`](crate::kernels), [`check`](crate::check), [`diff`](crate::diff) or
/// [`gate`](crate::gate).
///
/// Each process is there once, and has at least one dispatch or copy, or a kernel's statistics. A
/// profile may also hold [several repeats](Self::from_repeats) of a run.
#[derive(Clone, Debug)]
pub struct Profile {
    pub(crate) processes: Vec<Process>,
    pub(crate) runs: Runs,
    /// The paths that were asked for, so that a message can name them even without a process.
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl Profile {
    /// Creates a profile of these processes. Those with neither dispatches nor copies are dropped.
    ///
    /// ```
    /// use rocpd_compare::{Dispatch, Process, Profile};
    ///
    /// let (launcher, rank) = (Process::new([]), Process::new([Dispatch::new(1, "gemm", 1, 900)]));
    /// let profile = Profile::from_processes([launcher, rank])?;
    /// assert_eq!(profile.processes().len(), 1);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`ErrorKind::InvalidArgument`] if two processes have the same guid, or the same
    /// host, pid and init time.
    pub fn from_processes(processes: impl IntoIterator<Item = Process>) -> Result<Self> {
        let processes: Vec<_> = processes
            .into_iter()
            .filter(|process| !process.is_idle())
            .collect();
        refuse_repeated_process(&processes)?;
        let runs = Runs::infer(&processes);
        Ok(Self {
            processes,
            paths: Vec::new(),
            warnings: runs.warning.iter().cloned().collect(),
            runs,
        })
    }

    /// Joins several runs of one program, from which [`gate`](crate::gate) learns the noise between
    /// runs.
    ///
    /// Each profile counts as one run, regardless of when its processes ran.
    ///
    /// ```
    /// use rocpd_compare::{Dispatch, Process, Profile};
    ///
    /// let run = |end| Profile::from_processes([Process::new([Dispatch::new(1, "gemm", 1, end)])]);
    /// let repeats = Profile::from_repeats([run(980)?, run(1000)?, run(1030)?])?;
    /// assert_eq!(repeats.processes().len(), 3);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails with [`ErrorKind::InvalidArgument`] if a process is in two of the runs, and with
    /// [`ErrorKind::FailedCheck`] if a run has no kernel.
    pub fn from_repeats(repeats: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut joined = Self::from_processes([])?;
        joined.runs.are_declared = true;
        for (run, mut repeat) in repeats.into_iter().enumerate() {
            if !repeat.processes.iter().any(Process::has_kernels) {
                let message = "this repeat has no kernel dispatch";
                return Err(repeat.error(ErrorKind::FailedCheck, message).into());
            }
            if let Some(process) = repeat.process_shared_with(&joined) {
                let message = "this process is in two repeats, which would hide the noise";
                return Err(process.error(ErrorKind::InvalidArgument, message).into());
            }
            repeat
                .warnings
                .retain(|warning| Some(warning) != repeat.runs.warning.as_ref());
            joined.warnings.extend(repeat.warnings);
            joined.paths.extend(repeat.paths);
            joined.processes.extend(repeat.processes);
            joined.runs.of_process.resize(joined.processes.len(), run);
            joined.runs.count = run + 1;
        }
        Ok(joined)
    }

    /// Returns the processes, in input order.
    pub fn processes(&self) -> &[Process] {
        &self.processes
    }

    /// Returns the processes by value, for example to make a profile of some of the ranks.
    ///
    /// ```
    /// use rocpd_compare::Profile;
    ///
    /// let mut ranks = Profile::open("tests/fixtures/merged.db")?.into_processes();
    /// ranks.retain(|rank| rank.pid() == Some(101));
    /// assert_eq!(Profile::from_processes(ranks)?.dispatches().count(), 15);
    /// # Ok::<(), rocpd_compare::Error>(())
    /// ```
    pub fn into_processes(self) -> Vec<Process> {
        self.processes
    }

    /// Returns the dispatches of all processes.
    pub fn dispatches(&self) -> impl Iterator<Item = &Dispatch> {
        self.processes.iter().flat_map(Process::dispatches)
    }

    /// Returns a sentence for each thing that a user should be told, such as a file in the folder
    /// that was not read.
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

    /// A process that `other` has as well. Only the records can tell, since a CSV file names no
    /// process, and in containers every run may have the same host and pid.
    pub(crate) fn process_shared_with(&self, other: &Self) -> Option<&Process> {
        let is_shared = |process: &&Process| {
            let mut twins = other.processes.iter();
            process.has_kernels() && twins.any(|twin| have_same_records(process, twin))
        };
        self.processes.iter().find(is_shared)
    }

    /// Refuses a `kernel_stats.csv` for work on single dispatches.
    pub(crate) fn require_dispatches(&self, work: &str) -> core_tensor::Result<()> {
        match self.processes.iter().find(|p| !p.kernel_stats.is_empty()) {
            None => Ok(()),
            Some(process) => Err(process.error(
                ErrorKind::InvalidArgument,
                format_args!(
                    "{work} needs single dispatches, but a kernel_stats.csv has only totals"
                ),
            )),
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

/// Dispatches are compared by number and by a sum, since formats may list them in different orders.
fn have_same_records(one: &Process, other: &Process) -> bool {
    let sum_of_times = |process: &Process| {
        let times = process.dispatches.iter().filter_map(|d| d.span.range());
        times.fold((0_u64, 0_u64), |(starts, ends), time| {
            (starts.wrapping_add(time.start), ends.wrapping_add(time.end))
        })
    };
    let first = |process: &Process| {
        let earliest = process.dispatches.iter().take(EARLY_RECORDS);
        earliest.filter_map(Dispatch::start).min()
    };
    one.dispatches.len() == other.dispatches.len()
        && one.kernel_stats == other.kernel_stats
        && first(one) == first(other)
        && sum_of_times(one) == sum_of_times(other)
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
        if let Some((pid, init_time)) = process.birth()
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
