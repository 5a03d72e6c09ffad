//! The random streams.

pub(crate) fn benchmarks(_: &mut criterion::Criterion) {}
