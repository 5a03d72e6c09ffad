//! Which ranks of a communicator have a log, and how far it goes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::findings::{EarlyEnd, MissingRanks};
use super::options::RanksOptions;
use super::progress::{History, Progress};
use crate::model::Comm;

pub(super) struct Presence<'a> {
    pub(super) comm: Comm<'a>,
    ranks: BTreeMap<u64, Progress<'a>>,
    /// Whether there are enough collectives to expect every rank, and not only those that the
    /// others name as a peer.
    has_collectives: bool,
}

impl<'a> Presence<'a> {
    /// `None` if the communicator has too few operations to expect any rank.
    pub(super) fn of(comm: Comm<'a>, min_collectives: u64) -> Option<Self> {
        let mut ranks = BTreeMap::new();
        for series in comm.series {
            let progress = ranks.entry(series.origin.rank);
            progress
                .or_insert_with(|| Progress::new(series))
                .add(series);
        }
        let has_collectives = ranks
            .values()
            .any(|rank| rank.collectives >= min_collectives)
            || has_distinct_collectives(comm, min_collectives);
        // With half of the ranks or fewer, these may simply be the logs that someone copied.
        let p2p_records: usize = comm.p2p().iter().map(|series| series.samples.len()).sum();
        let has_p2p =
            p2p_records as u64 >= min_collectives && ranks.len() as u64 > comm.widest().n_ranks / 2;
        (has_collectives || has_p2p).then_some(Self {
            comm,
            ranks,
            has_collectives,
        })
    }

    /// The expected ranks without a record, of which at most `room` are listed.
    pub(super) fn missing(&self, room: usize) -> Option<MissingRanks> {
        let is_absent = |rank: &u64| !self.ranks.contains_key(rank);
        let (ranks, count) = if self.has_collectives {
            let n_ranks = self.comm.widest().n_ranks;
            (
                (0..n_ranks).filter(is_absent).take(room).collect(),
                n_ranks - self.ranks.len() as u64,
            )
        } else {
            let peers = self.comm.p2p().iter().filter_map(|series| series.peer);
            let absent: BTreeSet<_> = peers.filter(is_absent).collect();
            (
                absent.iter().copied().take(room).collect(),
                absent.len() as u64,
            )
        };
        (count > 0).then(|| MissingRanks {
            comm: self.comm.id().to_owned(),
            comm_name: self.comm.name().map(str::to_owned),
            ranks,
            count,
        })
    }

    /// Judges by the leader's clock alone, because the hosts' clocks differ.
    pub(super) fn early_ends(&self, options: &RanksOptions) -> Vec<EarlyEnd> {
        let Some(leader) = self.leader().filter(|_| self.has_collectives) else {
            return Vec::new();
        };
        let history = History::of(self.comm, leader);
        let early_end = |progress: &Progress| {
            let (later_collectives, lag_s) = history.after(progress)?;
            (later_collectives >= options.min_later && lag_s > options.max_lag).then(|| EarlyEnd {
                process: progress.origin.process.clone(),
                comm: self.comm.id().to_owned(),
                comm_name: self.comm.name().map(str::to_owned),
                rank: progress.origin.rank,
                leader: leader.origin.rank,
                later_collectives,
                lag_s,
            })
        };
        self.ranks.values().filter_map(early_end).collect()
    }

    /// The rank that got furthest.
    pub(super) fn leader(&self) -> Option<&Progress<'a>> {
        self.ranks
            .values()
            .max_by_key(|progress| (progress.total(), Reverse(progress.origin.rank)))
    }
}

fn has_distinct_collectives(comm: Comm, needed: u64) -> bool {
    let mut distinct = BTreeSet::new();
    let mut keys = comm.collectives().flat_map(|(op, series)| {
        let samples = series.iter().flat_map(|series| &series.samples);
        samples.map(move |sample| (op, sample.sn))
    });
    keys.any(|key| distinct.insert(key) && distinct.len() as u64 >= needed)
}
