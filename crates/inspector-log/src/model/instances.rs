//! Matches the ranks' records of one collective.

use rayon::prelude::*;

use super::{Origin, Sample, Series};

/// One rank's record of an instance.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<'a> {
    pub(crate) series: &'a Series,
    pub(crate) sample: &'a Sample,
}

impl<'a> Entry<'a> {
    pub(crate) fn origin(self) -> &'a Origin {
        &self.series.origin
    }
}

/// Visits the instances of one communicator's collective by sequence number, each with its
/// entries by rank. `series` is one item of [`Comm::collectives`](super::Comm::collectives).
///
/// A number that some rank logged twice, as replays of a CUDA graph do, is no instance: nothing
/// says which of its records belong together.
pub(crate) fn for_each_instance<'a>(series: &'a [Series], mut visit: impl FnMut(&[Entry<'a>])) {
    let mut numbered = Vec::with_capacity(series.iter().map(|series| series.samples.len()).sum());
    for (place, one) in series.iter().enumerate() {
        numbered.extend(one.samples.iter().map(|sample| (sample.sn, place, sample)));
    }
    numbered.par_sort_unstable_by_key(|&(sn, place, _)| (sn, place));

    let mut entries = Vec::new();
    for run in numbered.chunk_by(|a, b| a.0 == b.0) {
        entries.clear();
        entries.extend(run.iter().map(|&(_, place, sample)| Entry {
            series: &series[place],
            sample,
        }));
        if entries.is_sorted_by(|a, b| a.origin().rank < b.origin().rank) {
            visit(&entries);
        }
    }
}

/// The measured entry with the shortest time, which is the one that arrived last and so waited
/// least. The lowest rank wins a tie.
pub(crate) fn shortest<'a>(entries: &[Entry<'a>]) -> Option<Entry<'a>> {
    let measured = entries.iter().filter(|entry| entry.sample.is_measured());
    measured.min_by_key(|entry| entry.sample.time_us).copied()
}
