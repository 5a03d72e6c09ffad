//! Benchmarks of `graph-invariants`.

fn main() {}
