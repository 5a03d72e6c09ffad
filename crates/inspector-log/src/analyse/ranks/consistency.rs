//! Contradictions between the ranks of one communicator.

use std::collections::{BTreeMap, BTreeSet};

use super::{Conflict, SizeMismatch};
use crate::analyse::MAX_LISTED;
use crate::model::{Comm, Entry, Origin, for_each_instance};

pub(super) fn conflict(comm: &Comm) -> Option<Conflict> {
    let first = &comm.series[0].origin;
    let mut holders: BTreeMap<u64, &Origin> = BTreeMap::new();
    let reason = comm.origins().find_map(|origin| {
        let holder = *holders.entry(origin.rank).or_insert(origin);
        if holder.process != origin.process {
            let (one, other) = (&holder.process, &origin.process);
            return Some(format!("{one} and {other} both claim rank {}", origin.rank));
        }
        let differs = (first.n_ranks, first.nnodes) != (origin.n_ranks, origin.nnodes);
        differs.then(|| format!("{}, but {}", shape(first), shape(origin)))
    })?;
    Some(Conflict {
        comm: comm.id().to_owned(),
        comm_name: comm.name().map(str::to_owned),
        reason,
    })
}

fn shape(origin: &Origin) -> String {
    let Origin {
        process,
        n_ranks,
        nnodes,
        ..
    } = origin;
    format!("{process} logs n_ranks {n_ranks} and nnodes {nnodes}")
}

/// The first mismatches, by operation and number, and the count of all.
pub(super) fn size_mismatches(comm: &Comm) -> (Vec<SizeMismatch>, u64) {
    let (mut listed, mut count) = (Vec::new(), 0);
    // In AllGatherV each rank brings a share of its own size.
    for (op, series) in comm.collectives().filter(|&(op, _)| op != "AllGatherV") {
        for_each_instance(series, |entries| {
            let first = entries[0].sample;
            if entries.iter().all(|entry| entry.sample.size == first.size) {
                return;
            }
            count += 1;
            listed.extend((listed.len() < MAX_LISTED).then(|| SizeMismatch {
                comm: comm.id().to_owned(),
                comm_name: comm.name().map(str::to_owned),
                op: op.to_owned(),
                sn: first.sn,
                sizes: distinct_sizes(entries),
            }));
        });
    }
    (listed, count)
}

fn distinct_sizes(entries: &[Entry]) -> Vec<u64> {
    let sizes: BTreeSet<_> = entries.iter().map(|entry| entry.sample.size).collect();
    sizes.into_iter().collect()
}
