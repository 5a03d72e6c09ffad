//! Benchmarks of `dualrate-data`.

fn main() {}
