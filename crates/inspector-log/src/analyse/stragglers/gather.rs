//! One pass over the instances of a communicator.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;

use super::barriers::{barriers_of, for_each_barrier};
use super::evidence::{Coverage, Evidence, JudgedRank, Transfers};
use super::lateness::{Arrival, Burst, Lateness};
use super::options::StragglersOptions;
use super::overlap::{Lag, Overlap};
use crate::analyse::statistics::{Moments, Sorted};
use crate::model::{Comm, Entry, Replays, Series, shortest};

/// A burst counts only if it is this many times the worst burst of an ordinary rank. In a job
/// whose work varies from step to step, every rank is the slowest now and then.
const MIN_BURST_RATIO: f64 = 4.0;

/// The same for a single arrival, of which several are needed.
const MIN_PEAK_RATIO: f64 = 1.5;

impl<'a> Evidence<'a> {
    pub(super) fn of(comm: Comm<'a>, replays: Replays, options: &StragglersOptions) -> Self {
        let mut gatherer = Gatherer {
            comm,
            first_rank: comm
                .origins()
                .map(|origin| origin.rank)
                .fold(u64::MAX, u64::min),
            ranks: HashMap::default(),
            transfers: BTreeMap::new(),
            coverage: Coverage::default(),
        };
        let mut overlap = Overlap::default();
        for (op, series) in barriers_of(comm) {
            gatherer.add_collective(op, series, replays);
            overlap = overlap.max(gatherer.overlap(options));
            gatherer.judge_arrivals(options);
        }

        let mut ranks: Vec<_> = gatherer
            .ranks
            .into_values()
            .map(|state| state.rank)
            .collect();
        ranks.retain(|rank| rank.whole_run.relative.count >= options.min_instances);
        ranks.sort_unstable_by_key(|rank| rank.origin.rank);
        if ranks.len() < 2 {
            ranks.clear();
        }
        let means = Sorted::new(ranks.iter().map(|rank| rank.whole_run.relative.mean));
        Self {
            comm,
            ranks,
            typical: means.median().unwrap_or(0.0),
            overlap,
            transfers: gatherer.transfers,
            coverage: gatherer.coverage,
        }
    }
}

struct Gatherer<'a> {
    comm: Comm<'a>,
    first_rank: u64,
    ranks: HashMap<u64, RankState<'a>>,
    transfers: BTreeMap<(&'a str, u64), Transfers>,
    coverage: Coverage,
}

/// A rank, and what is known of it at the type of collective at hand.
struct RankState<'a> {
    rank: JudgedRank<'a>,
    arrivals: Vec<Arrival<'a>>,
    /// From the first execution that it logged to the last.
    executions: Option<Range<u64>>,
    /// Behind the next rank.
    lag: Lag,
}

impl<'a> RankState<'a> {
    fn new(first: Entry<'a>) -> Self {
        let none_yet = Lateness::at(first.sample.timestamp_us);
        let rank = JudgedRank {
            origin: first.origin(),
            whole_run: none_yet,
            bursts: Vec::new(),
            peaks: none_yet,
            lag_persists: false,
            clock_offset_us: Moments::default(),
        };
        Self {
            rank,
            arrivals: Vec::new(),
            executions: None,
            lag: Lag::default(),
        }
    }
}

impl<'a> Gatherer<'a> {
    fn add_collective(&mut self, op: &'a str, series: &'a [Series], replays: Replays) {
        let (mut executions, mut complete, mut numbers) = (0, 0, None);
        let repeated = for_each_barrier(series, replays, |entries, times| {
            let sn = entries[0].sample.sn;
            numbers.get_or_insert(sn..sn).end = sn + 1;
            executions += 1;
            self.coverage.matched += entries.len() as u64;
            self.add_arrivals(entries, times, executions);
            if entries.len() as u64 == self.comm.widest().n_ranks
                && let Some(last) = shortest(entries)
            {
                complete += 1;
                let transfers = self.transfers.entry((op, last.sample.size)).or_default();
                transfers
                    .instances
                    .push((entries[0].sample.timestamp_us, last.sample.time_us as f64));
            }
        });
        self.coverage.repeated += repeated;

        // Gaps that all ranks share are small messages, which the plugin leaves out by design.
        let all = match numbers {
            Some(numbers) if complete * 2 < executions => {
                executions.max(numbers.end - numbers.start)
            }
            _ => executions,
        };
        for (_, transfers) in self.transfers.range_mut((op, 0)..=(op, u64::MAX)) {
            transfers.weight = all as f64 / complete as f64;
        }
    }

    fn add_arrivals(&mut self, entries: &[Entry<'a>], times: &Sorted, execution: u64) {
        let first = Some(entries[0]).filter(|entry| entry.origin().rank == self.first_rank);
        for (&entry, next) in entries.iter().zip(entries.iter().cycle().skip(1)) {
            let sample = entry.sample;
            let state = self
                .ranks
                .entry(entry.origin().rank)
                .or_insert_with(|| RankState::new(entry));
            state.executions.get_or_insert(execution..execution).end = execution + 1;
            let Some(others_us) = times.median_without(sample.time_us as f64) else {
                return;
            };
            state.arrivals.push(Arrival { sample, others_us });
            state
                .lag
                .add(next.sample.time_us as f64 - sample.time_us as f64);
            if let Some(first) = first {
                state
                    .rank
                    .clock_offset_us
                    .add(sample.timestamp_us as f64 - first.sample.timestamp_us as f64);
            }
        }
    }

    fn overlap(&self, options: &StragglersOptions) -> Overlap {
        let judged = self
            .ranks
            .values()
            .filter(|state| state.arrivals.len() as u64 >= options.min_instances);
        Overlap::of(judged.map(|state| state.lag.correlation()).collect())
    }

    /// Ends the type of collective at hand.
    fn judge_arrivals(&mut self, options: &StragglersOptions) {
        let mut ranks = Vec::new();
        for RankState { rank, arrivals, .. } in self.ranks.values_mut() {
            if !arrivals.is_empty() {
                rank.whole_run.add(arrivals);
                let bursts = Burst::all_in(arrivals, options);
                let worst_us = bursts
                    .iter()
                    .map(|burst| burst.lateness.total_us)
                    .fold(0.0, f64::max);
                let peak_us = arrivals
                    .iter()
                    .map(Arrival::lateness_us)
                    .fold(0.0, f64::max);
                ranks.push((rank, bursts, worst_us, peak_us));
            }
        }
        let all_worst = Sorted::new(ranks.iter().map(|&(_, _, worst_us, _)| worst_us));
        let all_peaks = Sorted::new(ranks.iter().map(|&(.., peak_us)| peak_us));
        for (rank, bursts, worst_us, peak_us) in ranks {
            let least_burst_us =
                MIN_BURST_RATIO * all_worst.median_without(worst_us).unwrap_or(0.0);
            let least_peak_us = MIN_PEAK_RATIO * all_peaks.median_without(peak_us).unwrap_or(0.0);
            for burst in bursts {
                if burst.lateness.total_us >= least_burst_us && burst.is_lasting() {
                    rank.bursts.push(burst.lateness);
                }
                for &arrival in burst
                    .arrivals
                    .iter()
                    .filter(|arrival| arrival.lateness_us() > least_peak_us)
                {
                    rank.peaks.add(&[arrival]);
                }
            }
        }
        for state in self.ranks.values_mut() {
            state.rank.lag_persists |= state.lag.persists();
            self.coverage.expected += state
                .executions
                .take()
                .map_or(0, |range| range.end - range.start);
            state.arrivals.clear();
            state.lag = Lag::default();
        }
    }
}
