//! Parallel work whose outcome does not depend on the number of threads.

use core_tensor::io::{Monitor, Unit};
use rayon::prelude::*;

use crate::Result;

/// How many results are held at once.
const ROUND: usize = 1024;

/// Runs `work` on `0..count` in parallel and hands the results to `gather` in order, up to its
/// first error.
pub(crate) fn for_each_in_order<T: Send>(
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
        let jobs = round.clone().into_par_iter().with_max_len(1);
        let results: Vec<T> = jobs.map(&tracked).collect::<Result<_>>()?;
        for (index, result) in round.zip(results) {
            gather(index, result)?;
        }
    }
    Ok(())
}
