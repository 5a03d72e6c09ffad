//! Benchmarks of `rocpd-compare`.

fn main() {}
