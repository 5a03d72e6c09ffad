//! The point-to-point traffic between two ranks.
//!
//! Whichever end comes last waits for nobody, so the fastest record of both ends is the transfer
//! alone.

use std::collections::BTreeMap;

use crate::model::{Comm, Origin, Sample, Series, TimingSource};

pub(super) struct Pair<'a> {
    pub(super) ends: [&'a Origin; 2],
    series: Vec<&'a Series>,
}

impl<'a> Pair<'a> {
    /// The pairs of which both ends have records that the GPU timed.
    pub(super) fn all_in(comm: Comm<'a>) -> Vec<Self> {
        let mut by_ranks: BTreeMap<_, Vec<&Series>> = BTreeMap::new();
        for series in comm.p2p() {
            if let (Some(peer), TimingSource::KernelGpu) = (series.peer, series.timing_source) {
                let rank = series.origin.rank;
                by_ranks
                    .entry((rank.min(peer), rank.max(peer)))
                    .or_default()
                    .push(series);
            }
        }
        let pair = |series: Vec<&'a Series>| {
            let one = &*series[0].origin;
            let other = series.iter().find(|other| other.origin.rank != one.rank)?;
            let ends = [one, &other.origin];
            Some(Self { ends, series })
        };
        by_ranks.into_values().filter_map(pair).collect()
    }

    pub(super) fn crosses_hosts(&self) -> bool {
        self.ends[0].process.host != self.ends[1].process.host
    }

    /// The distinct names of its hosts, sorted.
    pub(super) fn hosts(&self) -> Vec<&'a str> {
        let mut hosts = self.ends.map(|end| end.process.host.as_str()).to_vec();
        hosts.sort_unstable();
        hosts.dedup();
        hosts
    }

    /// The records of both ends that have a time and a size. Each transfer has two.
    pub(super) fn samples(&self) -> impl Iterator<Item = &'a Sample> {
        let samples = self.series.iter().flat_map(|series| &series.samples);
        samples.filter(|sample| sample.is_measured() && sample.size > 0)
    }
}
