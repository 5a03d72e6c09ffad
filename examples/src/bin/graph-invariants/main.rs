//! The `graph-invariants` command.

fn main() {}
