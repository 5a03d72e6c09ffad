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
pub(crate) fn for_each_instance<'a>(series: &'a [Series], visit: impl FnMut(&[Entry<'a>])) {
    for_each_execution(series, Replays::Skip, visit);
}

/// What to do with the records of a sequence number that a rank logged more than once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Replays {
    Skip,
    /// The k-th repeats of all ranks are one execution, if the ranks agree on the number of
    /// repeats and on their sizes.
    Match,
}

/// Visits the instances in order and, if asked to, the replays of a CUDA graph among them. Returns
/// the number of records that were left out as repeats.
pub(crate) fn for_each_execution<'a>(
    series: &'a [Series],
    replays: Replays,
    mut visit: impl FnMut(&[Entry<'a>]),
) -> u64 {
    let mut numbered = Vec::with_capacity(series.iter().map(|series| series.samples.len()).sum());
    for (place, one) in series.iter().enumerate() {
        numbered.extend(one.samples.iter().map(|sample| (sample.sn, place, sample)));
    }
    numbered.par_sort_unstable_by_key(|&(sn, place, _)| (sn, place));

    let (mut entries, mut left_out) = (Vec::new(), 0);
    for run in numbered.chunk_by(|a, b| a.0 == b.0) {
        entries.clear();
        entries.extend(run.iter().map(|&(_, place, sample)| Entry {
            series: &series[place],
            sample,
        }));
        if entries.is_sorted_by(|a, b| a.origin().rank < b.origin().rank) {
            visit(&entries);
        } else if replays == Replays::Match
            && let Some(ranks) = matching_repeats(&mut entries)
        {
            for repeat in 0..ranks[0].len() {
                visit(&Vec::from_iter(ranks.iter().map(|repeats| repeats[repeat])));
            }
        } else {
            left_out += run.len() as u64;
        }
    }
    left_out
}

/// Each rank's repeats in the order of time, if all ranks have the same ones.
fn matching_repeats<'a, 'e>(entries: &'e mut [Entry<'a>]) -> Option<Vec<&'e [Entry<'a>]>> {
    entries.sort_by_key(|entry| (entry.origin().rank, entry.sample.moment()));
    let ranks: Vec<_> = entries
        .chunk_by(|a, b| a.origin().rank == b.origin().rank)
        .collect();
    let sizes = |repeats: &'e [Entry]| repeats.iter().map(|entry| entry.sample.size);
    let agree = ranks
        .iter()
        .all(|repeats| sizes(repeats).eq(sizes(ranks[0])));
    agree.then_some(ranks)
}

/// The measured entry with the shortest time, which is the one that arrived last and so waited
/// least. The lowest rank wins a tie.
pub(crate) fn shortest<'a>(entries: &[Entry<'a>]) -> Option<Entry<'a>> {
    let measured = entries.iter().filter(|entry| entry.sample.is_measured());
    measured.min_by_key(|entry| entry.sample.time_us).copied()
}
