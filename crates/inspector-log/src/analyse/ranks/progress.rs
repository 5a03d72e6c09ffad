//! How far a rank has got in its communicator's collectives.

use std::collections::BTreeMap;

use crate::model::{Comm, Origin, Period, Series};

/// A sequence number, and how often it has been logged. Replays of a CUDA graph repeat one.
type Step = (u64, u64);

pub(super) struct Progress<'a> {
    pub(super) origin: &'a Origin,
    /// The number of its records of collectives.
    pub(super) collectives: u64,
    period: Period,
    /// The last step of each collective.
    highest: BTreeMap<&'a str, Step>,
}

impl<'a> Progress<'a> {
    /// No progress yet, for the rank of `series`.
    pub(super) fn new(series: &'a Series) -> Self {
        let timestamp_us = series.samples[0].timestamp_us;
        Self {
            origin: &series.origin,
            collectives: 0,
            period: Period::between(timestamp_us, timestamp_us),
            highest: BTreeMap::new(),
        }
    }

    pub(super) fn add(&mut self, series: &'a Series) {
        if series.peer.is_some() {
            return;
        }
        self.collectives += series.samples.len() as u64;
        self.period = self.period.union(series.period());
        let highest = self.highest.entry(&series.operation.name).or_default();
        for sample in &series.samples {
            *highest = next_step(*highest, sample.sn).max(*highest);
        }
    }

    /// The number of collectives that it has completed, logged or not.
    pub(super) fn total(&self) -> u128 {
        let counts = self
            .highest
            .values()
            .map(|&(sn, times)| u128::from(sn) + u128::from(times));
        counts.sum()
    }

    pub(super) fn operations(&self) -> Vec<&'a str> {
        self.highest.keys().copied().collect()
    }

    fn is_replaying(&self) -> bool {
        self.highest.values().any(|&(_, times)| times > 1)
    }
}

fn next_step((previous_sn, times): Step, sn: u64) -> Step {
    (sn, if sn == previous_sn { times + 1 } else { 1 })
}

/// The leader's collectives in the order of time.
pub(super) struct History<'a> {
    timestamps_us: Vec<u64>,
    /// For each operation its ascending steps, each with the latest place in time of that step or
    /// an earlier one.
    latest: BTreeMap<&'a str, Vec<(Step, usize)>>,
    length_us: f64,
}

impl<'a> History<'a> {
    pub(super) fn of(comm: Comm<'a>, leader: &Progress) -> Self {
        let mut collectives = Vec::new();
        for (op, series) in comm.collectives() {
            for own in series
                .iter()
                .filter(|series| series.origin.rank == leader.origin.rank)
            {
                collectives.extend(own.samples.iter().map(|sample| (op, sample)));
            }
        }
        collectives.sort_by_key(|(_, sample)| sample.moment());

        let mut latest: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (place, (op, sample)) in collectives.iter().enumerate() {
            latest.entry(*op).or_default().push(((sample.sn, 1), place));
        }
        for steps in latest.values_mut() {
            steps.sort_unstable();
            for index in 1..steps.len() {
                let ((previous, previous_place), ((sn, _), place)) =
                    (steps[index - 1], steps[index]);
                steps[index] = (next_step(previous, sn), place.max(previous_place));
            }
        }
        Self {
            timestamps_us: collectives
                .iter()
                .map(|(_, sample)| sample.timestamp_us)
                .collect(),
            latest,
            length_us: leader.period.length_us(),
        }
    }

    /// The collectives and the seconds that follow the last one that a rank has reached.
    pub(super) fn after(&self, progress: &Progress) -> Option<(u64, f64)> {
        let reached = progress.highest.iter().filter_map(|(op, &highest)| {
            let steps = self.latest.get(op)?;
            let end = steps.partition_point(|&(step, _)| step <= highest);
            Some(steps[..end].last()?.1)
        });
        let rest = &self.timestamps_us[reached.max().unwrap_or(0)..];
        let mut lag_us = (rest.last()? - rest[0]) as f64;
        // A rank may have logged fewer replays all along, so its log must also be shorter.
        if progress.is_replaying() {
            lag_us = lag_us.min(self.length_us - progress.period.length_us());
        }
        Some((rest.len() as u64 - 1, lag_us / 1e6))
    }
}
