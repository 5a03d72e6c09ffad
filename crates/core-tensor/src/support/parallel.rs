//! Parallel work whose outcome, and whose error, does not depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::Result;
use crate::io::{Monitor, Unit};

/// How many results [`for_each_in_order`] holds at once.
const ROUND: usize = 1024;

/// Runs `work` on each item in parallel, and returns the results in the items' order.
///
/// Each item is a task of its own, so it should be worth one.
///
/// # Errors
/// The error that comes first in order, where rayon would give the first in time. Items after a
/// failed one are not begun.
pub fn try_map<I, T, E>(
    items: I,
    work: impl Fn(I::Item) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E>
where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
    T: Send,
    E: Send,
{
    let first_failure = AtomicUsize::new(usize::MAX);
    let run = |(index, item)| {
        if index > first_failure.load(Ordering::Relaxed) {
            return None;
        }
        Some(work(item).inspect_err(|_| {
            first_failure.fetch_min(index, Ordering::Relaxed);
        }))
    };
    let tasks = items.into_par_iter().enumerate().with_max_len(1);
    let results: Vec<_> = tasks.map(run).collect();
    results.into_iter().flatten().collect()
}

/// Runs `work` on `0..count` in parallel, and hands the results to `gather` in order.
///
/// # Errors
/// The first error of `gather`, or the monitor cancels.
pub fn for_each_in_order<T: Send>(
    count: usize,
    monitor: &Monitor,
    work: impl Fn(usize) -> T + Sync,
    mut gather: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let tracker = monitor.start(Unit::Items, Some(count as u64));
    let tracked = |index| -> Result<T> {
        tracker.advance(0)?;
        let result = work(index);
        tracker.advance(1)?;
        Ok(result)
    };
    for start in (0..count).step_by(ROUND) {
        let round = start..count.min(start + ROUND);
        for (index, result) in round.clone().zip(try_map(round, tracked)?) {
            gather(index, result)?;
        }
    }
    Ok(())
}
