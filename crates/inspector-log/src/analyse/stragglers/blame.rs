//! Tells the cause from its victims: whoever waits in one communicator is late for the next.

use std::collections::BTreeSet;

use super::{Evidence, SlowCommunicator};
use crate::{Job, Process};

pub(super) struct Blame {
    pub(super) stragglers: Vec<Process>,
    pub(super) delayed: Vec<Process>,
    pub(super) hosts: Vec<String>,
}

pub(super) fn assign(job: &Job, evidence: &[Evidence], slow: &[SlowCommunicator]) -> Blame {
    let ranks = evidence.iter().flat_map(|comm| &comm.ranks);
    let late = ranks
        .filter(|rank| rank.is_late)
        .map(|rank| &rank.origin.process);
    let waited = who_waited(evidence, slow);
    let (mut delayed, mut stragglers): (Vec<_>, Vec<_>) = BTreeSet::from_iter(late)
        .into_iter()
        .cloned()
        .partition(|process| waited.contains(process));
    if stragglers.is_empty() && slow.is_empty() {
        stragglers.append(&mut delayed);
    }

    let processes = job.processes();
    let is_straggler = |process: &&Process| stragglers.binary_search(process).is_ok();
    let hosts = processes
        .chunk_by(|a, b| a.host == b.host)
        .filter(|on_host| on_host.iter().all(is_straggler))
        .map(|on_host| on_host[0].host.clone())
        .collect();
    Blame {
        stragglers,
        delayed,
        hosts,
    }
}

fn who_waited<'a>(evidence: &[Evidence<'a>], slow: &[SlowCommunicator]) -> BTreeSet<&'a Process> {
    let mut waited = BTreeSet::new();
    for Evidence { comm, ranks, .. } in evidence {
        if slow
            .binary_search_by_key(&comm.id(), |slow| &slow.comm)
            .is_ok()
        {
            waited.extend(comm.processes());
        }
        if ranks.iter().any(|rank| rank.is_suspect) {
            let punctual = ranks.iter().filter(|rank| !rank.is_suspect);
            waited.extend(punctual.map(|rank| &rank.origin.process));
        }
    }
    waited
}
