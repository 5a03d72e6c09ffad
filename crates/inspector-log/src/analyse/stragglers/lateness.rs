//! How late one rank arrives at its collectives, over the run and in bursts.

use std::ops::Range;

use super::options::StragglersOptions;
use super::stretches::stretches;
use crate::analyse::statistics::Moments;
use crate::model::{Period, Sample};

/// One rank's part in one execution of a collective.
#[derive(Clone, Copy)]
pub(super) struct Arrival<'a> {
    pub(super) sample: &'a Sample,
    /// The median time of the other ranks.
    pub(super) others_us: f64,
}

impl Arrival<'_> {
    pub(super) fn lateness_us(&self) -> f64 {
        self.others_us - self.sample.time_us as f64
    }
}

/// The sums over some arrivals of one rank.
#[derive(Clone, Copy)]
pub(super) struct Lateness {
    /// The lateness as a part of the longer time, from -1 to 1, so that no pause can dominate.
    pub(super) relative: Moments,
    pub(super) total_us: f64,
    pub(super) period: Period,
}

impl Lateness {
    /// No arrival yet, at a time when the rank was running.
    pub(super) fn at(timestamp_us: u64) -> Self {
        Self {
            relative: Moments::default(),
            total_us: 0.0,
            period: Period::between(timestamp_us, timestamp_us),
        }
    }

    pub(super) fn add(&mut self, arrivals: &[Arrival]) {
        for arrival in arrivals {
            let Sample {
                time_us,
                timestamp_us,
                ..
            } = *arrival.sample;
            let longer_us = arrival.others_us.max(time_us as f64);
            self.relative.add(arrival.lateness_us() / longer_us);
            self.total_us += arrival.lateness_us();
            self.period = self
                .period
                .union(Period::between(timestamp_us, timestamp_us));
        }
    }

    pub(super) fn mean_us(&self) -> f64 {
        self.total_us / self.relative.count as f64
    }

    /// `typical` is the mean relative lateness of the communicator's median rank.
    pub(super) fn is_late(&self, typical: f64, options: &StragglersOptions) -> bool {
        let score = self.relative.mean - typical;
        let sigma = options.late_sigma.max(options.suspect_sigma);
        score >= options.min_score
            && self.mean_us() >= options.min_lateness_us
            && score >= sigma * self.relative.standard_error()
    }
}

/// A stretch of one rank's arrivals at one type of collective, in which it is late.
pub(super) struct Burst<'a> {
    pub(super) arrivals: &'a [Arrival<'a>],
    pub(super) lateness: Lateness,
}

impl<'a> Burst<'a> {
    /// `arrivals` are in order, and there is at least one.
    pub(super) fn all_in(arrivals: &'a [Arrival<'a>], options: &StragglersOptions) -> Vec<Self> {
        let (first, last) = (arrivals[0].sample, arrivals[arrivals.len() - 1].sample);
        let executions = (last.sn - first.sn + 1).max(arrivals.len() as u64);
        let length_us = Period::between(first.timestamp_us, last.timestamp_us).length_us();
        let interval_us = (length_us / executions as f64).max(1.0);
        let score = |arrival: &Arrival| {
            (arrival.lateness_us() / interval_us).clamp(0.0, 1.0) - options.min_share
        };
        let burst = |stretch: Range<usize>| {
            // The work that made the rank late began after the arrival before.
            let before = arrivals[stretch.start.saturating_sub(1)];
            let (mut lateness, arrivals) =
                (Lateness::at(before.sample.timestamp_us), &arrivals[stretch]);
            lateness.add(arrivals);
            Self { arrivals, lateness }
        };
        stretches(arrivals.iter().map(score))
            .into_iter()
            .map(burst)
            .collect()
    }

    /// Whether it is more than a pause or two.
    pub(super) fn is_lasting(&self) -> bool {
        two_greatest_us(self.arrivals) <= 0.6 * self.lateness.total_us
    }
}

fn two_greatest_us(arrivals: &[Arrival]) -> f64 {
    let (mut greatest, mut second) = (0.0_f64, 0.0_f64);
    for lateness_us in arrivals.iter().map(Arrival::lateness_us) {
        second = second.max(lateness_us.min(greatest));
        greatest = greatest.max(lateness_us);
    }
    greatest + second
}
