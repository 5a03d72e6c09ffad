//! Benchmarks of `inspector-log`.

fn main() {}
