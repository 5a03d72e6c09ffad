//! One profiled process.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use core_tensor::{Error, ErrorKind, Position};

use super::{Counter, Dispatch, Format, KernelStats, Label, MemoryCopy, Segments};

/// The records of one profiled process, such as one rank of a job.
///
/// ```
/// use rocpd_compare::{Format, Profile};
///
/// let profile = Profile::open("tests/fixtures/merged.db")?;
/// let rank = &profile.processes()[1];
/// assert_eq!((rank.host(), rank.pid()), (Some("node01"), Some(101)));
/// assert_eq!((rank.dispatches().len(), rank.format()), (15, Some(Format::Database)));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Process {
    pub(crate) guid: Option<String>,
    pub(crate) host: Option<String>,
    pub(crate) pid: Option<u64>,
    pub(crate) init_time: Option<u64>,
    pub(crate) end_time: Option<u64>,
    pub(crate) dispatches: Vec<Dispatch>,
    /// What a `kernel_stats.csv` has in place of dispatches.
    pub(crate) kernel_stats: Vec<KernelStats>,
    pub(crate) copies: Option<Vec<MemoryCopy>>,
    pub(crate) counters: Vec<Counter>,
    /// Each GPU's architecture, such as `gfx942`, by its number.
    pub(crate) gpu_names: BTreeMap<u64, String>,
    /// Those of each kernel id's first dispatch, if the dispatches were read without them.
    pub(crate) first_segments: BTreeMap<u64, Segments>,
    pub(crate) path: Option<PathBuf>,
    pub(crate) format: Option<Format>,
    /// Only ids, names and times were asked for when it was read.
    pub(crate) is_timings_only: bool,
}

impl Process {
    /// Creates a process from dispatches, which you made yourself or took from another process.
    ///
    /// ```
    /// use rocpd_compare::{Dispatch, Process};
    ///
    /// let process = Process::new([Dispatch::new(1, "gemm", 1000, 1600)]).with_pid(4100);
    /// assert_eq!((process.dispatches().len(), process.pid()), (1, Some(4100)));
    /// ```
    pub fn new(dispatches: impl IntoIterator<Item = Dispatch>) -> Self {
        Self {
            dispatches: dispatches.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Sets the memory copies. By default they are unknown, so that a [`check`](crate::check) does
    /// not compare them.
    #[must_use]
    pub fn with_copies(mut self, copies: impl IntoIterator<Item = MemoryCopy>) -> Self {
        self.copies = Some(copies.into_iter().collect());
        self
    }

    /// Sets the unique id of the process. By default it has none.
    #[must_use]
    pub fn with_guid(mut self, guid: impl Into<String>) -> Self {
        self.guid = Some(guid.into());
        self
    }

    /// Sets the name of the machine. By default it is unknown.
    #[must_use]
    pub fn with_host(mut self, host: impl Into<String>) -> Self {
        self.host = Some(host.into());
        self
    }

    /// Sets the operating system's process id. By default it is unknown.
    #[must_use]
    pub fn with_pid(mut self, pid: u64) -> Self {
        self.pid = Some(pid);
        self
    }

    /// Sets when profiling began, in nanoseconds since boot. By default that is unknown.
    #[must_use]
    pub fn with_init_time(mut self, nanoseconds: u64) -> Self {
        self.init_time = Some(nanoseconds);
        self
    }

    /// Returns the kernel dispatches in the file's order, including invalid and repeated ones.
    pub fn dispatches(&self) -> &[Dispatch] {
        &self.dispatches
    }

    /// Returns the memory copies, or `None` if the file does not record them.
    ///
    /// A kernel trace CSV records none. When it is read as part of a folder, it gets the copies of
    /// the `memory_copy_trace.csv` beside it.
    pub fn copies(&self) -> Option<&[MemoryCopy]> {
        self.copies.as_deref()
    }

    /// Returns the unique id that a database and its CSV export give the process.
    pub fn guid(&self) -> Option<&str> {
        self.guid.as_deref()
    }

    /// Returns the name of the machine.
    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// Returns the operating system's process id.
    pub fn pid(&self) -> Option<u64> {
        self.pid
    }

    /// Returns when profiling began, in nanoseconds since boot.
    pub fn init_time(&self) -> Option<u64> {
        self.init_time
    }

    /// Returns the file that it was read from.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns the format that it was read from.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub(crate) fn copies_or_none(&self) -> &[MemoryCopy] {
        self.copies().unwrap_or_default()
    }

    /// The pid and the start of the profiler, which no two processes of a machine share.
    pub(crate) fn birth(&self) -> Option<(u64, u64)> {
        self.pid.zip(self.init_time)
    }

    pub(crate) fn has_kernels(&self) -> bool {
        !self.dispatches.is_empty() || !self.kernel_stats.is_empty()
    }

    pub(crate) fn is_idle(&self) -> bool {
        !self.has_kernels() && self.copies_or_none().is_empty()
    }

    pub(crate) fn is_csv(&self) -> bool {
        self.format.is_some_and(Format::is_csv)
    }

    /// From the first start to the last end of the valid dispatches.
    pub(crate) fn time_range(&self) -> Option<Range<u64>> {
        let ranges = self.dispatches.iter().filter_map(|d| d.span.range());
        ranges.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end))
    }

    /// What a message calls the process that has this index in its profile.
    pub(crate) fn label(&self, index: usize) -> String {
        match (self.path(), self.pid) {
            (Some(path), _) => path.display().to_string(),
            (None, Some(pid)) => format!("pid {pid}"),
            (None, None) => format!("process #{index}"),
        }
    }

    /// An error that names this process's file.
    pub(crate) fn error(&self, kind: ErrorKind, message: impl std::fmt::Display) -> Error {
        let error = Error::new(kind, message);
        match &self.path {
            Some(path) => error.with_path(path),
            None => error,
        }
    }

    /// An error that names one of this process's dispatches.
    pub(crate) fn error_at(&self, dispatch: &Dispatch, kind: ErrorKind, message: &str) -> Error {
        let error = self.error(kind, message);
        match (dispatch.label, self.pid, self.guid()) {
            (Label::Line(line), ..) => error.with_position(Position::Line(line)),
            (Label::Id(id), Some(pid), _) => error.context(format!("pid {pid}, dispatch {id}")),
            (Label::Id(id), _, Some(guid)) => error.context(format!("guid {guid}, dispatch {id}")),
            (Label::Id(id), None, None) => error.context(format!("dispatch {id}")),
        }
    }
}
