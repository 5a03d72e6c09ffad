//! The `tensor-diff` command.

fn main() {}
