//! The time that one process spends in all its operations, dump by dump.
//!
//! In a synchronous job, computing, transferring and waiting add up to the same span for every
//! process. A victim therefore spends as long in operations as its neighbours do, wherever it
//! waits. Only a process that computes for longer spends less.

use super::p2p;
use crate::analyse::roster::Member;
use crate::analyse::statistics::Sorted;
use crate::model::{Comm, MAX_GAP_IN_DUMP_US, Period, Series, TimingSource, sampling_factor};

/// Records that follow each other without a gap for longer than this are not one dump.
pub(super) const MAX_DUMP_LENGTH_US: u64 = 20_000;

pub(super) struct Ledger {
    /// In order, and at least one.
    dumps: Vec<Dump>,
    /// The longest time of one operation.
    pub(super) longest_us: f64,
}

/// Once the ledger is complete, the sums take in all earlier dumps.
#[derive(Clone, Copy)]
struct Dump {
    end_us: u64,
    records: u64,
    busy_us: f64,
}

impl Ledger {
    /// `pipelines` are sorted by id. If `is_sampled`, each record also stands for those missing
    /// from its sequence.
    pub(super) fn of(member: &Member, pipelines: &[Comm], is_sampled: bool) -> Self {
        let mut ledger = Self {
            dumps: dumps_of(member),
            longest_us: 0.0,
        };
        let mut timed = member.series.clone();
        timed.retain(|series| series.timing_source == TimingSource::KernelGpu);
        timed.sort_by_key(|&series| counter(series));

        let interval_us = ledger.interval_us();
        for series in timed.chunk_by(|a, b| counter(a) == counter(b)) {
            let weight = if is_sampled {
                sampling_factor(series.iter().copied())
            } else {
                1.0
            };
            let operations = if series[0].peer.is_some() {
                let pipeline =
                    pipelines.binary_search_by_key(&&*series[0].origin.comm, |comm| comm.id());
                p2p::groups(series, interval_us, pipeline.is_ok())
            } else {
                let samples = series.iter().flat_map(|series| &series.samples);
                samples
                    .map(|sample| (sample.timestamp_us, sample.time_us as f64))
                    .collect()
            };
            ledger.book(&operations, weight, member.period);
        }
        for place in 1..ledger.dumps.len() {
            let earlier = ledger.dumps[place - 1];
            ledger.dumps[place].records += earlier.records;
            ledger.dumps[place].busy_us += earlier.busy_us;
        }
        ledger
    }

    /// The time in all operations.
    pub(super) fn busy_us(&self) -> f64 {
        self.dumps[self.dumps.len() - 1].busy_us
    }

    /// The time that the records cover, if there are enough dumps to tell.
    ///
    /// The first dump has no known start and the last may be cut short, so those two are taken to
    /// have the pace of the others.
    pub(super) fn span_us(&self) -> Option<f64> {
        let [first, .., last_whole, last] = self.dumps[..] else {
            return None;
        };
        let inner_us = (last_whole.end_us - first.end_us) as f64;
        Some(inner_us * last.records as f64 / (last_whole.records - first.records) as f64)
    }

    /// The share of the time in operations between the dumps nearest to the ends of `period`.
    pub(super) fn busy_share_in(&self, period: Period) -> Option<f64> {
        let (own_start_us, own_end_us) = (
            self.dumps[0].end_us,
            self.dumps[self.dumps.len() - 1].end_us,
        );
        if period.end_us < own_start_us || period.start_us > own_end_us {
            return None;
        }
        let end = self.nearest(period.end_us);
        let start = self.nearest(period.start_us).min(end.checked_sub(1)?);
        let (start, end) = (self.dumps[start], self.dumps[end]);
        Some((end.busy_us - start.busy_us) / (end.end_us - start.end_us) as f64)
    }

    /// Adds operations of one kind, each with its timestamp and time.
    fn book(&mut self, operations: &[(u64, f64)], weight: f64, run: Period) {
        // One pause, as for a checkpoint, must not outweigh the rest of the run.
        let mut cap_us = run.length_us() / 100.0;
        if operations.iter().any(|&(_, time_us)| time_us > cap_us) {
            let times = Sorted::new(operations.iter().map(|&(_, time_us)| time_us));
            cap_us = cap_us.max(4.0 * times.percentile(95.0).unwrap_or(0.0));
        }
        for &(timestamp_us, time_us) in operations {
            let place = self
                .dumps
                .partition_point(|dump| dump.end_us < timestamp_us);
            self.dumps[place].busy_us += weight * time_us.min(cap_us);
            self.longest_us = self.longest_us.max(time_us.min(cap_us));
        }
    }

    fn nearest(&self, timestamp_us: u64) -> usize {
        let after = self
            .dumps
            .partition_point(|dump| dump.end_us < timestamp_us);
        let (before, after) = (after.saturating_sub(1), after.min(self.dumps.len() - 1));
        let distance = |place: usize| self.dumps[place].end_us.abs_diff(timestamp_us);
        if distance(before) < distance(after) {
            before
        } else {
            after
        }
    }

    /// The plugin's dump interval. A dump without records leaves no trace, so it is a short gap.
    fn interval_us(&self) -> f64 {
        let gaps = self
            .dumps
            .windows(2)
            .map(|pair| (pair[1].end_us - pair[0].end_us) as f64);
        Sorted::new(gaps).percentile(5.0).unwrap_or(f64::INFINITY)
    }
}

/// Series that agree in this are numbered together.
fn counter(series: &Series) -> (&str, u64, Option<&str>) {
    let collective = series.peer.is_none().then_some(&*series.operation.name);
    (&series.origin.comm, series.origin.rank, collective)
}

fn dumps_of(member: &Member) -> Vec<Dump> {
    let samples = member.series.iter().flat_map(|series| &series.samples);
    let mut timestamps: Vec<_> = samples.map(|sample| sample.timestamp_us).collect();
    timestamps.sort();

    let (mut dumps, mut start_us) = (Vec::<Dump>::new(), 0);
    for end_us in timestamps {
        let fits = end_us - start_us <= MAX_DUMP_LENGTH_US;
        match dumps.last_mut() {
            Some(dump) if fits && end_us - dump.end_us <= MAX_GAP_IN_DUMP_US => {
                dump.end_us = end_us;
                dump.records += 1;
            }
            _ => {
                start_us = end_us;
                dumps.push(Dump {
                    end_us,
                    records: 1,
                    busy_us: 0.0,
                });
            }
        }
    }
    dumps.shrink_to_fit();
    dumps
}
