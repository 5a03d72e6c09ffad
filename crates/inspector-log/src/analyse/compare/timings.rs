//! The typical times of each group in one run.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use super::keys::Key;
use crate::analyse::pairs::Pair;
use crate::analyse::roster::Roster;
use crate::analyse::statistics::{Sorted, Statistics};
use crate::analyse::summary::Members;
use crate::model::{Comm, Job, Replays, for_each_execution, sampling_factor, shortest};

pub(super) struct Timing<'a> {
    pub(super) count: u64,
    pub(super) median_us: f64,
    /// The mean, with the highest twentieth of the times cut down so that no pause dominates.
    pub(super) mean_us: f64,
    /// The share of the run that one more microsecond in each of these operations would take.
    pub(super) share_per_us: f64,
    /// The median of the instances' shortest times.
    pub(super) transfer_us: Option<f64>,
    pub(super) slowest: Option<Slowest<'a>>,
}

/// The transfers of one communicator or, for `Send`, of one pair of ranks.
#[derive(Clone)]
pub(super) struct Slowest<'a> {
    pub(super) time_us: f64,
    pub(super) share_per_us: f64,
    pub(super) hosts: Vec<&'a str>,
}

pub(super) struct Run<'a, 'k> {
    job: &'a Job,
    keys: &'k HashMap<Key<'a>, Key<'a>>,
    roster: Roster<'a>,
    /// The transfers that a communicator or pair needs to count as the slowest.
    min_transfers: usize,
}

/// The shortest times of one communicator's instances of one group.
#[derive(Default)]
struct ShortestTimes {
    all_us: Vec<f64>,
    complete_us: Vec<f64>,
}

impl<'a, 'k> Run<'a, 'k> {
    pub(super) fn new(job: &'a Job, keys: &'k HashMap<Key<'a>, Key<'a>>, min_records: u64) -> Self {
        Self {
            job,
            keys,
            roster: Roster::of(job),
            min_transfers: (min_records as usize / 2).max(1),
        }
    }

