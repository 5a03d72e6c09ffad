//! What about a job's logs weakens the verdict.

use std::collections::BTreeMap;

use super::evidence::Coverage;
use super::ledger::MAX_DUMP_LENGTH_US;
use crate::analyse::roster::{Member, Roster};
use crate::model::{Comm, Job};
use crate::words;

pub(super) fn about(
    job: &Job,
    comms: &[Comm],
    roster: &Roster,
    coverage: Coverage,
    has_stragglers: bool,
) -> Vec<String> {
    let hides_pipelines = !job.has_comm_names() && comms.iter().all(|comm| comm.p2p().is_empty());
    let victims = "logs from before NCCL 2.30 have no Send and Recv, so in a pipeline a straggler \
                   may only be waiting for another stage";
    let warnings = [
        unmatched_replays(coverage),
        (has_stragglers && hides_pipelines).then(|| victims.to_owned()),
        earlier_attempts(roster),
        impossible_times(roster),
        shared_processes(comms),
    ];
    warnings.into_iter().flatten().collect()
}

pub(super) fn unmatched_replays(coverage: Coverage) -> Option<String> {
    let Coverage {
        matched, repeated, ..
    } = coverage;
    (repeated > 0).then(|| {
        format!(
            "{} of the records of AllReduce, AllGather and ReduceScatter repeat a sequence number, \
             as replays of a CUDA graph do, and could not be matched across ranks",
            words::percent(repeated as f64 / (matched + repeated) as f64),
        )
    })
}

fn earlier_attempts(roster: &Roster) -> Option<String> {
    let [_, .., last] = roster.attempts[..] else {
        return None;
    };
    Some(format!(
        "the logs are from {} attempts, and all were judged; the last ran {last}",
        roster.attempts.len()
    ))
}

/// The collectives of one rank run one after another, so they cannot take longer than the run.
fn impossible_times(roster: &Roster) -> Option<String> {
    let is_impossible = |member: &&Member| {
        let mut collectives = member.series.iter().filter(|series| series.peer.is_none());
        collectives.any(|series| {
            // What was written at once with the first record took place before the run's start.
            let later = series
                .samples
                .iter()
                .filter(|sample| sample.timestamp_us > member.period.start_us + MAX_DUMP_LENGTH_US);
            let total_us: f64 = later.map(|sample| sample.time_us as f64).sum();
            total_us > 1.5 * member.period.length_us()
        })
    };
    let affected: Vec<_> = roster
        .members
        .iter()
        .filter(is_impossible)
        .map(|member| member.process)
        .collect();
    (!affected.is_empty()).then(|| {
        format!(
            "the times that one rank logged add up to more than its run, so they cannot be \
             right: {}",
            words::listed(&affected, affected.len())
        )
    })
}

fn shared_processes(comms: &[Comm]) -> Option<String> {
    let shared = comms.iter().find_map(|comm| {
        let mut ranks = BTreeMap::new();
        comm.origins()
            .find(|origin| *ranks.entry(&origin.process).or_insert(origin.rank) != origin.rank)
    })?;
    Some(format!(
        "{} drives several GPUs, and blame cannot tell the GPUs of one process apart",
        shared.process
    ))
}
