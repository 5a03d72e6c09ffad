//! Benchmarks of `field-data`.

fn main() {}
