//! Every dispatch, in order of time.

use std::cmp::Reverse;
use std::fmt;

use core_tensor::support::words;
use rayon::prelude::*;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::usable::{skipped_clause, visit_usable};
use crate::memory::try_push;
use crate::{Dispatch, Process, Profile, Result};

/// The settings of [`kernels`].
///
/// ```
/// use rocpd_compare::{Dispatch, KernelsOptions, Process, Profile, kernels};
///
/// // The second dispatch ends before it starts.
/// let dispatches = [Dispatch::new(1, "gemm", 100, 900), Dispatch::new(2, "gemm", 1900, 1000)];
/// let profile = Profile::from_processes([Process::new(dispatches)])?;
/// assert!(kernels(&profile, &KernelsOptions::new()).is_err());
/// assert_eq!(kernels(&profile, &KernelsOptions::new().skip_invalid(true))?.skipped(), 1);
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct KernelsOptions {
    skip_invalid: bool,
}

/// A profile's dispatches in the order of `rocpd convert`, as [`kernels`] lists them.
///
/// ```
/// use rocpd_compare::{KernelsOptions, Profile, kernels};
///
/// let profile = Profile::open("tests/fixtures/merged.db")?;
/// let report = kernels(&profile, &KernelsOptions::new())?;
/// let last = report.dispatches()[44];
/// assert_eq!((last.process().pid(), last.dispatch().id()), (Some(102), Some(15)));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
#[derive(Clone, Debug, serde::Serialize)]
pub struct KernelsReport<'a> {
    skipped: u64,
    dispatches: Vec<KernelRow<'a>>,
}

/// A dispatch that has valid times and a name, with its process.
#[derive(Clone, Copy, Debug)]
pub struct KernelRow<'a> {
    process: &'a Process,
    dispatch: &'a Dispatch,
}

/// Lists a profile's dispatches, process by process and in the order of time.
///
/// Processes are sorted by guid, or else keep their input order. Within a process, dispatches are
/// sorted by start, then by end descending, then by id.
///
/// ```
/// use rocpd_compare::{KernelsOptions, Profile, kernels};
///
/// let profile = Profile::open("tests/fixtures/results.json")?;
/// let report = kernels(&profile, &KernelsOptions::new())?;
/// assert_eq!(report.dispatches()[0].dispatch().name(), Some("gemm_bf16_256x128"));
/// # Ok::<(), rocpd_compare::Error>(())
/// ```
///
/// # Errors
/// Fails with [`FailedCheck`](crate::ErrorKind::FailedCheck) if there is no dispatch, or if one is
/// invalid or has no name and is not to be skipped. Fails with
/// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if the profile was read
/// [`timings_only`](crate::ReadOptions::timings_only) or from a `kernel_stats.csv`.
pub fn kernels<'a>(profile: &'a Profile, options: &KernelsOptions) -> Result<KernelsReport<'a>> {
    profile.require_dispatches("listing kernels")?;
    profile.require_all_fields("listing kernels")?;
    let processes = profile.processes();
    let mut lists = vec![Vec::new(); processes.len()];
    let skipped = visit_usable(profile, options.skip_invalid, |usable| {
        let row = KernelRow {
            process: &processes[usable.process],
            dispatch: usable.dispatch,
        };
        try_push(&mut lists[usable.process], row)
    })?;
    lists.sort_by_key(|rows| rows.first().map(|row| row.process.guid()));
    lists.par_iter_mut().for_each(|rows| {
        rows.sort_by_key(|KernelRow { dispatch: d, .. }| (d.start(), Reverse(d.end()), d.id()));
    });
    Ok(KernelsReport {
        skipped,
        dispatches: lists.concat(),
    })
}

impl KernelsOptions {
    /// Creates options that make an invalid dispatch an error.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whether to leave out and count the dispatches that are invalid or have no name. By
    /// default they are an error.
    #[must_use]
    pub fn skip_invalid(mut self, skip_invalid: bool) -> Self {
        self.skip_invalid = skip_invalid;
        self
    }
}

impl<'a> KernelsReport<'a> {
    /// Returns the rows, in order.
    pub fn dispatches(&self) -> &[KernelRow<'a>] {
        &self.dispatches
    }

    /// Returns how many dispatches were left out as invalid or nameless.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }
}

impl<'a> KernelRow<'a> {
    /// Returns the process that launched the kernel.
    pub fn process(&self) -> &'a Process {
        self.process
    }

    /// Returns the dispatch.
    pub fn dispatch(&self) -> &'a Dispatch {
        self.dispatch
    }
}

impl fmt::Display for KernelsReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dispatches = words::count(self.dispatches.len());
        write!(
            f,
            "dispatches: {dispatches}{}",
            skipped_clause(self.skipped)
        )
    }
}

impl Serialize for KernelRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { process, dispatch } = self;
        let mut row = serializer.serialize_struct("KernelRow", 22)?;
        row.serialize_field("guid", &process.guid())?;
        row.serialize_field("host", &process.host())?;
        row.serialize_field("pid", &process.pid())?;
        row.serialize_field("dispatch_id", &dispatch.id())?;
        row.serialize_field("name", &dispatch.name())?;
        row.serialize_field("start", &dispatch.start())?;
        row.serialize_field("end", &dispatch.end())?;
        row.serialize_field("duration_ns", &dispatch.duration_ns())?;
        row.serialize_field("kernel_id", &dispatch.kernel_id())?;
        row.serialize_field("agent", &dispatch.agent())?;
        row.serialize_field("logical_agent", &dispatch.logical_agent())?;
        row.serialize_field("queue", &dispatch.queue())?;
        row.serialize_field("stream", &dispatch.stream())?;
        row.serialize_field("thread", &dispatch.thread())?;
        row.serialize_field("correlation", &dispatch.correlation())?;
        row.serialize_field("scratch", &dispatch.scratch())?;
        row.serialize_field("lds", &dispatch.lds())?;
        row.serialize_field("workgroup", &dispatch.workgroup())?;
        row.serialize_field("grid", &dispatch.grid())?;
        row.serialize_field("vgpr_count", &dispatch.vgpr_count())?;
        row.serialize_field("accum_vgpr_count", &dispatch.accum_vgpr_count())?;
        row.serialize_field("sgpr_count", &dispatch.sgpr_count())?;
        row.end()
    }
}
