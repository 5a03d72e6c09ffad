//! Whether the new run did all that the base run did. One that died early looks very fast.

use core_tensor::support::words;

/// More calls than this share of the base's time may stand in for those that vanished.
const REPLACEMENT_SHARE: f64 = 0.01;
/// Work that vanished is worth a warning above this share of the base's time.
const NOTABLE_SHARE: f64 = 0.1;

/// A kernel's calls in one run.
#[derive(Clone, Copy, Default)]
pub(in crate::analyse) struct Work {
    pub(in crate::analyse) calls: f64,
    pub(in crate::analyse) total_ns: f64,
}

/// The share of the base's time in calls that the new run lacks, if that is notable and nothing
/// took their place. The items are each kernel's work in the base run and in the new one.
pub(in crate::analyse) fn share(kernels: impl IntoIterator<Item = [Work; 2]>) -> Option<f64> {
    let (mut vanished, mut added, mut base_ns) = (Work::default(), Work::default(), 0.0);
    for [base, new] in kernels {
        base_ns += base.total_ns;
        vanished.add_surplus(base, new);
        added.add_surplus(new, base);
    }
    // A far faster replacement takes little time, but is called about as often.
    let is_replaced =
        added.total_ns > REPLACEMENT_SHARE * base_ns || added.calls >= vanished.calls / 2.0;
    let share = vanished.total_ns / base_ns;
    (share > NOTABLE_SHARE && !is_replaced).then_some(share)
}

pub(in crate::analyse) fn describe(share: f64) -> String {
    format!(
        "work is missing: the new run lacks calls that took {} of the base's time, and nothing \
         took their place",
        words::percent(share)
    )
}

impl Work {
    /// Adds the calls that `one` has beyond those of `other`.
    fn add_surplus(&mut self, one: Self, other: Self) {
        let calls = one.calls - other.calls;
        if calls > 0.0 {
            self.calls += calls;
            self.total_ns += one.total_ns * calls / one.calls;
        }
    }
}
