//! Where each process stopped, and how much of its work was logged.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::Process;
use crate::model::{Comm, Series};

/// The last operations that one process logged.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ProcessActivity {
    #[serde(flatten)]
    process: Process,
    last_timestamp_us: u64,
    communicators: Vec<LastOperation>,
}

impl ProcessActivity {
    getters! {
        /// Returns the process.
        process: &Process,
        /// Returns the time of its newest record, in Unix microseconds on its host's clock.
        last_timestamp_us: u64,
        /// Returns its last operation in each communicator, sorted by id and rank.
        communicators: &[LastOperation],
    }
}

/// The last operation that a rank completed and logged. In a hang, it is stuck in a later one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LastOperation {
    comm: String,
    comm_name: Option<String>,
    rank: u64,
    op: String,
    sn: u64,
    timestamp_us: u64,
    logged_share: Option<f64>,
}

impl LastOperation {
    getters! {
        /// Returns the communicator's id.
        comm: &str,
        /// Returns the communicator's name, if it was given one.
        comm_name: Option<&str>,
        /// Returns the process's rank in the communicator.
        rank: u64,
        /// Returns the operation.
        op: &str,
        /// Returns its sequence number.
        sn: u64,
        /// Returns when it was logged, in Unix microseconds.
        timestamp_us: u64,
        /// Returns the share of the rank's collectives that are in its log, from 0 to 1, as the
        /// gaps in its sequence numbers show it. It is `None` if the rank logged no collective.
        logged_share: Option<f64>,
    }
}

/// All processes, the first to fall silent first.
pub(super) fn of(comms: &[Comm]) -> Vec<ProcessActivity> {
    let lasts: Vec<_> = comms.par_iter().flat_map_iter(last_operations).collect();
    let mut by_process: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (process, last) in lasts {
        by_process.entry(process).or_default().push(last);
    }
    let activity = |(process, lasts): (&Process, Vec<LastOperation>)| ProcessActivity {
        process: process.clone(),
        last_timestamp_us: lasts.iter().map(|last| last.timestamp_us).fold(0, u64::max),
        communicators: lasts,
    };
    let mut processes: Vec<_> = by_process.into_iter().map(activity).collect();
    processes.sort_by_key(|activity| activity.last_timestamp_us);
    processes
}

fn last_operations<'a>(comm: &Comm<'a>) -> Vec<(&'a Process, LastOperation)> {
    let mut by_rank: BTreeMap<_, Vec<&Series>> = BTreeMap::new();
    for series in comm.series {
        let writer = (series.origin.rank, &series.origin.process);
        by_rank.entry(writer).or_default().push(series);
    }
    let name = comm.name();
    let last_operation = |((rank, process), all): ((u64, _), Vec<&Series>)| {
        let records = all
            .iter()
            .flat_map(|one| one.samples.iter().map(move |sample| (one, sample)));
        let (series, sample) = records.max_by_key(|(_, sample)| sample.moment())?;
        let last = LastOperation {
            comm: comm.id().to_owned(),
            comm_name: name.map(str::to_owned),
            rank,
            op: series.operation.name.clone(),
            sn: sample.sn,
            timestamp_us: sample.timestamp_us,
            logged_share: logged_share(&all),
        };
        Some((process, last))
    };
    by_rank.into_iter().filter_map(last_operation).collect()
}

/// `series` are one rank's, in the job's order.
fn logged_share(series: &[&Series]) -> Option<f64> {
    let collectives = &series[..series.partition_point(|series| series.peer.is_none())];
    let (mut logged, mut range) = (0.0, 0.0);
    for same_op in collectives.chunk_by(|a, b| a.operation.name == b.operation.name) {
        let samples = same_op.iter().flat_map(|series| &series.samples);
        let mut numbers: Vec<_> = samples.map(|sample| sample.sn).collect();
        numbers.sort_unstable();
        numbers.dedup();
        logged += numbers.len() as f64;
        range += (numbers.last()? - numbers[0] + 1) as f64;
    }
    (range > 0.0).then(|| logged / range)
}
