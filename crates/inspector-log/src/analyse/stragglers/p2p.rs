//! What the order of Sends and Recvs tells of how they were issued.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Comm, Entry, MAX_GAP_IN_DUMP_US, Series};

/// The records of each series that are enough to tell a pipeline from an exchange.
const PROBED_RECORDS: usize = 64;

/// In a pipeline each rank talks only to its neighbours, and one sends while another receives. In
/// an all-to-all or a ring, all ranks send and receive in the same order.
pub(super) fn is_pipeline(comm: Comm) -> bool {
    let last_rank = comm.widest().n_ranks - 1;
    let (mut operations, mut is_mirrored) = (BTreeMap::new(), false);
    for series in comm.p2p() {
        let distance = series
            .peer
            .map_or(0, |peer| peer.abs_diff(series.origin.rank));
        if distance != 1 && distance != last_rank {
            return false;
        }
        for sample in series.samples.iter().take(PROBED_RECORDS) {
            let name = &series.operation.name;
            is_mirrored |= *operations.entry(sample.sn).or_insert(name) != name;
        }
    }
    is_mirrored
}

/// The timestamp and time of each group of one rank's operations, which run side by side and so
/// count once. Timestamps are late by up to `interval_us`.
///
/// The logs do not mark groups. One is taken to be a run of consecutive operations that have no
/// direction and peer twice, and that began together as far as the timestamps can tell.
pub(super) fn groups(series: &[&Series], interval_us: f64, in_pipeline: bool) -> Vec<(u64, f64)> {
    let mut entries = Vec::new();
    for &series in series {
        entries.extend(series.samples.iter().map(|sample| Entry { series, sample }));
    }
    entries.sort_by_key(|entry| (entry.sample.sn, entry.sample.moment()));

    let tolerance_us = interval_us + MAX_GAP_IN_DUMP_US as f64;
    let mut groups: Vec<(u64, f64)> = Vec::new();
    let (mut first, mut channels) = (entries[0], BTreeSet::new());
    for entry in entries {
        let channel = (entry.series.peer, &entry.series.operation.name);
        let joins = !channels.contains(&channel)
            && (start_us(entry) - start_us(first)).abs() <= tolerance_us
            && (!in_pipeline || is_exchange(first, entry, tolerance_us));
        let (timestamp_us, time_us) = (entry.sample.timestamp_us, entry.sample.time_us as f64);
        match groups.last_mut() {
            Some(group) if joins => *group = (group.0.max(timestamp_us), group.1.max(time_us)),
            _ => {
                groups.push((timestamp_us, time_us));
                first = entry;
                channels.clear();
            }
        }
        channels.insert(channel);
    }
    groups
}

fn start_us(entry: Entry) -> f64 {
    entry.sample.timestamp_us as f64 - entry.sample.time_us as f64
}

/// Many of a pipeline's operations stand alone, and a long dump interval hides that. Its schedules
/// group a Send with the Recv that follows it: from the same neighbour, or else ending with it.
fn is_exchange(first: Entry, next: Entry, tolerance_us: f64) -> bool {
    let times_us = [first, next].map(|entry| entry.sample.time_us as f64);
    let (shorter_us, longer_us) = (times_us[0].min(times_us[1]), times_us[0].max(times_us[1]));
    let surely_overlap = times_us[0] > 2.0 * tolerance_us;
    let is_send_then_recv =
        first.series.operation.name == "Send" && next.series.operation.name == "Recv";
    let is_paired = first.series.peer == next.series.peer || shorter_us > 0.8 * longer_us;
    surely_overlap || (is_send_then_recv && is_paired)
}