    /// `groups` are the job's measured records by exact key.
    pub(super) fn timings(&self, groups: &[Members<'a>]) -> BTreeMap<Key<'a>, Timing<'a>> {
        let mut by_key: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for members in groups {
            by_key
                .entry(self.keys[&Key::of(members)])
                .or_default()
                .push(members);
        }
        let comms = self.job.comms();
        let factors = sampling_factors(&comms);
        let all_runs_us = self.length_of_all_runs_us();
        let timing = |(&key, groups): (&Key<'a>, &Vec<&Members>)| {
            let weight = factors.get(&key.family()).unwrap_or(&1.0) / all_runs_us;
            (key, Timing::of(key, groups, weight))
        };
        let mut timings: BTreeMap<_, _> = by_key.par_iter().map(timing).collect();
        self.add_transfers(&comms, &factors, &mut timings);
        timings
    }

    fn add_transfers(
        &self,
        comms: &[Comm<'a>],
        factors: &Factors,
        timings: &mut BTreeMap<Key<'a>, Timing<'a>>,
    ) {
        let replays = self.job.replays();
        let of_comm = |&comm| (comm, self.shortest_times(comm, replays), self.pairs(comm));
        let mut all_us: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (comm, shortest_times, mut candidates) in
            comms.par_iter().map(of_comm).collect::<Vec<_>>()
        {
            let (run_us, hosts) = (self.run_us(comm), comm.hosts());
            for (key, times) in shortest_times {
                let instances =
                    times.all_us.len() as f64 * factors.get(&key.family()).unwrap_or(&1.0);
                all_us.entry(key).or_default().extend(times.all_us);
                if times.complete_us.len() >= self.min_transfers {
                    let time_us = Statistics::of(times.complete_us).p50();
                    candidates.push((
                        key,
                        Slowest {
                            time_us,
                            share_per_us: instances / run_us,
                            hosts: hosts.clone(),
                        },
                    ));
                }
            }
            for (key, candidate) in candidates {
                if let Some(Timing { slowest, .. }) = timings.get_mut(&key) {
                    slowest.take_if(|known| known.time_us < candidate.time_us);
                    slowest.get_or_insert(candidate);
                }
            }
        }
        for (key, timing) in timings {
            timing.transfer_us = all_us
                .remove(key)
                .and_then(|times| Sorted::new(times).median());
        }
    }

    fn shortest_times(&self, comm: Comm<'a>, replays: Replays) -> BTreeMap<Key<'a>, ShortestTimes> {
        let mut by_key: BTreeMap<_, ShortestTimes> = BTreeMap::new();
        for (op, series) in comm.collectives() {
            for_each_execution(series, replays, |entries| {
                let Some(last) = shortest(entries) else {
                    return;
                };
                let key = self.keys[&Key::exact(op, last.sample.size, last.origin())];
                let times = by_key.entry(key).or_default();
                times.all_us.push(key.time_us(last.sample));
                if entries.len() as u64 == last.origin().n_ranks {
                    times.complete_us.push(key.time_us(last.sample));
                }
            });
        }
        by_key
    }

    /// The fastest transfer of each pair in each group of `Send`.
    fn pairs(&self, comm: Comm<'a>) -> Vec<(Key<'a>, Slowest<'a>)> {
        let mut found = Vec::new();
        for pair in Pair::all_in(comm) {
            let mut by_key = BTreeMap::new();
            for sample in pair.samples() {
                if let Some(&key) = self
                    .keys
                    .get(&Key::exact("Send", sample.size, pair.ends[0]))
                {
                    let (records, least_us) = by_key.entry(key).or_insert((0, f64::INFINITY));
                    (*records, *least_us) = (*records + 1, key.time_us(sample).min(*least_us));
                }
            }
            by_key.retain(|_, (records, _)| *records / 2 >= self.min_transfers);
            found.extend(by_key.into_iter().map(|(key, (records, time_us))| {
                let share_per_us = (records / 2) as f64 / self.run_us(comm);
                (
                    key,
                    Slowest {
                        time_us,
                        share_per_us,
                        hosts: pair.hosts(),
                    },
                )
            }));
        }
        found
    }

    fn run_us(&self, comm: Comm) -> f64 {
        self.roster
            .member(&comm.widest().process)
            .period
            .length_us()
            .max(1.0)
    }

    fn length_of_all_runs_us(&self) -> f64 {
        self.roster
            .members
            .iter()
            .map(|member| member.period.length_us().max(1.0))
            .sum()
    }
}

impl Timing<'_> {
    /// `weight` is the share of the run that one microsecond of one record stands for.
    fn of(key: Key, groups: &[&Members], weight: f64) -> Self {
        let times = || {
            groups
                .iter()
                .flat_map(|members| members.samples())
                .map(|sample| key.time_us(sample))
        };
        let (statistics, count) = (Statistics::of(times().collect()), times().count());
        Self {
            count: count as u64,
            median_us: statistics.p50(),
            mean_us: times()
                .map(|time_us| time_us.min(statistics.p95()))
                .sum::<f64>()
                / count as f64,
            share_per_us: weight * count as f64,
            transfer_us: None,
            slowest: None,
        }
    }
}

/// How many collectives each record stands for, by [family](Key::family).
type Factors<'a> = HashMap<(&'a str, u64, u64), f64>;

fn sampling_factors<'a>(comms: &[Comm<'a>]) -> Factors<'a> {
    let mut all: HashMap<_, Vec<_>> = HashMap::default();
    for comm in comms {
        for (op, series) in comm.collectives() {
            let ranks = series.chunk_by(|a, b| a.origin.rank == b.origin.rank);
            let family = Key::exact(op, 0, comm.widest()).family();
            all.entry(family)
                .or_default()
                .extend(ranks.map(sampling_factor));
        }
    }
    all.into_iter()
        .map(|(family, factors)| (family, Statistics::of(factors).p50()))
        .collect()
}
