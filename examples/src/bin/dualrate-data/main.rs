//! The `dualrate-data` command.

fn main() {}
