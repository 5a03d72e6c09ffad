//! What the benchmarks share.

use std::time::Duration;

use criterion::Criterion;

/// So that all the benchmarks together take a few minutes.
pub(crate) fn short_runs() -> Criterion {
    Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
}
