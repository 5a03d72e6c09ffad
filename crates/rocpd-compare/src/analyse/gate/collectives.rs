//! Collectives wait for other ranks, and meanwhile slow down the kernels that share their GPU.

use std::ops::Range;

use foldhash::HashMap;

use crate::analyse::calls::Calls;
use crate::analyse::diff::Kernel;

const LIBRARIES: [&str; 3] = ["nccl", "rccl", "msccl"];

pub(super) fn is_collective(kernel: &Kernel<'_>) -> bool {
    let name = kernel.group.name();
    let name = name.strip_prefix("void ").unwrap_or(name);
    LIBRARIES.iter().any(|prefix| name.starts_with(prefix))
}

/// When a collective was running, for each process and GPU of one side.
pub(super) struct CollectiveTimes(HashMap<(usize, Option<u64>), Vec<Range<u64>>>);

impl CollectiveTimes {
    pub(super) fn of(kernels: &[Kernel<'_>], side: usize) -> Self {
        let mut times: HashMap<_, Vec<_>> = HashMap::default();
        let collectives = kernels.iter().filter(|kernel| is_collective(kernel));
        for calls in collectives.flat_map(|kernel| &kernel.sides[side]) {
            for dispatch in &calls.dispatches {
                let gpu = (calls.process, dispatch.launch.gpu());
                times.entry(gpu).or_default().extend(dispatch.span.range());
            }
        }
        for ranges in times.values_mut() {
            ranges.sort_unstable_by_key(|range| range.start);
            // Each range then ends with the last of all that started no later.
            let mut end = 0;
            for range in ranges {
                end = range.end.max(end);
                range.end = end;
            }
        }
        Self(times)
    }

    /// The share of the calls that ran beside a collective.
    pub(super) fn overlapping_share(&self, lists: &[&Calls<'_>]) -> f64 {
        let (mut overlapping, mut all) = (0, 0);
        for calls in lists {
            all += calls.dispatches.len();
            for dispatch in &calls.dispatches {
                if let Some(ranges) = self.0.get(&(calls.process, dispatch.launch.gpu()))
                    && let Some(time) = dispatch.span.range()
                {
                    let earlier = &ranges[..ranges.partition_point(|range| range.start < time.end)];
                    overlapping +=
                        usize::from(earlier.last().is_some_and(|last| last.end > time.start));
                }
            }
        }
        overlapping as f64 / all.max(1) as f64
    }
}
