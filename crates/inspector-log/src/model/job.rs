//! All records of one run, arranged by communicator.

use std::collections::BTreeSet;
use std::fmt;

use core_tensor::Result;

use super::{Losses, Origin, Process, Record, Replays, Series, SeriesSet};

/// Reports repeat a communicator's name in each finding, so they keep only this many bytes of it.
const MAX_NAME_LEN: usize = 256;

/// The records of one run, held in memory for any number of analyses. Each takes 56 bytes.
///
/// [Read](Job::read) a job from logs, or collect it from [`Record`]s. Then ask for its
/// [`summary`](Job::summary), [`stragglers`](Job::stragglers) or [`ranks`](Job::ranks), or
/// [`compare`](crate::compare) it with another run.
///
/// ```
/// use inspector_log::{Job, Reader, Result};
///
/// let reader = Reader::open("tests/fixtures/jobs/healthy/node-a.log.gz")?;
/// let job: Job = reader.collect::<Result<_>>()?;
/// assert_eq!(job.records(), 240);
/// assert_eq!(job.processes()[0].to_string(), "node-a pid 4100");
/// # Ok::<(), inspector_log::Error>(())
/// ```
#[derive(Clone)]
pub struct Job {
    /// Sorted by communicator, then collectives before p2p, then by operation and rank.
    series: Vec<Series>,
    losses: Losses,
}

/// The series of one communicator. There is at least one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comm<'a> {
    pub(crate) series: &'a [Series],
    // Each finding asks for these, and there can be one for each series.
    name: Option<&'a str>,
    widest: &'a Origin,
}

impl Job {
    pub(crate) fn new(mut series: Vec<Series>, losses: Losses) -> Self {
        fn order(series: &Series) -> (&str, bool, &str, u64) {
            let Origin { comm, rank, .. } = &*series.origin;
            (comm, series.peer.is_some(), &series.operation.name, *rank)
        }
        series.sort_by(|a, b| order(a).cmp(&order(b)));
        Self { series, losses }
    }

    /// Returns the number of records.
    pub fn records(&self) -> u64 {
        let lengths = self.series.iter().map(|series| series.samples.len() as u64);
        lengths.sum()
    }

    /// Returns the processes that have a record, sorted by host and pid.
    pub fn processes(&self) -> Vec<&Process> {
        let processes = self.series.iter().map(|series| &series.origin.process);
        Vec::from_iter(processes.collect::<BTreeSet<_>>())
    }

    /// Returns the counts of skipped lines, truncated files and dropped records.
    pub fn losses(&self) -> Losses {
        self.losses
    }

    pub(crate) fn series(&self) -> &[Series] {
        &self.series
    }

    /// The communicators, by id.
    pub(crate) fn comms(&self) -> Vec<Comm<'_>> {
        let runs = self.series.chunk_by(|a, b| a.origin.comm == b.origin.comm);
        runs.map(Comm::new).collect()
    }

    /// Whether the logs are from NCCL 2.30 or later, which names communicators and keeps
    /// point-to-point operations. Earlier versions keep only a sample of the collectives.
    pub(crate) fn has_comm_names(&self) -> bool {
        self.series
            .iter()
            .any(|series| series.origin.comm_name.is_some())
    }

    /// Replays can be told apart only by counting them, which needs all of them.
    pub(crate) fn replays(&self) -> Replays {
        let has_losses = self.losses.dropped_records() > 0 || self.losses.skipped_lines() > 0;
        if has_losses || !self.has_comm_names() {
            Replays::Skip
        } else {
            Replays::Match
        }
    }

    /// Removes the records that are older than the newest by more than `length_us`.
    pub(crate) fn keep_last(&mut self, length_us: u64) {
        let newest_us = self
            .series
            .iter()
            .map(|series| series.period().end_us)
            .fold(0, u64::max);
        let start_us = newest_us.saturating_sub(length_us);
        self.series.retain_mut(|series| {
            series
                .samples
                .retain(|sample| sample.timestamp_us >= start_us);
            series.samples.shrink_to_fit();
            !series.samples.is_empty()
        });
    }

    pub(crate) fn require_records(&self) -> Result<()> {
        if self.series.is_empty() {
            return Err(self.losses.no_records());
        }
        Ok(())
    }
}

impl FromIterator<Record> for Job {
    fn from_iter<I: IntoIterator<Item = Record>>(records: I) -> Self {
        let mut set = SeriesSet::default();
        for record in records {
            let origin = set.origins.intern(record.origin);
            let operation = set.operations.intern(record.operation);
            set.push(origin, operation, &record.measurement);
        }
        Self::new(set.finish(), Losses::default())
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job")
            .field("records", &self.records())
            .field("losses", &self.losses)
            .finish_non_exhaustive()
    }
}

impl<'a> Comm<'a> {
    fn new(series: &'a [Series]) -> Self {
        let origins = series.iter().map(|series| &*series.origin);
        let name = origins
            .clone()
            .filter_map(|origin| origin.comm_name.as_deref())
            .find(|name| !matches!(*name, "" | "unknown"));
        let widest = origins.max_by_key(|origin| (origin.n_ranks, origin.nnodes));
        Self {
            series,
            name: name.map(|name| &name[..name.floor_char_boundary(MAX_NAME_LEN)]),
            widest: widest.unwrap_or(&series[0].origin),
        }
    }

    pub(crate) fn id(self) -> &'a str {
        &self.series[0].origin.comm
    }

    /// The name that a user gave it. The plugin writes `unknown` where there is none.
    pub(crate) fn name(self) -> Option<&'a str> {
        self.name
    }

    /// The origin that claims the most ranks and nodes. In sound logs all claim the same.
    pub(crate) fn widest(self) -> &'a Origin {
        self.widest
    }

    pub(crate) fn origins(self) -> impl Iterator<Item = &'a Origin> {
        self.series.iter().map(|series| &*series.origin)
    }

    /// The distinct names of its hosts, sorted.
    pub(crate) fn hosts(self) -> Vec<&'a str> {
        let hosts = self.origins().map(|origin| origin.process.host.as_str());
        Vec::from_iter(hosts.collect::<BTreeSet<_>>())
    }

    /// The series of point-to-point operations.
    pub(crate) fn p2p(self) -> &'a [Series] {
        &self.series[self.series.partition_point(|series| series.peer.is_none())..]
    }

    /// Each type of collective with its series, in the order of their ranks.
    pub(crate) fn collectives(self) -> impl Iterator<Item = (&'a str, &'a [Series])> {
        self.series[..self.series.len() - self.p2p().len()]
            .chunk_by(|a, b| a.operation.name == b.operation.name)
            .map(|series| (series[0].operation.name.as_str(), series))
    }
}
