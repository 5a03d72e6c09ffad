//! How long the other ranks of a communicator wait for each one.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::links::Transfer;
use super::{Evidence, StragglersOptions};
use crate::TimingSource;
use crate::analyse::statistics::{Moments, Sorted};
use crate::model::{Comm, Entry, Origin, for_each_instance, shortest};

/// The collectives that no rank can finish before all have arrived. Rooted ones are not such.
const BARRIERS: [&str; 3] = ["AllReduce", "AllGather", "ReduceScatter"];

pub(super) struct JudgedRank<'a> {
    pub(super) origin: &'a Origin,
    pub(super) score: f64,
    pub(super) standard_error: f64,
    pub(super) lateness_us: f64,
    pub(super) instances: u64,
    pub(super) is_suspect: bool,
    pub(super) is_late: bool,
}

/// The sums over one communicator's instances.
pub(super) struct Waits<'a> {
    comm: Comm<'a>,
    ranks: HashMap<u64, RankWaits<'a>>,
    /// The shortest time of each complete instance, by operation and size.
    shortest_us: BTreeMap<(&'a str, u64), Vec<f64>>,
}

struct RankWaits<'a> {
    origin: &'a Origin,
    /// The lateness as a part of the longer time, from -1 to 1, so that no pause can dominate.
    relative: Moments,
    total_us: f64,
}

/// Visits the usable entries of each instance that makes every rank wait, with their sorted times.
fn for_each_barrier<'a>(comm: Comm<'a>, mut visit: impl FnMut(&'a str, &[Entry<'a>], &Sorted)) {
    let is_usable = |entry: &&Entry| {
        entry.sample.is_measured() && entry.series.timing_source == TimingSource::KernelGpu
    };
    let (mut usable, mut times) = (Vec::new(), Sorted::default());
    for (op, series) in comm.collectives().filter(|(op, _)| BARRIERS.contains(op)) {
        for_each_instance(series, |entries| {
            usable.clear();
            usable.extend(entries.iter().filter(is_usable));
            times.refill(
                usable
                    .iter()
                    .map(|entry: &Entry| entry.sample.time_us as f64),
            );
            visit(op, &usable, &times);
        });
    }
}

/// Visits each record that has others to compare with, and its lateness in microseconds.
#[cfg(feature = "html")]
pub(crate) fn for_each_wait<'a>(comm: Comm<'a>, mut visit: impl FnMut(Entry<'a>, f64)) {
    for_each_barrier(comm, |_, entries, times| {
        for &entry in entries {
            let own = entry.sample.time_us as f64;
            if let Some(others) = times.median_without(own) {
                visit(entry, others - own);
            }
        }
    });
}

impl<'a> Waits<'a> {
    pub(super) fn of(comm: Comm<'a>) -> Self {
        let mut waits = Self {
            comm,
            ranks: HashMap::default(),
            shortest_us: BTreeMap::new(),
        };
        let n_ranks = comm.widest().n_ranks;
        for_each_barrier(comm, |op, entries, times| {
            entries.iter().for_each(|&entry| waits.add(entry, times));
            if let Some(last) = shortest(entries).filter(|_| entries.len() as u64 == n_ranks) {
                let times = waits.shortest_us.entry((op, last.sample.size)).or_default();
                times.push(last.sample.time_us as f64);
            }
        });
        waits
    }

    fn add(&mut self, entry: Entry<'a>, times: &Sorted) {
        let own = entry.sample.time_us as f64;
        let Some(others) = times.median_without(own) else {
            return;
        };
        let origin = entry.origin();
        let rank = self.ranks.entry(origin.rank).or_insert(RankWaits {
            origin,
            relative: Moments::default(),
            total_us: 0.0,
        });
        rank.relative.add((others - own) / others.max(own));
        rank.total_us += others - own;
    }

    pub(super) fn into_evidence(self, options: &StragglersOptions) -> Evidence<'a> {
        let mut judged: Vec<_> = self.ranks.into_values().collect();
        judged.retain(|rank| rank.relative.count >= options.min_instances);
        judged.sort_unstable_by_key(|rank| rank.origin.rank);
        let typical = Sorted::new(judged.iter().map(|rank| rank.relative.mean)).median();
        let ranks = match typical {
            Some(typical) if judged.len() >= 2 => judged
                .iter()
                .map(|rank| rank.judge(typical, options))
                .collect(),
            _ => Vec::new(),
        };
        let transfer = |(key, times)| Some((key, Transfer::of(times, options)?));
        Evidence {
            comm: self.comm,
            ranks,
            transfers: self.shortest_us.into_iter().filter_map(transfer).collect(),
        }
    }
}

impl<'a> RankWaits<'a> {
    fn judge(&self, typical: f64, options: &StragglersOptions) -> JudgedRank<'a> {
        let score = self.relative.mean - typical;
        let standard_error = self.relative.standard_error();
        let lateness_us = self.total_us / self.relative.count as f64;
        let is_suspect = score >= options.min_score
            && lateness_us >= options.min_lateness_us
            && score >= options.suspect_sigma * standard_error;
        JudgedRank {
            origin: self.origin,
            score,
            standard_error,
            lateness_us,
            instances: self.relative.count,
            is_suspect,
            is_late: is_suspect && score >= options.late_sigma * standard_error,
        }
    }
}
