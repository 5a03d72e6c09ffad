//! The collectives that no rank can finish before all have arrived.
//!
//! Such a collective ends at nearly the same moment on all ranks, so the rank that arrives last
//! logs the *shortest* time.

use crate::analyse::statistics::Sorted;
use crate::model::{Comm, Entry, Replays, Series, TimingSource, for_each_execution};

/// Rooted collectives are not among them: the root of a Broadcast waits for nobody.
const BARRIERS: [&str; 3] = ["AllReduce", "AllGather", "ReduceScatter"];

/// Each such collective of `comm` with its series.
pub(super) fn barriers_of<'a>(comm: Comm<'a>) -> impl Iterator<Item = (&'a str, &'a [Series])> {
    comm.collectives().filter(|(op, _)| BARRIERS.contains(op))
}

/// Visits the entries that the GPU timed of each execution, with their sorted times. Returns the
/// number of records that were left out as repeats.
pub(super) fn for_each_barrier<'a>(
    series: &'a [Series],
    replays: Replays,
    mut visit: impl FnMut(&[Entry<'a>], &Sorted),
) -> u64 {
    let is_usable = |entry: &&Entry| {
        entry.sample.is_measured() && entry.series.timing_source == TimingSource::KernelGpu
    };
    let (mut usable, mut times) = (Vec::<Entry>::new(), Sorted::default());
    for_each_execution(series, replays, |entries| {
        usable.clear();
        usable.extend(entries.iter().filter(is_usable));
        times.refill(usable.iter().map(|entry| entry.sample.time_us as f64));
        if !usable.is_empty() {
            visit(&usable, &times);
        }
    })
}

/// Visits each record that has others to compare with, and its lateness in microseconds.
#[cfg(feature = "html")]
pub(crate) fn for_each_wait<'a>(
    comm: Comm<'a>,
    replays: Replays,
    mut visit: impl FnMut(Entry<'a>, f64),
) {
    for (_, series) in barriers_of(comm) {
        for_each_barrier(series, replays, |entries, times| {
            for &entry in entries {
                let own = entry.sample.time_us as f64;
                if let Some(others) = times.median_without(own) {
                    visit(entry, others - own);
                }
            }
        });
    }
}
