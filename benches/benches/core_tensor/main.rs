//! Benchmarks of `core-tensor`.

fn main() {}
