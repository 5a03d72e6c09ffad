//! Which ranks of a communicator have a log, and how far it goes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{EarlyEnd, MissingRanks, RanksOptions};
use crate::model::{Comm, Origin};

pub(super) struct Presence<'a> {
    comm: Comm<'a>,
    ranks: BTreeMap<u64, Progress<'a>>,
}

struct Progress<'a> {
    origin: &'a Origin,
    /// The highest sequence number of each collective.
    highest: BTreeMap<&'a str, u64>,
}

impl<'a> Presence<'a> {
    /// `None` if the communicator has too few collectives to expect every rank.
    pub(super) fn of(comm: Comm<'a>, min_collectives: u64) -> Option<Self> {
        if !has_collectives(comm, min_collectives) {
            return None;
        }
        let mut ranks = BTreeMap::new();
        for series in comm.series {
            let progress = ranks.entry(series.origin.rank).or_insert(Progress {
                origin: &series.origin,
                highest: BTreeMap::new(),
            });
            if series.peer.is_none() {
                let highest = progress.highest.entry(&series.operation.name).or_default();
                *highest = series.samples.iter().map(|s| s.sn).fold(*highest, u64::max);
            }
        }
        Some(Self { comm, ranks })
    }

    /// The ranks without a record, of which at most `room` are listed.
    pub(super) fn missing(&self, room: usize) -> Option<MissingRanks> {
        let n_ranks = self.comm.widest().n_ranks;
        let count = n_ranks - self.ranks.len() as u64;
        let absent = (0..n_ranks).filter(|rank| !self.ranks.contains_key(rank));
        (count > 0).then(|| MissingRanks {
            comm: self.comm.id().to_owned(),
            comm_name: self.comm.name().map(str::to_owned),
            ranks: absent.take(room).collect(),
            count,
        })
    }

    /// Judges by the leader's clock alone, because the hosts' clocks differ.
    pub(super) fn early_ends(&self, options: &RanksOptions) -> Vec<EarlyEnd> {
        let Some(leader) = self.leader() else {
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
                leader,
                later_collectives,
                lag_s,
            })
        };
        self.ranks.values().filter_map(early_end).collect()
    }

    /// The rank that got furthest.
    fn leader(&self) -> Option<u64> {
        let sum = |progress: &Progress| progress.highest.values().map(|&sn| u128::from(sn)).sum();
        let standing = |(&rank, progress)| -> (u128, _) { (sum(progress), Reverse(rank)) };
        let (_, Reverse(rank)) = self.ranks.iter().map(standing).max()?;
        Some(rank)
    }
}

fn has_collectives(comm: Comm, needed: u64) -> bool {
    let mut distinct = BTreeSet::new();
    let mut keys = comm.collectives().flat_map(|(op, series)| {
        let samples = series.iter().flat_map(|series| &series.samples);
        samples.map(move |sample| (op, sample.sn))
    });
    needed == 0 || keys.any(|key| distinct.insert(key) && distinct.len() as u64 >= needed)
}

/// The leader's collectives in the order of time.
struct History<'a> {
    timestamps_us: Vec<u64>,
    /// For each operation its ascending sequence numbers, each with the latest place in time of
    /// that number or a lower one.
    latest: BTreeMap<&'a str, Vec<(u64, usize)>>,
}

impl<'a> History<'a> {
    fn of(comm: Comm<'a>, leader: u64) -> Self {
        let mut collectives = Vec::new();
        for (op, series) in comm.collectives() {
            for own in series.iter().filter(|series| series.origin.rank == leader) {
                collectives.extend(own.samples.iter().map(|sample| (op, sample)));
            }
        }
        collectives.sort_by_key(|(_, sample)| sample.moment());

        let mut latest: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, (op, sample)) in collectives.iter().enumerate() {
            latest.entry(*op).or_default().push((sample.sn, place));
        }
        for numbers in latest.values_mut() {
            numbers.sort_unstable();
            for index in 1..numbers.len() {
                numbers[index].1 = numbers[index].1.max(numbers[index - 1].1);
            }
        }
        Self {
            timestamps_us: collectives
                .iter()
                .map(|(_, sample)| sample.timestamp_us)
                .collect(),
            latest,
        }
    }

    /// The collectives and the seconds that follow the last one that a rank has reached.
    fn after(&self, progress: &Progress) -> Option<(u64, f64)> {
        let reached = progress.highest.iter().filter_map(|(op, &highest)| {
            let numbers = self.latest.get(op)?;
            let end = numbers.partition_point(|&(sn, _)| sn <= highest);
            Some(numbers[..end].last()?.1)
        });
        let rest = &self.timestamps_us[reached.max().unwrap_or(0)..];
        let lag_us = rest.last()? - rest[0];
        Some((rest.len() as u64 - 1, lag_us as f64 / 1e6))
    }
}
