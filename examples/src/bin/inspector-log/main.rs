//! The `inspector-log` command.

fn main() {}
